/* Tells what kind of file a scene is, by its contents, and hands it to that reader. */
#include "scene/load.h"

#include "base/memory.h"
#include "scene/json/read.h"

#include <stdlib.h>
#include <string.h>

bool dc_path_is_scene(const char *path) {
    return dc_path_has_extension(path, ".json") || dc_path_has_extension(path, ".gltf") ||
           dc_path_has_extension(path, ".glb");
}

dc_scene *dc_scene_load(const char *path, const dc_load_options *options, dc_error *error) {
    dc_source source = {.path = path, .error = error};
    if (options) {
        source.options = *options;
    }
    dc_bytes file;
    if (!dc_file_read(path, &file, error)) {
        return NULL;
    }
    const dc_json root = {.value = dc_json_parse(file.data, file.size, error), .error = error};
    free(file.data);
    const bool ok = root.value && dc_read_json_scene(&source, &root);
    json_decref(root.value);
    if (!ok) {
        dc_error_prefix(error, "%s", path);
        dc_scene_free(source.scene);
        return NULL;
    }
    return source.scene;
}
