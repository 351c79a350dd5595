/* Which vertices every driver puts at exactly the same place. */
#ifndef DC_REF_BOUNDS_IDENTITY_H
#define DC_REF_BOUNDS_IDENTITY_H

#include "ref/bounds/primitive.h"

/* Fills the primitive's `identities`, unless it has. */
void dc_primitive_identify(dc_primitive *primitive, const dc_bounded_scene *bounded);

static inline bool dc_identity_equal(const dc_identity *a, const dc_identity *b) {
    return a->inputs == b->inputs || (a->exact_place && a->exact_place == b->exact_place);
}

/* Whether an instance is exactly covered by the one before or after it, which then wins. The
 * bounded scene has its `places`. */
bool dc_instance_is_eclipsed(const dc_bounded_scene *bounded, const dc_bounded_part *part,
                             uint32_t instance);

#endif
