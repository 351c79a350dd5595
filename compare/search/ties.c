#include "compare/search/ties.h"

#include "compare/evidence/reading.h"

/* The widest bounds that still say what a fragment is: in levels, and in the range of depths. */
#define TIGHT_COLOR 48.0F
#define TIGHT_DEPTH 0.01F

typedef struct tie_count {
    const dc_failure *failure;
    const dc_pixel *pixels;
    size_t tied;
} tie_count;

static void count_tie(void *context, size_t index, const dc_fragment *fragments, size_t count,
                      bool background_may_show) {
    (void)background_may_show;
    tie_count *sums = context;
    const dc_pixel pixel = sums->pixels[index];
    const size_t at = (size_t)pixel.y * sums->failure->image->width + pixel.x;
    for (const dc_fragment *fragment = fragments; fragment < fragments + count; fragment++) {
        const dc_range color = dc_fragment_levels(sums->failure, fragment);
        if (fragment->covers == DC_ALWAYS &&
            fragment->depth_high - fragment->depth_low <= TIGHT_DEPTH &&
            dc_mask4_all(color.high - color.low <= dc_vec4_of(TIGHT_COLOR)) &&
            dc_gap_to_range(sums->failure, at, color) <= 0) {
            sums->tied++;
            return;
        }
    }
}

bool dc_shows_tied_surfaces(const dc_failure *failure, const dc_scene *scene,
                            const dc_pixel *pixels, size_t count, bool *tied) {
    tie_count sums = {failure, pixels, 0};
    const dc_fragment_query query = {.precision = failure->options.precision,
                                     .pixels = pixels,
                                     .pixel_count = count,
                                     .visit = count_tie,
                                     .context = &sums};
    const bool ok =
        dc_fragments_visit(dc_renderer_pool(failure->renderer), scene, &query, failure->error);
    *tied = 2 * sums.tied > count;
    return ok;
}
