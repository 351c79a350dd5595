/* A saved frame's folder. */
#include "base/output.h"
#include "base/png.h"
#include "capture/save/save.h"
#include "scene/write.h"

#include <stdlib.h>

enum {
    SCENE,
    PICTURE,
    SCREENSHOT,
    FILE_COUNT
};

/* The paths are for free() either way. */
static bool find_paths(const char *folder, char *paths[FILE_COUNT], dc_error *error) {
    static const char *const names[FILE_COUNT] = {"frame.json", "frame.png", "screenshot.png"};
    bool ok = true;
    for (int i = 0; i < FILE_COUNT; i++) {
        paths[i] = ok ? dc_format(error, "%s/%s", folder, names[i]) : NULL;
        ok = paths[i] && dc_output_may_replace(
                             paths[i], i == SCENE ? DC_OUTPUT_SCENE : DC_OUTPUT_PNG, NULL, error);
    }
    return ok;
}

static void free_paths(char *paths[FILE_COUNT]) {
    for (int i = 0; i < FILE_COUNT; i++) {
        free(paths[i]);
    }
}

bool dc_saved_frame_check_folder(const char *folder, dc_error *error) {
    char *paths[FILE_COUNT];
    const bool ok = find_paths(folder, paths, error);
    free_paths(paths);
    return ok;
}

bool dc_saved_frame_write(const dc_saved_frame *saved, const char *folder, dc_error *error) {
    char *paths[FILE_COUNT];
    const bool ok =
        find_paths(folder, paths, error) && dc_folder_create(folder, error) &&
        dc_scene_write(saved->scene, paths[SCENE], error) &&
        dc_png_write(paths[PICTURE], &saved->picture, error) &&
        (!saved->screenshot.pixels || dc_png_write(paths[SCREENSHOT], &saved->screenshot, error));
    /* That of an earlier frame would mislead. */
    if (ok && !saved->screenshot.pixels) {
        dc_output_remove(paths[SCREENSHOT], DC_OUTPUT_PNG);
    }
    free_paths(paths);
    return ok;
}
