/* Coverage of small plain triangles. Their blocks are listed first and then drawn in one loop: a
 * loop for each triangle would spend much of its time on mispredicted exits. */
#ifndef DC_REF_KERNEL_RASTER_SMALL_H
#define DC_REF_KERNEL_RASTER_SMALL_H

#include "ref/kernel/setup.h"

/* Draws those among the `candidates` lanes, in any order, and returns their lanes. */
#define rasterize_small KERNEL(rasterize_small)
uint32_t rasterize_small(tile *work, const setups *restrict lanes, const int32_t *places,
                         uint32_t candidates);

#endif
