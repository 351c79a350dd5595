/* The files that a scene names, whether or not they are drawn. */
#ifndef DC_SCENE_MENTIONS_H
#define DC_SCENE_MENTIONS_H

#include "base/walk.h"

/* Adds the path of every "uri" and "file" in the scene, whether or not it exists. */
bool dc_mentions_add(dc_paths *mentions, const char *scene_path, dc_error *error);

/* Whether one of them leads to `path`. */
bool dc_mentions_have(const dc_paths *mentions, const char *path);

#endif
