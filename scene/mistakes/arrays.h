/* Reading and rewriting a draw's arrays. New arrays are buffers of the derived scene. */
#ifndef DC_SCENE_MISTAKES_ARRAYS_H
#define DC_SCENE_MISTAKES_ARRAYS_H

#include "scene/draw_list.h"

#define DC_COLUMN_BYTES 16U
#define DC_MATRIX_BYTES 64U

/* Sets of slots, a bit for each. */
#define DC_SLOT_BIT(slot) (1U << (slot))
#define DC_MATRIX_SLOTS (15U << DC_SLOT_MATRIX)
#define DC_TINT_SLOT DC_SLOT_BIT(DC_SLOT_INSTANCE_COLOR)

static inline bool dc_is_instanced(const dc_attribute *attribute) {
    return attribute->enabled && attribute->divisor;
}

/* Whether all four columns are arrays that advance once an instance. */
bool dc_has_instance_matrices(const dc_draw *draw);

/* Those of the set that are what their names say. */
uint32_t dc_slots_with_roles(const dc_draw *draw, uint32_t slots);

/* How many instances the draw's parts reach, base instance included. */
uint64_t dc_instance_reach(const dc_draw *draw);

/* How many vertices all of the draw's per-vertex arrays hold. */
uint64_t dc_mesh_vertex_count(const dc_scene *scene, const dc_draw *draw);

/* How many indices its index buffer holds; 0 for a draw with none. */
uint64_t dc_mesh_index_count(const dc_scene *scene, const dc_draw *draw);

/* `position` is below dc_mesh_index_count. */
uint32_t dc_mesh_index(const dc_scene *scene, const dc_draw *draw, uint64_t position);

/* Writes elements 0 to count - 1 as four floats each, `stride` bytes apart. */
void dc_copy_elements(const dc_scene *scene, const dc_attribute *attribute, uint64_t count,
                      uint8_t *target, size_t stride);

/* Points an attribute at such floats. It keeps its divisor. */
void dc_bind_elements(dc_attribute *attribute, uint32_t buffer, uint64_t offset, uint32_t stride);

/* Gives an attribute its own copy of its elements below `kept`, with room for `count`. */
float *dc_copy_array(dc_scene *scene, dc_attribute *attribute, uint64_t kept, uint64_t count,
                     dc_error *error);

/* Gives the draw its own tightly packed copy of `count` matrices, and returns that. */
dc_mat4 *dc_copy_matrices(dc_scene *scene, dc_draw *draw, uint64_t count, dc_error *error);

/* Gives the draw its own copy of the indices, each cut to `size` bytes. */
bool dc_copy_indices(dc_scene *scene, dc_draw *draw, uint32_t size, dc_error *error);

#endif
