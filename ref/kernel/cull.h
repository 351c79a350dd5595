/* From clip coordinates to binned triangles: projection, snapping, clipping and culling. */
#ifndef DC_REF_KERNEL_CULL_H
#define DC_REF_KERNEL_CULL_H

#include "ref/frame.h"
#include "ref/kernel/simd.h"

#define GROUP_VERTICES (3 * DC_BATCH_PRIMITIVES)

/* A batch's primitives, for as many instances as fit, with their vertices in clip coordinates.
 * Every array has a vector to spare. */
typedef struct primitive_group {
    _Alignas(64) float clip[4][GROUP_VERTICES + LANES];
    dc_window_vertex window[GROUP_VERTICES + LANES];
    uint32_t corners[3][DC_BATCH_PRIMITIVES + LANES]; /* byte offsets into `window` */
    uint32_t primitives[DC_BATCH_PRIMITIVES + LANES]; /* the number in its part */
    uint32_t members[DC_BATCH_PRIMITIVES + LANES];    /* the place of its instance in `instances` */
    uint32_t instances[DC_BATCH_PRIMITIVES];
    uint32_t vertex_count, primitive_count;

    /* Only a program gives these. */
    float distances[DC_MAX_CLIP_DISTANCES][GROUP_VERTICES + LANES];
    float sizes[GROUP_VERTICES + LANES];
    uint32_t distance_count;
    bool has_sizes;
} primitive_group;

INLINE uint32_t vertex_at(const primitive_group *group, int corner, uint32_t place) {
    return group->corners[corner][place] / (uint32_t)sizeof(dc_window_vertex);
}

typedef struct bin_target {
    const dc_rendering *frame;
    dc_bins *bins;
    dc_entry base;
    uint32_t call;
} bin_target;

#define project_group KERNEL(project_group)
void project_group(const dc_viewport *restrict viewport, primitive_group *group);

/* Both take a projected group. */
#define bin_triangles KERNEL(bin_triangles)
#define bin_lines_or_points KERNEL(bin_lines_or_points)
void bin_triangles(const primitive_group *group, const bin_target *target);
void bin_lines_or_points(const primitive_group *group, const bin_target *target);

/* Clips and bins the one triangle at `place`. */
#define bin_clipped KERNEL(bin_clipped)
void bin_clipped(const primitive_group *group, uint32_t place, const bin_target *target);

/* Twice the signed area, in subpixels squared. Doubles hold it exactly, so its sign is right. */
INLINE vfloat doubled_area(const vint x[3], const vint y[3]) {
    const vdouble along = __builtin_convertvector(x[1] - x[0], vdouble) *
                          __builtin_convertvector(y[2] - y[0], vdouble);
    const vdouble across = __builtin_convertvector(x[2] - x[0], vdouble) *
                           __builtin_convertvector(y[1] - y[0], vdouble);
    return __builtin_convertvector(along - across, vfloat);
}

/* The first and last pixel centre, from `first` to `last`, within `reach` of the span of three
 * coordinates. */
INLINE vmask pixel_range(const vint coordinates[3], vint reach, vint first, vint last,
                         vint range[2]) {
    const vint low = min_int(min_int(coordinates[0], coordinates[1]), coordinates[2]);
    const vint high = max_int(max_int(coordinates[0], coordinates[1]), coordinates[2]);
    range[0] = max_int((low + (DC_SUBPIXELS - 1 - reach)) >> DC_SUBPIXEL_BITS, first);
    range[1] = min_int((high + reach) >> DC_SUBPIXEL_BITS, last);
    return invert(less_int(range[1], range[0]));
}

#endif
