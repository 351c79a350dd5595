/* The geometry stage for a call with a program. */
#ifndef DC_REF_KERNEL_PROGRAM_GEOMETRY_H
#define DC_REF_KERNEL_PROGRAM_GEOMETRY_H

#include "ref/kernel/program_vertices.h"

typedef struct program_group {
    vertex_list vertices;
    /* For each vertex: first whether a binned triangle has it, and then where its varyings are. */
    _Alignas(64) uint32_t stored_at[GROUP_VERTICES + LANES];
} program_group;

/* Shades and bins a group that has its primitives and its instances. Each instance has the same
 * `count` indices. */
#define bin_program_group KERNEL(bin_program_group)
void bin_program_group(primitive_group *group, program_group *work, const uint32_t *indices,
                       uint32_t count, const bin_target *target, const dc_workspace *space);

#endif
