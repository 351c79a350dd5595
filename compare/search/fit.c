#include "compare/search/fit.h"

#include "base/memory.h"
#include "compare/search/sketch.h"
#include "compare/search/ties.h"

#include <stdlib.h>
#include <string.h>

/* Some mistakes pile thousands of triangles on every pixel. The last step of a proof therefore
 * bounds at most so many fragments, and one more for every two pixels of the image. */
#define FRAGMENT_BUDGET 100000U
#define DEPTH_SAMPLES 2U
#define LEAST_TRIED 16U
#define TIE_SAMPLES 24U

#define RIGHT_PIXELS_TRIED 4096U

typedef struct landmark {
    bool wrong, background;
    bool instanced;    /* an instance but the first belongs there */
    uint32_t quarters; /* how far through all such pixels it lies */
} landmark;

static bool find_landmark(const dc_inquiry *inquiry, landmark sort, dc_pixel *pixel) {
    const dc_verdict *verdict = inquiry->verdict;
    const size_t area = dc_image_area(inquiry->image);
    /* Odd, so that it does not keep to a few columns. */
    const size_t step = sort.wrong ? 1 : area / RIGHT_PIXELS_TRIED | 1;
    size_t wanted = SIZE_MAX;
    for (int pass = 0; pass < 2; pass++) {
        size_t passed = 0;
        for (size_t at = 0; (at = sort.wrong ? dc_next_wrong(inquiry, at) : at) < area;
             at += step) {
            const bool instanced = verdict->ids[at].part != DC_NO_PART && verdict->ids[at].instance;
            if (verdict->wrong[at] == sort.wrong && (instanced || !sort.instanced) &&
                dc_shows_background(inquiry, at) == sort.background && passed++ == wanted) {
                *pixel = dc_pixel_at(inquiry, at);
                return true;
            }
        }
        wanted = passed * sort.quarters / 4;
    }
    return false;
}

void dc_prover_open(dc_prover *prover, const dc_inquiry *inquiry) {
    static const landmark sorts[DC_LANDMARKS] = {{.wrong = true, .quarters = 1},
                                                 {.instanced = true, .quarters = 3},
                                                 {.wrong = true, .background = true, .quarters = 2},
                                                 {.wrong = true, .quarters = 3},
                                                 {.quarters = 2}};
    *prover = (dc_prover){.inquiry = inquiry};
    for (size_t i = 0; i < DC_LANDMARKS; i++) {
        dc_pixel *pixel = &prover->landmarks[prover->landmark_count];
        bool fresh = find_landmark(inquiry, sorts[i], pixel);
        for (const dc_pixel *other = prover->landmarks; other < pixel; other++) {
            fresh &= other->x != pixel->x || other->y != pixel->y;
        }
        prover->landmark_count += fresh;
    }
}

void dc_prover_close(dc_prover *prover) {
    dc_image_free(&prover->picture);
    free(prover->ids);
    free(prover->differing);
}

typedef struct theory {
    dc_prover *prover;
    const dc_scene *scene;
    const dc_image *image;
    dc_verdict_options options;
    bool stands;
    const dc_effect *effects; /* of a mistake, on each part */
} theory;

static bool try_pixels(theory *tried, const dc_pixel *pixels, size_t count) {
    const dc_inquiry *inquiry = tried->prover->inquiry;
    dc_pixel_trial trial = {.pixels = pixels, .pixel_count = count, .stop_after = 1};
    if (tried->stands && !dc_judge_pixels(inquiry->judge, tried->scene, tried->image,
                                          &tried->options, &trial, inquiry->error)) {
        return false;
    }
    tried->stands &= trial.wrong_count == 0;
    return true;
}

bool dc_prove_image(dc_prover *prover, const dc_image *image, const dc_verdict_options *options,
                    bool *proved) {
    const dc_inquiry *inquiry = prover->inquiry;
    theory tried = {prover, inquiry->scene, image, *options, true, NULL};
    bool ok = try_pixels(&tried, prover->landmarks, prover->landmark_count);
    dc_verdict verdict = {0};
    if (ok && tried.stands) {
        /* Another judge, so that the first verdict holds. */
        dc_judge *judge = dc_judge_create(inquiry->renderer, inquiry->error);
        ok = judge &&
             dc_judge_image(judge, inquiry->scene, image, options, &verdict, inquiry->error);
        dc_judge_destroy(judge);
    }
    *proved = verdict.pass;
    return ok;
}

