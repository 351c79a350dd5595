#include "cli/compare/pair.h"

#include "base/memory.h"
#include "base/output.h"
#include "base/png.h"
#include "base/shell.h"
#include "compare/diff_picture.h"
#include "results/report/pictures.h"
#include "scene/mentions.h"

#include <stdlib.h>
#include <string.h>

static bool read_file(void *context, dc_error *error) {
    dc_png_file *file = context;
    return dc_file_read(file->path, &file->bytes, error);
}

bool dc_pair_read(dc_pair *pair, dc_pool *pool, dc_error *error) {
    if (!dc_pool_both(pool, (dc_step){read_file, &pair->golden},
                      (dc_step){read_file, &pair->actual}, error)) {
        return false;
    }
    const dc_bytes *golden = &pair->golden.bytes;
    const dc_bytes *actual = &pair->actual.bytes;
    pair->same_bytes =
        golden->size == actual->size && !memcmp(golden->data, actual->data, golden->size);
    return true;
}

bool dc_png_file_decode(void *context, dc_error *error) {
    dc_png_file *file = context;
    return (file->in_full ? dc_png_decode : dc_png_decode_exactly)(
               file->bytes.data, file->bytes.size, &file->image, error) ||
           dc_fail_in(error, "%s", file->path);
}

static bool decode_low(void *context, dc_error *error) {
    dc_png_file *file = context;
    return dc_png_decode_low_bytes(file->bytes.data, file->bytes.size, &file->low, error) ||
           dc_fail_in(error, "%s", file->path);
}

static bool has_low_bytes(const dc_png_file *file) {
    return file->in_full && dc_png_has_16_bits(file->bytes.data, file->bytes.size);
}

bool dc_pair_decode(dc_pair *pair, dc_pool *pool, dc_error *error) {
    if (pair->same_bytes) {
        return dc_png_file_decode(&pair->golden, error);
    }
    return dc_pool_both(pool, (dc_step){dc_png_file_decode, &pair->golden},
                        (dc_step){dc_png_file_decode, &pair->actual}, error) &&
           (!(has_low_bytes(&pair->golden) || has_low_bytes(&pair->actual)) ||
            dc_pool_both(pool, (dc_step){decode_low, &pair->golden},
                         (dc_step){decode_low, &pair->actual}, error));
}

static char *explain(const dc_pair *pair, dc_error *error) {
    char *text = dc_diff_describe(&pair->diff, &pair->golden.image, &pair->actual.image, error);
    if (!text || !pair->golden.low.pixels || pair->diff.cause == DC_PICTURE_SIZE) {
        return text;
    }
    char *whole =
        dc_format(error, "%s\nall 16 bits were compared, and a level is 257 of their steps", text);
    free(text);
    return whole;
}

static json_t *describe_difference(const dc_pair *pair) {
    const dc_diff *diff = &pair->diff;
    const dc_image *golden = &pair->golden.image;
    const dc_image *actual = &pair->actual.image;
    return json_pack("{sb sI ss ss? si s[iiii] s[ii] s[ii]}", "pass", false, "different_pixels",
                     (json_int_t)diff->different_pixels, "message", pair->message, "cause",
                     dc_picture_faults[diff->cause].id, "largest_difference",
                     diff->largest_difference, "bounds", diff->bounds.x, diff->bounds.y,
                     diff->bounds.width, diff->bounds.height, "golden_size", golden->width,
                     golden->height, "actual_size", actual->width, actual->height);
}

bool dc_pair_compare(dc_pair *pair, const dc_diff_options *options, dc_error *error) {
    const dc_image *golden = &pair->golden.image;
    const dc_image *actual = &pair->actual.image;
    dc_diff_options rules = *options;
    if (pair->golden.low.pixels) {
        rules.expected_low = &pair->golden.low;
        rules.actual_low = &pair->actual.low;
    }
    if (!pair->same_bytes && !dc_diff_images(golden, actual, &rules, &pair->diff, error)) {
        return false;
    }
    if (!pair->diff.different_pixels) {
        pair->details = json_pack("{sb si}", "pass", true, "different_pixels", 0);
    } else if ((pair->message = explain(pair, error))) {
        pair->details = describe_difference(pair);
    }
    return pair->details || dc_fail_memory(error);
}

