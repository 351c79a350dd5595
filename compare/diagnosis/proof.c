#include "compare/diagnosis/proof.h"

#include "base/memory.h"
#include "base/random.h"
#include "scene/assembly.h"

#include <stdlib.h>

#define FEW_WRONG 3U
#define FEW_RIGHT 1U
#define BACKGROUND_PIXELS 32U

/* A glimpse draws about so many primitives of each part. */
#define GLIMPSE_PRIMITIVES 256U

/* In levels: a change this small may be a driver's filtering. */
#define LEAST_CHANGE 8U

static void add_pixel(dc_pixel_list *list, dc_pixel pixel) {
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].x == pixel.x && list->items[i].y == pixel.y) {
            return;
        }
    }
    list->items[list->count++] = pixel;
}

static void add_wrong_pixels(const dc_inquiry *inquiry, dc_pixel_list *list, uint64_t wanted) {
    const uint64_t total = inquiry->verdict->wrong_pixels;
    uint64_t passed = 0;
    for (size_t at = 0; list->count < DC_MIN(wanted, total); at++, passed++) {
        at = dc_next_wrong(inquiry, at);
        if (total <= wanted || passed >= (2 * list->count + 1) * total / (2 * wanted)) {
            list->items[list->count++] = dc_pixel_at(inquiry, at);
        }
    }
}

/* Seeded, so that a diagnosis is the same each time. */
static void add_right_pixels(const dc_inquiry *inquiry, dc_pixel_list *list, size_t wanted,
                             bool background) {
    const uint32_t tries_each = 64;
    dc_random random = {list->count};
    const size_t end = list->count + wanted;
    for (size_t tries = wanted * tries_each; tries && list->count < end; tries--) {
        const size_t at = dc_random_below(&random, (uint32_t)dc_image_area(inquiry->image));
        if (!inquiry->verdict->wrong[at] && dc_shows_background(inquiry, at) == background) {
            add_pixel(list, dc_pixel_at(inquiry, at));
        }
    }
}

bool dc_prover_open(dc_prover *prover, const dc_inquiry *inquiry) {
    *prover = (dc_prover){.inquiry = inquiry,
                          .judge = dc_judge_create(inquiry->renderer, inquiry->error)};
    add_right_pixels(inquiry, &prover->background, BACKGROUND_PIXELS, true);
    add_wrong_pixels(inquiry, &prover->few, FEW_WRONG);
    add_right_pixels(inquiry, &prover->few, FEW_RIGHT, false);
    add_wrong_pixels(inquiry, &prover->many, DC_PROOF_PIXELS / 2);
    add_right_pixels(inquiry, &prover->many, DC_PROOF_PIXELS / 4, false);
    add_right_pixels(inquiry, &prover->many, DC_PROOF_PIXELS / 4, true);
    return prover->judge != NULL;
}

void dc_prover_close(dc_prover *prover) {
    dc_judge_destroy(prover->judge);
}

typedef struct theory {
    dc_prover *prover;
    const dc_scene *scene;
    const dc_image *image;
    dc_verdict_options options;
    bool stands;
} theory;

static bool try_pixels(theory *tried, const dc_pixel_list *pixels) {
    dc_pixel_trial trial = {.pixels = pixels->items, .pixel_count = pixels->count, .stop_after = 1};
    if (tried->stands && !dc_judge_pixels(tried->prover->judge, tried->scene, tried->image,
                                          &tried->options, &trial, tried->prover->inquiry->error)) {
        return false;
    }
    tried->stands &= trial.wrong_count == 0;
    return true;
}

static bool try_all_pixels(theory *tried) {
    dc_prover *prover = tried->prover;
    if (tried->stands && !dc_judge_image(prover->judge, tried->scene, tried->image, &tried->options,
                                         &prover->verdict, prover->inquiry->error)) {
        return false;
    }
    tried->stands &= prover->verdict.pass;
    return true;
}

bool dc_prove_image(dc_prover *prover, const dc_image *image, const dc_verdict_options *options,
                    bool *proved) {
    theory tried = {prover, prover->inquiry->scene, image, *options, true};
    const bool ok = try_pixels(&tried, &prover->many) && try_all_pixels(&tried);
    *proved = ok && tried.stands;
    return ok;
}

/* More instances never bring the background back, so the first few can refute a mistake that
 * makes every triangle fill the screen. */
static bool glimpse(theory *tried, dc_scene *scene) {
    const dc_inquiry *inquiry = tried->prover->inquiry;
    uint32_t *counts = dc_allocate(inquiry->part_count, sizeof *counts, inquiry->error);
    if (!counts) {
        return false;
    }
    bool fewer = false;
    uint32_t *count = counts;
    for (dc_draw *draw = scene->draws; draw < scene->draws + scene->draw_count; draw++) {
        for (dc_part *part = draw->parts; part < draw->parts + draw->part_count; part++) {
            const uint32_t primitives = DC_MAX(dc_primitive_count(draw->mode, part->count), 1);
            *count++ = part->instance_count;
            part->instance_count = DC_MIN(count[-1], GLIMPSE_PRIMITIVES / primitives + 1);
            fewer |= part->instance_count < count[-1] / 4;
        }
    }
    const bool ok = !fewer || try_pixels(tried, &tried->prover->background);
    count = counts;
    for (dc_draw *draw = scene->draws; draw < scene->draws + scene->draw_count; draw++) {
        for (dc_part *part = draw->parts; part < draw->parts + draw->part_count; part++) {
            part->instance_count = *count++;
        }
    }
    free(counts);
    return ok;
}

/* Where a mistake makes triangles degenerate, or their fetches undefined, the bounds may admit
 * anything. Its own picture must therefore be clearly nearer to the image than the right one is. */
static bool comes_nearer(const dc_inquiry *inquiry, const dc_verdict *mistaken) {
    const dc_verdict *right = inquiry->verdict;
    int64_t gain = 0;
    for (size_t at = 0; at < dc_image_area(inquiry->image); at++) {
        const uint32_t before = dc_gap_to_render(inquiry, at, right->reference, right->ids);
        const uint32_t after = dc_gap_to_render(inquiry, at, mistaken->reference, mistaken->ids);
        gain += right->wrong[at] ? 2 * after < before : -(after > 2 * before + LEAST_CHANGE);
    }
    /* A quarter of the wrong pixels, less two that a driver's edges may spoil. */
    return 4 * (gain + 2) >= (int64_t)right->wrong_pixels;
}

bool dc_prove_scene(dc_prover *prover, dc_scene *scene, bool excuse, bool *proved) {
    const dc_inquiry *inquiry = prover->inquiry;
    theory tried = {prover, scene, inquiry->image, inquiry->options, true};
    tried.options.excuse_undefined = excuse;
    const bool ok = glimpse(&tried, scene) && try_pixels(&tried, &prover->few) &&
                    try_pixels(&tried, &prover->many) && try_all_pixels(&tried);
    *proved = ok && tried.stands && comes_nearer(inquiry, &prover->verdict);
    return ok;
}
