#include "compare/verdict/judge.h"

#include "base/memory.h"
#include "ref/bounds/framebuffer.h"

#include <stdlib.h>

/* Suspects are tried so many at a time, which bounds the memory for their lists. */
#define BATCH_PIXELS (1U << 21)

dc_judge *dc_judge_create(dc_renderer *renderer, dc_error *error) {
    dc_judge *judge = dc_allocate(1, sizeof *judge, error);
    if (judge) {
        judge->renderer = renderer;
    }
    return judge;
}

void dc_judge_destroy(dc_judge *judge) {
    if (judge) {
        dc_image_free(&judge->reference);
        free(judge->ids);
        free(judge->wrong);
        free(judge);
    }
}

bool dc_hearing_open(dc_hearing *hearing, const dc_judge *judge, const dc_scene *scene,
                     const dc_image *image, const dc_verdict_options *options, dc_error *error) {
    *hearing =
        (dc_hearing){.pool = dc_renderer_pool(judge->renderer), .image = image, .options = options};
    if (image->width != scene->width || image->height != scene->height) {
        return dc_fail(error, "the image is %ux%u, but the scene is %ux%u", image->width,
                       image->height, scene->width, scene->height);
    }
    if (!dc_model_create(&hearing->model, scene, &options->precision, error)) {
        return false;
    }
    hearing->background = dc_round_background(scene, &hearing->model.tolerance);
    return true;
}

void dc_hearing_close(dc_hearing *hearing) {
    dc_model_free(&hearing->model);
}

static bool make_room(dc_judge *judge, size_t pixels, dc_error *error) {
    if (pixels > judge->capacity) {
        free(judge->ids);
        free(judge->wrong);
        judge->ids = dc_allocate(pixels, sizeof *judge->ids, error);
        judge->wrong = dc_allocate(pixels, sizeof *judge->wrong, error);
        judge->capacity = judge->ids && judge->wrong ? pixels : 0;
    }
    return judge->capacity >= pixels;
}

/* Lists the suspects from pixel `*next` on, up to a batch of them. */
static bool list_suspects(const dc_image *image, const uint8_t *suspect, size_t *next,
                          dc_pixel **pixels, size_t *capacity, size_t *count, dc_error *error) {
    const uint8_t *end = suspect + dc_image_area(image);
    const uint8_t *found = suspect + *next;
    for (*count = 0; *count < BATCH_PIXELS && (found = memchr(found, 1, (size_t)(end - found)));
         found++) {
        if (*count == *capacity && !DC_RESERVE(*pixels, *capacity, *count + 1, error)) {
            return false;
        }
        const uint32_t place = (uint32_t)(found - suspect);
        (*pixels)[(*count)++] =
            (dc_pixel){(uint16_t)(place % image->width), (uint16_t)(place / image->width)};
    }
    *next = (size_t)((found ? found : end) - suspect);
    return true;
}

static bool try_batch(dc_hearing *hearing, dc_pixel_trial *trial, uint8_t *mask, dc_error *error) {
    trial->wrong = dc_allocate(trial->pixel_count, sizeof *trial->wrong, error);
    const bool ok = trial->wrong && dc_try_pixels(hearing, trial, error);
    for (size_t i = 0; ok && i < trial->pixel_count; i++) {
        mask[(size_t)trial->pixels[i].y * hearing->image->width + trial->pixels[i].x] =
            trial->wrong[i];
    }
    free(trial->wrong);
    return ok;
}

/* Clears the suspects that are admissible, and counts the rest. */
static bool try_suspects(dc_hearing *hearing, uint8_t *mask, uint64_t *wrong, dc_error *error) {
    dc_pixel *pixels = NULL;
    size_t capacity = 0;
    bool ok = true;
    for (size_t next = 0; ok && next < dc_image_area(hearing->image);) {
        dc_pixel_trial trial = {0};
        ok = list_suspects(hearing->image, mask, &next, &pixels, &capacity, &trial.pixel_count,
                           error);
        trial.pixels = pixels;
        ok = ok && (trial.pixel_count == 0 || try_batch(hearing, &trial, mask, error));
        *wrong += trial.wrong_count;
    }
    free(pixels);
    return ok;
}

bool dc_judge_image(dc_judge *judge, const dc_scene *scene, const dc_image *image,
                    const dc_verdict_options *options, dc_verdict *verdict, dc_error *error) {
    *verdict = (dc_verdict){0};
    dc_hearing hearing;
    bool ok = dc_hearing_open(&hearing, judge, scene, image, options, error) &&
              make_room(judge, dc_image_area(image), error) &&
              dc_render(judge->renderer, scene, &judge->reference, judge->ids, error);
    if (ok) {
        verdict->different_pixels = dc_screen_pixels(&hearing, judge);
        ok = try_suspects(&hearing, judge->wrong, &verdict->wrong_pixels, error);
        verdict->pass = ok && verdict->wrong_pixels == 0;
        verdict->wrong = judge->wrong;
        verdict->reference = &judge->reference;
        verdict->ids = judge->ids;
    }
    dc_hearing_close(&hearing);
    return ok;
}

bool dc_judge_pixels(dc_judge *judge, const dc_scene *scene, const dc_image *image,
                     const dc_verdict_options *options, dc_pixel_trial *trial, dc_error *error) {
    dc_hearing hearing;
    const bool ok = dc_hearing_open(&hearing, judge, scene, image, options, error) &&
                    dc_try_pixels(&hearing, trial, error);
    dc_hearing_close(&hearing);
    return ok;
}
