/* glTF 2.0, unlit and in the rest pose. docs/scene-format.md says what is drawn. */
#ifndef DC_SCENE_GLTF_READ_H
#define DC_SCENE_GLTF_READ_H

#include "scene/source/cursor.h"
#include "scene/source/source.h"

/* Bytes that something else owns. */
typedef struct dc_span {
    const uint8_t *data;
    size_t size;
} dc_span;

bool dc_is_glb(dc_span file);

/* `binary` has no data if the file has no such chunk. */
bool dc_split_glb(dc_span file, dc_span *json, dc_span *binary, dc_error *error);

/* Makes source->scene, and validates it. */
bool dc_read_gltf(dc_source *source, const dc_json *root, dc_span binary);

#endif
