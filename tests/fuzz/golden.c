/* A golden's inputs, as they are once inflated, through to the findings against a small scene. */
#include "capture/golden/golden.h"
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static dc_scene *scene;
    static dc_renderer *renderer;
    dc_error error;
    if (!scene) {
        scene = dc_scene_load("tests/fuzz/seeds/scene/mixed.json", NULL, &error);
        renderer = dc_renderer_create(&(dc_renderer_options){.threads = 1}, &error);
    }
    dc_program_golden golden = {0};
    dc_bytes flat = {0}, file = {0};
    /* Seeds are whole files. All else is packed here, or no change would get past zlib. */
    const bool is_packed = dc_golden_unpack(data, size, VERSION, &flat, &error);
    if (!scene || !renderer ||
        !dc_golden_pack(is_packed ? &flat : &(dc_bytes){(uint8_t *)data, size}, VERSION, &file,
                        &error)) {
        abort();
    }
    if (dc_program_golden_decode(file.data, file.size, &golden, &error)) {
        for (uint32_t i = 0; i < golden.header.frame_count && i < MOST_FRAMES; i++) {
            compare(&golden, &golden.frames[i], scene, renderer);
        }
    }
    dc_program_golden_free(&golden);
    free(flat.data);
    free(file.data);
    return 0;
}
