/* The colours that a fragment may have. */
#ifndef DC_REF_BOUNDS_SHADE_H
#define DC_REF_BOUNDS_SHADE_H

#include "ref/bounds/primitive.h"

/* Fills the palette with the colours, from 0 to 1, of a fragment that survives the alpha cutoff,
 * and returns whether the cutoff discards it. */
dc_certainty dc_bound_color(dc_primitive *primitive, const dc_bounded_scene *bounded, dc_point at,
                            dc_palette *palette);

#endif
