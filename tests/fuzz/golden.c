/* A golden's inputs, through to the findings. Random bytes never get past zlib, so the input is
 * also taken as edits to the inflated golden of a small scene, which is then checked against that.
 */
#include "capture/golden/golden.h"
#include "base/memory.h"
#include "capture/golden/container.h"
#include "compare/changes/changes.h"
#include "scene/load.h"
#include "tests/fuzz/shared/fuzz.h"

#include <stdlib.h>

#define VERSION 2U
#define MOST_FRAMES 2U

static void compare(dc_program_golden *golden, const dc_golden_frame *frame, const dc_scene *scene,
                    dc_renderer *renderer) {
    dc_error error;
    dc_manifest before = {0}, after = {0};
    dc_image pictures[2] = {{0}};
    dc_pixel_id *ids = NULL;
    dc_differences all = {0};
    if (dc_program_golden_manifest(golden, frame, true, &before, &error) &&
        dc_manifest_create(&after, &golden->blobs, scene, renderer, &pictures[1], &ids, &error) &&
        dc_image_create(&pictures[0], scene->width, scene->height, &error) &&
        dc_diff_frames(&(dc_frame_pair){.blobs = &golden->blobs,
                                        .before = &before,
                                        .after = &after,
                                        .pictures = {&pictures[0], &pictures[1]},
                                        .scene = scene,
                                        .ids = ids,
                                        .renderer = renderer,
                                        .earlier = &(dc_earlier_frame){&before, 0},
                                        .earlier_count = 1},
                       &all, &error)) {
        for (size_t i = 0; i < all.count; i++) {
            json_decref(dc_difference_json(&golden->blobs, &all.items[i]));
        }
    }
    dc_differences_free(&all);
    dc_manifest_free(&before);
    dc_manifest_free(&after);
    dc_image_free(&pictures[0]);
    dc_image_free(&pictures[1]);
    free(ids);
}

static dc_bytes inflated_golden(const dc_scene *scene, dc_renderer *renderer) {
    dc_error error;
    dc_program_golden golden = {0};
    dc_manifest manifest = {0};
    dc_image picture = {0};
    dc_pixel_id *ids = NULL;
    dc_bytes file = {0}, flat = {0};
    if (!dc_manifest_create(&manifest, &golden.blobs, scene, renderer, &picture, &ids, &error) ||
        !dc_program_golden_add(&golden, (dc_golden_frame){0}, &manifest, &picture, NULL, &error)) {
        abort();
    }
    golden.header.blob_count = golden.blobs.count;
    if (!dc_program_golden_encode(&golden, &file, &error) ||
        !dc_golden_unpack(file.data, file.size, VERSION, &flat, &error)) {
        abort();
    }
    dc_program_golden_free(&golden);
    dc_manifest_free(&manifest);
    dc_image_free(&picture);
    free(ids);
    free(file.data);
    return flat;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static dc_scene *scene;
    static dc_renderer *renderer;
    static dc_bytes original;
    dc_error error;
    if (!scene) {
        if (!(scene = dc_scene_load("tests/fuzz/seeds/scene/mixed.json", NULL, &error)) ||
            !(renderer = dc_renderer_create(&(dc_renderer_options){.threads = 1}, &error))) {
            abort();
        }
        original = inflated_golden(scene, renderer);
    }
    dc_program_golden golden = {0};
    dc_program_golden_decode(data, size, &golden, &error);
    dc_program_golden_free(&golden);

    dc_bytes flat = {dc_duplicate(original.data, original.size, 1, &error), original.size},
             file = {0};
    for (size_t i = 0; flat.data && i + 3 <= size; i += 3) {
        flat.data[(data[i] | (size_t)data[i + 1] << 8) % flat.size] = data[i + 2];
    }
    if (flat.data && dc_golden_pack(&flat, VERSION, &file, &error) &&
        dc_program_golden_decode(file.data, file.size, &golden, &error)) {
        for (uint32_t i = 0; i < golden.header.frame_count && i < MOST_FRAMES; i++) {
            compare(&golden, &golden.frames[i], scene, renderer);
        }
    }
    dc_program_golden_free(&golden);
    free(flat.data);
    free(file.data);
    return 0;
}
