/* Triangle setup: edge functions and depth planes within one tile, a vector at a time. */
#ifndef DC_REF_KERNEL_SETUP_H
#define DC_REF_KERNEL_SETUP_H

#include "ref/kernel/tile.h"

typedef struct setups {
    /* Pixel (x, y) of the tile is covered if edge + per_x * x + per_y * y >= 0 for all three. */
    vint edge[3], per_x[3], per_y[3];
    vint columns[2], rows[2]; /* the first and last pixel */
    /* Depth is z + (z_per_x * dx + z_per_y * dy) from the origin, and at least `nearest`. */
    vfloat origin[2], z, z_per_x, z_per_y, nearest;
    vfloat nearest_here; /* no pixel of this tile gets a smaller depth */
    vint call, flags;
} setups;

/* One lane's depth at distances from its origin. */
INLINE vfloat depth_at(const setups *lanes, size_t lane, vfloat dx, vfloat dy) {
    return maximum(lanes->z[lane] + (lanes->z_per_x[lane] * dx + lanes->z_per_y[lane] * dy),
                   splat(lanes->nearest[lane]));
}

/* Returns the lanes whose triangles may cover a pixel of the tile. */
#define set_up_triangles KERNEL(set_up_triangles)
uint32_t set_up_triangles(const tile *work, const int32_t *places, setups *result);

#endif
