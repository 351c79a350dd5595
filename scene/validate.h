/* The checks on a whole draw list, after which nothing checks again. */
#ifndef DC_SCENE_VALIDATE_H
#define DC_SCENE_VALIDATE_H

#include "scene/draw_list.h"

/* Every enum, layout and buffer or texture number is legal, and the frame is within the limits. */
bool dc_scene_validate(const dc_scene *scene, dc_error *error);

/* Fails on the first index or attribute fetch outside its buffer, whose result GL leaves
 * undefined, and names the draw, part, attribute and element. */
bool dc_scene_check_ranges(const dc_scene *scene, dc_error *error);

#endif
