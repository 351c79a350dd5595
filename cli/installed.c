#include "cli/installed.h"

#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

char *dc_find_installed(const char *what, const char *when_installed, const char *when_built,
                        dc_error *error) {
    char *executable = realpath("/proc/self/exe", NULL);
    if (!executable) {
        dc_error_set(error, "cannot find %s: /proc/self/exe: %s", what, strerror(errno));
        return NULL;
    }
    const char *folder = dirname(executable);
    dc_error_set(error, "cannot find %s at %s/%s or %s/%s", what, folder, when_installed, folder,
                 when_built);
    const char *const places[] = {when_installed, when_built};
    char *found = NULL;
    for (size_t i = 0; !found && i < DC_COUNT(places); i++) {
        char *path = dc_format(error, "%s/%s", folder, places[i]);
        found = path ? realpath(path, NULL) : NULL;
        free(path);
    }
    free(executable);
    return found;
}

bool dc_find_scenes(const dc_words *operands, dc_scene_files *files, dc_error *error) {
    if (operands->count) {
        return dc_scene_files_find(operands, files, error);
    }
    char *folder =
        dc_find_installed("the built-in scenes", "../share/drawcheck/golden", "../golden", error);
    const bool ok =
        folder && dc_scene_files_find(&(dc_words){(const char *[]){folder}, 1, 1}, files, error);
    free(folder);
    return ok;
}
