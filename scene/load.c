/* Tells what kind of file a scene is, and hands it to that reader. */
#include "scene/load.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/text.h"
#include "scene/gltf/read.h"
#include "scene/json/read.h"
#include "scene/validate.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define CONVERT "convert it to glTF, with `assimp export IN OUT.glb` or Blender's glTF export"

static const char *const OTHER_MODELS[] = {".obj", ".fbx",   ".dae", ".stl",  ".ply",  ".3ds",
                                           ".x3d", ".blend", ".usd", ".usda", ".usdc", ".usdz"};

static const struct {
    const char *start, *message;
} OTHER_CONTENTS[] = {
    {"Kaydara FBX", "this is an FBX file: " CONVERT},
    {"\xff\xfe", "the text is UTF-16: save it as UTF-8"},
    {"\xfe\xff", "the text is UTF-16: save it as UTF-8"},
    {"\x89PNG", "this is a picture, not a scene (.json, .gltf or .glb)"},
    {"version https://git-lfs", "this is a Git LFS pointer: run `git lfs pull`"},
};

bool dc_path_is_scene(const char *path) {
    return dc_path_has_extension(path, ".json") || dc_path_has_extension(path, ".gltf") ||
           dc_path_has_extension(path, ".glb");
}

static bool check_text_size(uint64_t size, dc_error *error) {
    return size <= DC_MAX_JSON_BYTES ||
           dc_fail(error,
                   "the JSON text is past the limit of %u MiB: keep large arrays in binary files",
                   DC_MAX_JSON_BYTES >> 20);
}

/* What can be refused without reading it. */
static bool check_path(const char *path, dc_error *error) {
    for (size_t i = 0; i < DC_COUNT(OTHER_MODELS); i++) {
        if (dc_path_has_extension(path, OTHER_MODELS[i])) {
            return dc_fail(error, "%s files are not read: " CONVERT, OTHER_MODELS[i]);
        }
    }
    struct stat status;
    return dc_path_has_extension(path, ".glb") || stat(path, &status) != 0 ||
           check_text_size((uint64_t)status.st_size, error);
}

static bool check_contents(dc_byte_view file, dc_error *error) {
    for (size_t i = 0; i < DC_COUNT(OTHER_CONTENTS); i++) {
        const size_t length = strlen(OTHER_CONTENTS[i].start);
        if (file.size >= length && !memcmp(file.data, OTHER_CONTENTS[i].start, length)) {
            return dc_fail(error, "%s", OTHER_CONTENTS[i].message);
        }
    }
    return file.size > 0 || dc_fail(error, "the file is empty");
}

static bool read_scene(dc_source *source, dc_byte_view file) {
    dc_error *error = source->error;
    dc_byte_view text = file;
    dc_byte_view binary = {0};
    if (!check_contents(file, error) ||
        (dc_is_glb(file) && !dc_split_glb(file, &text, &binary, error)) ||
        !check_text_size(text.size, error)) {
        return false;
    }
    /* glTF lets a repeated key override the first. In a scene, it is a slip. */
    const bool named_gltf = dc_is_glb(file) || dc_path_has_extension(source->path, ".gltf");
    const dc_json root = {.value = dc_json_parse(text.data, text.size, named_gltf, error),
                          .error = error};
    const bool ok = root.value &&
                    (named_gltf || dc_json_has(&root, "asset") ? dc_read_gltf(source, &root, binary)
                                                               : dc_read_json_scene(source, &root));
    json_decref(root.value);
    return ok;
}

/* A message quotes keys and names from the file, and goes to a terminal. */
static void make_printable(dc_error *error) {
    char *printable = dc_printable(error->message, "\n", error);
    if (printable) {
        dc_error_set(error, "%s", printable);
    }
    free(printable);
}

dc_scene *dc_scene_parse(const char *path, const void *data, size_t size,
                         const dc_load_options *options, dc_error *error) {
    dc_source source = {
        .path = path, .options = options ? *options : (dc_load_options){0}, .error = error};
    if (!read_scene(&source, (dc_byte_view){data, size})) {
        dc_error_prefix(error, "%s", path);
        make_printable(error);
        dc_scene_free(source.scene);
        return NULL;
    }
    return source.scene;
}

dc_scene *dc_scene_load(const char *path, const dc_load_options *options, dc_error *error) {
    if (!check_path(path, error)) {
        dc_error_prefix(error, "%s", path);
        return NULL;
    }
    dc_bytes file;
    dc_scene *scene = dc_file_read(path, &file, error)
                          ? dc_scene_parse(path, file.data, file.size, options, error)
                          : NULL;
    free(file.data);
    return scene;
}

dc_scene *dc_scene_load_in_range(const char *path, const dc_load_options *options,
                                 dc_error *error) {
    dc_scene *scene = dc_scene_load(path, options, error);
    if (scene && !dc_scene_check_ranges(scene, error)) {
        dc_error_prefix(error, "%s", path);
        dc_scene_free(scene);
        return NULL;
    }
    return scene;
}
