/* One filtered lookup in doubles, step by step as GL 4.6, 8.13 and 8.14 have it. */
#ifndef DC_TESTS_SLOW_SAMPLER_H
#define DC_TESTS_SLOW_SAMPLER_H

#include "scene/surface.h"

typedef struct slow_lookup {
    const dc_surface *surface;
    const dc_sampling *sampling;
    double coordinates[4], gradients[2][3];
    double lod; /* NaN to take it from the gradients */
    double bias, reference;
    int32_t offsets[3];
    int gathered; /* the component, or -1 */
} slow_lookup;

/* False if the result hangs on rounding: near a texel's side, or between two filters. */
bool slow_look_up(const slow_lookup *lookup, double color[4]);

#endif