/* Whether the scene's own picture has the pixel's colour, or a changed part, within a pixel. */
static bool is_supported(const theory *tried, size_t at) {
    const dc_prover *prover = tried->prover;
    const dc_pixel_box box = dc_pixel_surroundings(prover->inquiry, at, 1);
    for (uint32_t y = box.top; y <= box.bottom; y++) {
        for (uint32_t x = box.left; x <= box.right; x++) {
            const uint32_t part = prover->ids[(size_t)y * prover->picture.width + x].part;
            if ((part != DC_NO_PART && tried->effects[part]) ||
                dc_gap_to_color(prover->inquiry, at, dc_image_at(&prover->picture, x, y),
                                part != DC_NO_PART) <= DC_LEAST_CHANGE) {
                return true;
            }
        }
    }
    return false;
}

typedef struct likeness {
    uint64_t mended, spoiled; /* of the wrong pixels, and of the right ones */
    uint64_t changed;         /* wrong pixels where a changed part shows */
    uint64_t unsupported, far_off;
    uint64_t uncovered; /* far off, with the background on one side */
    size_t differing;
} likeness;

static bool compare_pixel(const theory *tried, size_t at, likeness *sums) {
    dc_prover *prover = tried->prover;
    const dc_inquiry *inquiry = prover->inquiry;
    const dc_verdict *right = inquiry->verdict;
    const bool covered = prover->ids[at].part != DC_NO_PART;
    const uint32_t before = dc_gap_to_reference(inquiry, at);
    const uint32_t after = dc_gap_to_color(inquiry, at, prover->picture.pixels + 4 * at, covered);
    const bool wrong = right->wrong[at];
    const bool spoiled = !wrong && after > 2 * before + DC_LEAST_CHANGE;
    sums->mended += wrong && dc_mends(before, after);
    sums->spoiled += spoiled;
    sums->far_off += after > DC_LEAST_CHANGE;
    sums->uncovered += after > DC_LEAST_CHANGE && (!covered || dc_shows_background(inquiry, at));
    sums->changed += wrong && covered && tried->effects[prover->ids[at].part];
    sums->unsupported +=
        (spoiled || (wrong && after > DC_LEAST_CHANGE)) && !is_supported(tried, at);
    if (after <= 1) {
        return true;
    }
    if (!DC_RESERVE(prover->differing, prover->differing_capacity, sums->differing + 1,
                    inquiry->error)) {
        return false;
    }
    prover->differing[sums->differing++] = dc_pixel_at(inquiry, at);
    return true;
}

static bool try_ties(theory *tried, const likeness *sums) {
    const dc_prover *prover = tried->prover;
    dc_pixel pixels[TIE_SAMPLES];
    size_t count = 0;
    for (size_t i = 0, passed = 0; i < sums->differing && count < TIE_SAMPLES; i++) {
        const dc_pixel pixel = prover->differing[i];
        const size_t at = (size_t)pixel.y * prover->picture.width + pixel.x;
        if (dc_gap_to_color(prover->inquiry, at, prover->picture.pixels + 4 * at, true) >
                DC_LEAST_CHANGE &&
            passed++ >= (2 * count + 1) * sums->far_off / 2 / TIE_SAMPLES) {
            pixels[count++] = pixel;
        }
    }
    return try_pixels(tried, pixels, DC_MIN(count, 1)) &&
           (!tried->stands ||
            dc_shows_tied_surfaces(prover->inquiry, tried->scene, pixels, count, &tried->stands));
}

/* Lists the pixels that are not as the scene's own picture has them.
 *
 * Where a mistake makes triangles degenerate, or their fetches undefined, the bounds may admit
 * anything. So the picture must itself mend a quarter of the wrong pixels and spoil few right
 * ones, and the image may have little that the picture lacks. Each limit leaves some pixels for a
 * driver's edges, and does not hold where the rest is down to ties in depth. */
