/* A program's vertex shader: first its positions, and then its varyings for only the vertices of
 * triangles that were binned. */
#ifndef DC_REF_KERNEL_PROGRAM_VERTICES_H
#define DC_REF_KERNEL_PROGRAM_VERTICES_H

#include "ref/kernel/cull.h"

/* Of a group's vertices, with a row to spare. */
typedef struct vertex_list {
    _Alignas(64) uint32_t indices[GROUP_VERTICES + DC_ROW_LANES];
    uint32_t instances[GROUP_VERTICES + DC_ROW_LANES];
} vertex_list;

/* Fills in the group's clip coordinates, clip distances and point sizes. */
#define shade_program_positions KERNEL(shade_program_positions)
bool shade_program_positions(primitive_group *group, const vertex_list *vertices,
                             const bin_target *target, const dc_workspace *space);

/* Runs the varyings routine on `count` vertices, and stores them one after another. */
#define shade_program_varyings KERNEL(shade_program_varyings)
bool shade_program_varyings(const vertex_list *vertices, uint32_t count, const bin_target *target,
                            const dc_workspace *space, uint8_t *stored);

#endif
