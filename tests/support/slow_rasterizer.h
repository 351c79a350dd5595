/* A rasterizer with nothing clever in it, to hold the fast one against: doubles, every triangle
 * tried at every point, no snapping and no clipping. It draws triangles only. */
#ifndef DC_TESTS_SLOW_RASTERIZER_H
#define DC_TESTS_SLOW_RASTERIZER_H

#include "scene/draw_list.h"

typedef struct slow_scene slow_scene;

slow_scene *slow_scene_create(const dc_scene *scene);
void slow_scene_free(slow_scene *slow);

/* The colour, from 0 to 255, at a point counted in pixels from the top left corner. False where
 * two depths, or an alpha and its cutoff, are too close to call. */
bool slow_color_at(const slow_scene *slow, double x, double y, double color[4]);

#endif
