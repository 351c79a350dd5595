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
        dc_model_free(&judge->model);
        dc_image_free(&judge->reference);
        free(judge->ids);
        free(judge->wrong);
        free(judge);
    }
}

dc_hearing dc_hearing_of(const dc_judge *judge, dc_model *model, const dc_image *image,
                         const dc_verdict_options *options) {
    return (dc_hearing){model, dc_renderer_pool(judge->renderer), image, options,
                        dc_round_background(model->scene, &model->tolerance)};
}

static bool check_size(const dc_scene *scene, const dc_image *image, dc_error *error) {
    return (image->width == scene->width && image->height == scene->height) ||
           dc_fail(error, "the image is %ux%u, but the scene is %ux%u", image->width, image->height,
                   scene->width, scene->height);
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

static bool try_batch(const dc_hearing *hearing, dc_pixel_trial *trial, dc_keep keep, uint8_t *mask,
                      dc_error *error) {
    trial->wrong = dc_allocate(trial->pixel_count, sizeof *trial->wrong, error);
    const bool ok = trial->wrong && dc_try_pixels(hearing, trial, keep, error);
    for (size_t i = 0; ok && i < trial->pixel_count; i++) {
        mask[dc_hearing_place(hearing, trial->pixels[i])] = trial->wrong[i];
    }
    free(trial->wrong);
    return ok;
}

/* Clears the suspects that are admissible, and counts the rest. */
static bool try_suspects(const dc_hearing *hearing, dc_keep keep, uint8_t *mask, uint64_t *wrong,
                         dc_error *error) {
    dc_pixel *pixels = NULL;
    size_t capacity = 0;
    *wrong = 0;
    bool ok = true;
    for (size_t next = 0; ok && next < dc_image_area(hearing->image);) {
        dc_pixel_trial trial = {0};
        ok = list_suspects(hearing->image, mask, &next, &pixels, &capacity, &trial.pixel_count,
                           error);
        trial.pixels = pixels;
        ok = ok && (trial.pixel_count == 0 || try_batch(hearing, &trial, keep, mask, error));
        *wrong += trial.wrong_count;
    }
    free(pixels);
    return ok;
}

bool dc_judge_image(dc_judge *judge, const dc_scene *scene, const dc_image *image,
                    const dc_verdict_options *options, dc_verdict *verdict, dc_error *error) {
    *verdict = (dc_verdict){0};
    dc_model_free(&judge->model);
    if (!check_size(scene, image, error) || !make_room(judge, dc_image_area(image), error) ||
        !dc_render(judge->renderer, scene, &judge->reference, judge->ids, error) ||
        !dc_model_create(&judge->model, scene, &options->precision, error)) {
        dc_model_free(&judge->model);
        return false;
    }
    const dc_hearing hearing = dc_hearing_of(judge, &judge->model, image, options);
    *verdict = (dc_verdict){.different_pixels = dc_screen_pixels(&hearing, judge),
                            .wrong = judge->wrong,
                            .reference = &judge->reference,
                            .ids = judge->ids};
    uint64_t *wrong = &verdict->wrong_pixels;
    const bool ok = (options->no_shortcut ||
                     try_suspects(&hearing, DC_KEEP_LIKELY, judge->wrong, wrong, error)) &&
                    try_suspects(&hearing, DC_KEEP_VISIBLE, judge->wrong, wrong, error);
    verdict->pass = ok && *wrong == 0;
    return ok;
}

bool dc_judge_pixels(dc_judge *judge, const dc_scene *scene, const dc_image *image,
                     const dc_verdict_options *options, dc_pixel_trial *trial, dc_error *error) {
    dc_model model = {0};
    bool ok = check_size(scene, image, error) &&
              dc_model_create(&model, scene, &options->precision, error);
    if (ok) {
        const dc_hearing hearing = dc_hearing_of(judge, &model, image, options);
        ok = dc_try_pixels(&hearing, trial, DC_KEEP_VISIBLE, error);
    }
    dc_model_free(&model);
    return ok;
}