bool dc_pair_checks_something(const dc_pair *pair, const dc_diff_options *options,
                              dc_error *error) {
    return pair->message || !options->ignored_count ||
           !dc_diff_ignores_all(options, &pair->golden.image) ||
           dc_fail(error, DC_NOTHING_CHECKED ": --ignore covers all of %s", pair->actual.path);
}

bool dc_pair_advise(dc_pair *pair, dc_error *error) {
    return dc_details_add_command(
        &pair->details, "if the change is meant",
        dc_shell_command(error, "cp", pair->actual.path, pair->golden.path, NULL), error);
}

static const dc_image *image_of(const dc_png_file *file) {
    return file->image.pixels ? &file->image : NULL;
}

bool dc_pair_pack(dc_pair *pair, dc_error *error) {
    const dc_pictures pictures = {.expected = image_of(&pair->golden),
                                  .actual = image_of(&pair->actual),
                                  .expected_png = &pair->golden.bytes,
                                  .actual_png = &pair->actual.bytes,
                                  .wrong = pair->diff.mask};
    pair->pictures = dc_pictures_pack(&pictures, error);
    return pair->pictures != NULL;
}

/* Transparent where it has grown. */
static bool enlarge(const dc_image *image, const dc_image *other, dc_image *larger,
                    dc_error *error) {
    if (!dc_image_create(larger, DC_MAX(image->width, other->width),
                         DC_MAX(image->height, other->height), error)) {
        return false;
    }
    for (uint32_t y = 0; y < image->height; y++) {
        memcpy(dc_image_at(larger, 0, y), dc_image_at(image, 0, y), (size_t)image->width * 4);
    }
    return true;
}

/* Images of two sizes are laid over one another from their top left corners. */
static bool write_overlaid(const dc_pair *pair, const dc_diff_options *options, const char *path,
                           dc_error *error) {
    dc_image golden = {0};
    dc_image actual = {0};
    dc_diff diff = {0};
    const bool ok = enlarge(&pair->golden.image, &pair->actual.image, &golden, error) &&
                    enlarge(&pair->actual.image, &pair->golden.image, &actual, error) &&
                    dc_diff_images(&golden, &actual, options, &diff, error) &&
                    dc_diff_picture_write(path, &golden, diff.mask, options, error);
    dc_diff_free(&diff);
    dc_image_free(&golden);
    dc_image_free(&actual);
    return ok;
}

bool dc_pair_may_write_diff(const dc_pair *pair, const char *scene, const char *path,
                            dc_error *error) {
    dc_paths inputs = {0};
    const bool ok = dc_paths_adopt(&inputs, dc_format(error, "%s", pair->golden.path), error) &&
                    dc_paths_adopt(&inputs, dc_format(error, "%s", pair->actual.path), error) &&
                    (!scene || dc_mentions_add(&inputs, scene, error)) &&
                    dc_output_may_replace(path, DC_OUTPUT_PNG, &inputs, error);
    dc_paths_free(&inputs);
    return ok;
}

bool dc_pair_write_diff(const dc_pair *pair, const dc_diff_options *options, const char *path,
                        dc_error *error) {
    return pair->diff.cause == DC_PICTURE_SIZE
               ? write_overlaid(pair, options, path, error)
               : dc_diff_picture_write(path, &pair->golden.image, pair->diff.mask, options, error);
}

dc_result dc_pair_result(const dc_pair *pair, const char *name, double seconds) {
    return (dc_result){.name = name,
                       .status = pair->message ? DC_STATUS_FAIL : DC_STATUS_PASS,
                       .seconds = seconds,
                       .message = pair->message,
                       .details = pair->details,
                       .figures.different_pixels = pair->diff.different_pixels,
                       .pictures = pair->pictures};
}

void dc_pair_free(dc_pair *pair) {
    free(pair->golden.bytes.data);
    free(pair->actual.bytes.data);
    dc_image_free(&pair->golden.image);
    dc_image_free(&pair->actual.image);
    dc_image_free(&pair->golden.low);
    dc_image_free(&pair->actual.low);
    dc_diff_free(&pair->diff);
    free(pair->message);
    json_decref(pair->details);
    json_decref(pair->pictures);
}
