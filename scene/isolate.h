/* Drawing one draw, part or instance alone. */
#ifndef DC_SCENE_ISOLATE_H
#define DC_SCENE_ISOLATE_H

#include "scene/place.h"

/* Leaves in `scene` only what `place` names in `original`, which is the same scene or one that it
 * was derived from with the parts in the same order. Parts keep their numbers; a single instance
 * becomes instance 0. */
bool dc_scene_isolate(dc_scene *scene, const dc_scene *original, dc_place place, dc_error *error);

#endif
