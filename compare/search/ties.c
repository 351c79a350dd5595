#include "compare/search/ties.h"

#include "compare/evidence/reading.h"

/* The widest bounds that still say what a fragment is: in levels, and in the range of depths. */
#define TIGHT_COLOR 48.0F
#define TIGHT_DEPTH 0.01F

typedef struct census {
    const dc_inquiry *inquiry;
    const dc_pixel *pixels;
    size_t tied;
} census;

static void count_tie(void *context, size_t index, const dc_fragment *fragments, size_t count,
                      bool background_may_show) {
    (void)background_may_show;
    census *sums = context;
    const dc_pixel pixel = sums->pixels[index];
    const size_t at = (size_t)pixel.y * sums->inquiry->image->width + pixel.x;
    for (const dc_fragment *fragment = fragments; fragment < fragments + count; fragment++) {
        const dc_range color = dc_fragment_levels(sums->inquiry, fragment);
        if (fragment->covers == DC_ALWAYS &&
            fragment->depth_high - fragment->depth_low <= TIGHT_DEPTH &&
            dc_mask4_all(color.high - color.low <= dc_vec4_of(TIGHT_COLOR)) &&
            dc_gap_to_range(sums->inquiry, at, color) <= 0) {
            sums->tied++;
            return;
        }
    }
}

bool dc_shows_tied_surfaces(const dc_inquiry *inquiry, const dc_scene *scene,
                            const dc_pixel *pixels, size_t count, bool *tied) {
    census sums = {inquiry, pixels, 0};
    const dc_fragment_query query = {.precision = inquiry->options.precision,
                                     .pixels = pixels,
                                     .pixel_count = count,
                                     .visit = count_tie,
                                     .context = &sums};
    const bool ok =
        dc_fragments_visit(dc_renderer_pool(inquiry->renderer), scene, &query, inquiry->error);
    *tied = 2 * sums.tied > count;
    return ok;
}
