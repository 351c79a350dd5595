/* Writes the benchmark scenes. Usage: make_scenes FOLDER SEED [NAME...] */
#include "bench/scenes.h"
#include "scene/write.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_wanted(const char *name, char **names, int count) {
    bool wanted = count == 0;
    for (int i = 0; i < count; i++) {
        wanted = wanted || !strcmp(name, names[i]);
    }
    return wanted;
}

int main(int argc, char **argv) {
    dc_error error = {"usage: make_scenes FOLDER SEED [NAME...]"};
    bool ok = argc >= 3 && dc_folder_create(argv[1], &error);
    for (size_t i = 0; ok && bench_scene_name(i); i++) {
        if (is_wanted(bench_scene_name(i), argv + 3, argc - 3)) {
            dc_scene *scene = bench_scene_create(i, strtoull(argv[2], NULL, 10));
            char *path = dc_format(&error, "%s/%s.json", argv[1], bench_scene_name(i));
            ok = path && dc_scene_write(scene, path, &error);
            free(path);
            dc_scene_free(scene);
        }
    }
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    return ok ? 0 : 2;
}
