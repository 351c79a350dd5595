/* The checks on a whole draw list, after which nothing checks again. */
#ifndef DC_SCENE_VALIDATE_H
#define DC_SCENE_VALIDATE_H

#include "scene/assembly.h"

/* Every enum, layout and buffer or texture number is legal, and the frame is within the limits. */
bool dc_scene_validate(const dc_scene *scene, dc_error *error);

/* Its part about one draw, which needs valid surfaces. */
bool dc_draw_validate(const dc_scene *scene, const dc_draw *draw, dc_error *error);

/* Adds a draw's primitives to a frame's, and fails past the limits on those and on instances. */
bool dc_count_primitives(const dc_draw *draw, uint64_t *primitives, dc_error *error);

/* Fails on the first index or attribute fetch outside its buffer, whose result GL leaves
 * undefined, and names the draw, part, attribute and element. */
bool dc_scene_check_ranges(const dc_scene *scene, dc_error *error);
bool dc_part_check_ranges(const dc_scene *scene, const dc_draw *draw, const dc_part *part,
                          dc_error *error);

/* The lowest and highest vertex of a part with entries; the first is the greater if all restart. */
void dc_vertex_range(const dc_draw *draw, const dc_assembly *assembly, int64_t range[2]);

#endif
