/* A fragment shader's inputs (GL 4.6, 14.6.1 and 15.2.2), for fragments of many triangles at once.
 * The list's triangles get a table with a row for each coefficient. Its fragments are sorted by
 * triangle, so each vector finds its coefficients among LANES neighbours. */
#ifndef DC_REF_KERNEL_INTERPOLATE_H
#define DC_REF_KERNEL_INTERPOLATE_H

#include "ref/kernel/tile.h"

/* A packed fragment: its x and y in the tile, and above those its triangle in the list. */
#define FRAGMENT_TRIANGLE_SHIFT (2 * DC_TILE_BITS)

#define prepare_inputs KERNEL(prepare_inputs)
void prepare_inputs(tile *work, const dc_routine *routine);

/* For the first `count` of the list's packed fragments. */
#define interpolate_inputs KERNEL(interpolate_inputs)
void interpolate_inputs(const tile *work, const dc_routine *routine, uint32_t count);

#endif
