/* A program's points and lines, and its triangles under a polygon mode (GL 4.6, 14.4 to 14.6). Each
 * point or line becomes two triangles. */
#ifndef DC_REF_KERNEL_OUTLINES_H
#define DC_REF_KERNEL_OUTLINES_H

#include "ref/kernel/cull.h"

/* Takes a projected group. */
#define bin_outlines KERNEL(bin_outlines)
void bin_outlines(const primitive_group *group, const bin_target *target);

/* Of a triangle whose corners are x and y in subpixels, and depth. */
#define find_polygon_offset KERNEL(find_polygon_offset)
float find_polygon_offset(const bin_target *target, double corners[3][3]);

#endif
