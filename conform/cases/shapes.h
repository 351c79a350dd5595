/* Where a run of primitives lies, in pixels. No primitive hides another, and each is large enough
 * for the verdict to miss it when it is gone. */
#ifndef DC_CONFORM_CASES_SHAPES_H
#define DC_CONFORM_CASES_SHAPES_H

#include "conform/cases/draw_kinds.h"

/* A fan or a polygon cannot be folded into rows. */
#define DC_LONGEST_FAN 300
#define DC_LONGEST_POLYGON 7

/* The vertices that show in so many primitives. */
uint32_t dc_shape_vertices(const dc_mode_kind *mode, uint32_t primitives);

/* Of the nth of `count` such vertices. */
void dc_shape_corner(const dc_mode_kind *mode, uint32_t n, uint32_t count, float corner[2]);

void dc_shape_size(const dc_mode_kind *mode, uint32_t primitives, uint32_t size[2]);

/* Which of a run's vertices the nth of a list of triangles is, when neighbours share an edge. */
uint32_t dc_shape_shared_vertex(uint32_t n);

#endif
