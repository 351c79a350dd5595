/* The camera of a scene that has none. */
#ifndef DC_SCENE_SOURCE_FRAMING_H
#define DC_SCENE_SOURCE_FRAMING_H

#include "scene/draw_list.h"

/* A view of all that a validated scene draws, from the front (+z), a little above and to the
 * right. Goldens depend on its bits. */
bool dc_fit_camera(const dc_scene *scene, dc_mat4 *view_projection, dc_error *error);

#endif
