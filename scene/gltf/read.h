/* glTF 2.0, unlit and in the rest pose. docs/scene-format.md says what is drawn. */
#ifndef DC_SCENE_GLTF_READ_H
#define DC_SCENE_GLTF_READ_H

#include "scene/source/cursor.h"
#include "scene/source/source.h"

/* Bytes that something else owns. */
typedef struct dc_byte_view {
    const uint8_t *data;
    size_t size;
} dc_byte_view;

bool dc_is_glb(dc_byte_view file);

/* `binary` has no data if the file has no such chunk. */
bool dc_split_glb(dc_byte_view file, dc_byte_view *json, dc_byte_view *binary, dc_error *error);

/* Makes source->scene, and validates it. */
bool dc_read_gltf(dc_source *source, const dc_json *root, dc_byte_view binary);

#endif
