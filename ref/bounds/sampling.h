/* The colours that a texture lookup may give. */
#ifndef DC_REF_BOUNDS_SAMPLING_H
#define DC_REF_BOUNDS_SAMPLING_H

#include "ref/bounds/range.h"
#include "ref/bounds/tolerance.h"

/* Each pair is u, v. */
typedef struct dc_lookup_bounds {
    float centre[2], error[2];
    /* Bounds on the larger of each coordinate's changes over one pixel, across and down. Needed
     * only if dc_sampler_has_detail. */
    float least_change[2], most_change[2];
} dc_lookup_bounds;

/* Whether the level of detail matters. */
static inline bool dc_sampler_has_detail(const dc_sampler *sampler) {
    return sampler->enabled &&
           (sampler->mipmap != DC_MIPMAP_NONE || sampler->magnify != sampler->minify);
}

/* From 0 to 1. */
void dc_bound_lookup(const dc_scene *scene, const dc_sampler *sampler,
                     const dc_tolerance *tolerance, const dc_lookup_bounds *lookup,
                     dc_palette *palette);

#endif
