/* Scene files: JSON, glTF and GLB. */
#ifndef DC_SCENE_LOAD_H
#define DC_SCENE_LOAD_H

#include "scene/draw_list.h"

typedef struct dc_load_options {
    uint32_t width, height; /* 0: the file's own. A camera's aspect follows. */
    bool allow_outside;     /* read files outside the scene's folder and the working directory */
    uint64_t memory_limit;  /* in bytes; 0 for DC_MAX_SCENE_BYTES */
} dc_load_options;

/* Whether the name ends as a scene's does. */
bool dc_path_is_scene(const char *path);

/* The result has passed dc_scene_validate. It may still fetch out of range, which is for lint
 * to explain and for dc_scene_check_ranges to refuse. `options` may be NULL. */
dc_scene *dc_scene_load(const char *path, const dc_load_options *options, dc_error *error);

/* The same, for a file's contents. `path` tells where the files that it names are. */
dc_scene *dc_scene_parse(const char *path, const void *data, size_t size,
                         const dc_load_options *options, dc_error *error);

#endif
