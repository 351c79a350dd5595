/* The colours and texture coordinates at a primitive's corners, lighting included. */
#ifndef DC_REF_BOUNDS_VARYINGS_H
#define DC_REF_BOUNDS_VARYINGS_H

#include "ref/bounds/primitive.h"

/* Works them out on the first call. */
const dc_varyings *dc_primitive_varyings(dc_primitive *primitive, const dc_bounded_scene *bounded);

/* Whether any of its fetches is out of range. */
bool dc_primitive_is_undefined(const dc_primitive *primitive, const dc_bounded_scene *bounded);

#endif
