#include "compare/diagnosis/proof.h"

#include "base/memory.h"
#include "base/random.h"
#include "compare/diagnosis/sketch.h"

#include <stdlib.h>
#include <string.h>

#define RANDOM_TRIES 1024U

/* Some mistakes pile thousands of triangles on every pixel. The last step of a proof therefore
 * bounds at most so many fragments, and one more for every two pixels of the image. */
#define FRAGMENT_BUDGET 100000U
#define DEPTH_SAMPLES 4U

static void sample_wrong_pixels(dc_prover *prover) {
    const dc_inquiry *inquiry = prover->inquiry;
    const uint64_t total = inquiry->verdict->wrong_pixels;
    const uint64_t wanted = DC_MIN(DC_PROOF_PIXELS / 2, total);
    uint64_t passed = 0;
    for (size_t at = 0; prover->wrong_count < wanted; at++, passed++) {
        at = dc_next_wrong(inquiry, at);
        if (passed >= (2 * prover->wrong_count + 1) * total / (2 * wanted)) {
            prover->sample[prover->wrong_count++] = dc_pixel_at(inquiry, at);
        }
    }
    prover->sample_count = prover->wrong_count;
}

static bool is_sampled(const dc_prover *prover, dc_pixel pixel) {
    for (size_t i = 0; i < prover->sample_count; i++) {
        if (prover->sample[i].x == pixel.x && prover->sample[i].y == pixel.y) {
            return true;
        }
    }
    return false;
}

void dc_prover_open(dc_prover *prover, const dc_inquiry *inquiry) {
    *prover = (dc_prover){.inquiry = inquiry};
    sample_wrong_pixels(prover);
    prover->centres[0] = prover->sample[prover->wrong_count / 3];
    prover->centres[1] = prover->centres[2] = prover->sample[2 * prover->wrong_count / 3];
    /* Seeded, so that a diagnosis is the same each time. */
    dc_random random = {0};
    for (uint32_t i = 0; i < RANDOM_TRIES; i++) {
        const size_t at = dc_random_below(&random, (uint32_t)dc_image_area(inquiry->image));
        const dc_pixel pixel = dc_pixel_at(inquiry, at);
        if (dc_shows_background(inquiry, at)) {
            prover->centres[2] = pixel;
        } else if (prover->sample_count < DC_PROOF_PIXELS && !inquiry->verdict->wrong[at] &&
                   !is_sampled(prover, pixel)) {
            prover->sample[prover->sample_count++] = pixel;
        }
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
    theory tried = {prover, inquiry->scene, image, *options, true};
    bool ok = try_pixels(&tried, prover->sample, prover->sample_count);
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

/* Lists the pixels that are not as the scene's own picture has them.
 *
 * Where a mistake makes triangles degenerate, or their fetches undefined, the bounds may admit
 * anything. That picture must therefore be clearly nearer to the image than the right one is. */
static bool compare_picture(theory *tried, size_t *count) {
    dc_prover *prover = tried->prover;
    const dc_inquiry *inquiry = prover->inquiry;
    const dc_verdict *right = inquiry->verdict;
    int64_t gain = 0;
    for (size_t at = 0; at < dc_image_area(inquiry->image); at++) {
        const uint8_t *drawn = prover->picture.pixels + 4 * at;
        if (!right->wrong[at] && !inquiry->options.coverage_only &&
            memcmp(drawn, inquiry->image->pixels + 4 * at, 4) == 0) {
            continue;
        }
        const bool covered = prover->ids[at].part != DC_NO_PART;
        const uint32_t before = dc_gap_to_reference(inquiry, at);
        const uint32_t after = dc_gap_to_color(inquiry, at, drawn, covered);
        const bool same_cover = covered != dc_shows_background(inquiry, at);
        const bool had_cover = (right->ids[at].part != DC_NO_PART) == covered;
        gain += right->wrong[at] ? 2 * after < before || (same_cover && !had_cover)
                                 : -(after > 2 * before + DC_LEAST_CHANGE);
        if (after > 1) {
            if (!DC_RESERVE(prover->differing, prover->differing_capacity, *count + 1,
                            inquiry->error)) {
                return false;
            }
            prover->differing[(*count)++] = dc_pixel_at(inquiry, at);
        }
    }
    /* A quarter of the wrong pixels, less two that a driver's edges may spoil. */
    tried->stands = 4 * (gain + 2) >= (int64_t)right->wrong_pixels;
    return true;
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
    const size_t kept = DC_MIN(count, DC_MAX(budget * DEPTH_SAMPLES / fragments, DC_PROOF_PIXELS));
    thin_out(prover->differing, count, prover->differing, kept);
    return try_pixels(tried, prover->differing, kept);
}

static bool try_whole_picture(theory *tried) {
    dc_prover *prover = tried->prover;
    const dc_inquiry *inquiry = prover->inquiry;
    if (!prover->ids) {
        prover->ids =
            dc_allocate(dc_image_area(inquiry->image), sizeof *prover->ids, inquiry->error);
    }
    size_t count = 0;
    return prover->ids &&
           dc_render(inquiry->renderer, tried->scene, &prover->picture, prover->ids,
                     inquiry->error) &&
           compare_picture(tried, &count) && (!tried->stands || try_differing_pixels(tried, count));
}

static bool try_sketch(theory *tried, int centre, bool first_few) {
    return !tried->stands || dc_sketch(tried->prover->inquiry, tried->scene,
                                       tried->prover->centres[centre], first_few, &tried->stands);
}

bool dc_prove_scene(dc_prover *prover, const dc_scene *scene, bool excuse, bool *proved) {
    const dc_inquiry *inquiry = prover->inquiry;
    theory tried = {prover, scene, inquiry->image, inquiry->options, true};
    tried.options.excuse_undefined = excuse;
    const bool ok = try_sketch(&tried, 2, true) && try_sketch(&tried, 0, false) &&
                    try_sketch(&tried, 1, false) &&
                    try_pixels(&tried, prover->sample, prover->sample_count) &&
                    (!tried.stands || try_whole_picture(&tried));
    *proved = ok && tried.stands;
    return ok;
}