static bool compare_picture(theory *tried, size_t *differing) {
    const dc_inquiry *inquiry = tried->prover->inquiry;
    const uint8_t *drawn = tried->prover->picture.pixels;
    likeness sums = {0};
    for (size_t at = 0; at < dc_image_area(inquiry->image); at++) {
        if ((inquiry->verdict->wrong[at] || inquiry->options.coverage_only ||
             memcmp(drawn + 4 * at, inquiry->image->pixels + 4 * at, 4) != 0) &&
            !compare_pixel(tried, at, &sums)) {
            return false;
        }
    }
    const uint64_t wrong = inquiry->verdict->wrong_pixels;
    const uint64_t edges = 4 + wrong / 256;
    tried->prover->far_off = sums.far_off;
    *differing = sums.differing;
    if (4 * (sums.mended + 2) >= wrong &&
        sums.spoiled <= edges + (sums.mended + sums.changed) / 8 &&
        sums.unsupported <= edges + sums.changed / 16) {
        return true;
    }
    /* Ties in depth change colours, and never what is covered. */
    tried->stands = 16 * sums.mended >= wrong && sums.uncovered <= edges + sums.far_off / 4;
    return !tried->stands || try_ties(tried, &sums);
}

static void add_fragments(void *context, size_t index, const dc_fragment *fragments, size_t count,
                          bool background_may_show) {
    (void)index;
    (void)fragments;
    (void)background_may_show;
    *(size_t *)context += count;
}

/* Takes `kept` of the pixels, evenly spread. `into` may be the list itself. */
static void thin_out(const dc_pixel *pixels, size_t count, dc_pixel *into, size_t kept) {
    for (size_t i = 0; i < kept; i++) {
        into[i] = pixels[(2 * i + 1) * count / (2 * kept)];
    }
}

static bool try_differing_pixels(theory *tried, size_t count) {
    dc_prover *prover = tried->prover;
    const dc_inquiry *inquiry = prover->inquiry;
    dc_pixel probes[DEPTH_SAMPLES];
    size_t fragments = DEPTH_SAMPLES;
    const dc_fragment_query query = {.precision = inquiry->options.precision,
                                     .pixels = probes,
                                     .pixel_count = DC_MIN(count, DEPTH_SAMPLES),
                                     .hidden_too = true,
                                     .visit = add_fragments,
                                     .context = &fragments};
    thin_out(prover->differing, count, probes, query.pixel_count);
    if (!dc_fragments_visit(dc_renderer_pool(inquiry->renderer), tried->scene, &query,
                            inquiry->error)) {
        return false;
    }
    const size_t budget = FRAGMENT_BUDGET + dc_image_area(inquiry->image) / 2;
    const size_t kept = DC_MIN(count, DC_MAX(budget * DEPTH_SAMPLES / fragments, LEAST_TRIED));
    thin_out(prover->differing, count, prover->differing, kept);
    return try_pixels(tried, prover->differing, kept);
}

static bool try_whole_picture(theory *tried) {
    dc_prover *prover = tried->prover;
    const dc_inquiry *inquiry = prover->inquiry;
    if (!prover->ids) {
        prover->ids = dc_allocate_to_fill(dc_image_area(inquiry->image) * sizeof *prover->ids,
                                          inquiry->error);
    }
    size_t count = 0;
    return prover->ids &&
           dc_render(inquiry->renderer, tried->scene, &prover->picture, prover->ids,
                     inquiry->error) &&
           compare_picture(tried, &count) && (!tried->stands || try_differing_pixels(tried, count));
}

bool dc_prove_scene(dc_prover *prover, const dc_mistaken *mistaken, bool excuse, bool *proved) {
    const dc_inquiry *inquiry = prover->inquiry;
    theory tried = {prover, mistaken->scene,  inquiry->image, inquiry->options,
                    true,   mistaken->effects};
    tried.options.excuse_undefined = excuse;
    dc_sketched sketched;
    bool ok = dc_sketch(inquiry, mistaken, prover->landmarks, prover->landmark_count, &sketched);
    tried.stands = sketched.stands;
    ok = ok &&
         (!sketched.doubt_count || try_pixels(&tried, sketched.doubts, sketched.doubt_count)) &&
         (!tried.stands || try_whole_picture(&tried));
    *proved = ok && tried.stands;
    return ok;
}
