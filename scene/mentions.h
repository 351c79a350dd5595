/* The files that a scene names, whether or not they are drawn. */
#ifndef DC_SCENE_MENTIONS_H
#define DC_SCENE_MENTIONS_H

#include "base/error.h"

/* Whether a "uri" or a "file" in the scene leads to `path`, which need not exist. */
bool dc_scene_mentions(const char *scene_path, const char *path, bool *mentions, dc_error *error);

#endif
