/* Instance matrices from positions, rotations and scales: listed, on a grid or scattered, and
 * varied at random. Goldens depend on the bits. */
#ifndef DC_SCENE_GENERATE_PLACEMENT_H
#define DC_SCENE_GENERATE_PLACEMENT_H

#include "base/matrix.h"
#include "scene/generate/shapes.h"

#include <stddef.h>

/* One element for each instance, or one for all, or none. */
typedef struct dc_per_instance {
    const float *values;
    size_t count;
} dc_per_instance;

typedef struct dc_placement {
    dc_per_instance positions, scales;
    dc_per_instance rotations; /* quaternions (x, y, z, w) */
    dc_per_instance angles;    /* degrees about x, y and z; z acts first, then x, then y */

    uint32_t grid[3]; /* instances along each axis, x fastest, then z; zeros for no grid */
    float spacing[3], center[3];
    float low[3], high[3];  /* a random offset lies in this box */
    dc_height_field ground; /* adds its height, if it has any */

    uint64_t seed;
    float random_angles[3][2]; /* each range is {least, most} */
    float random_scale[2];
    float random_stretch[2]; /* along y only */
    dc_gradient random_colors;
    float random_weights[2];
} dc_placement;

/* Moves nothing. */
dc_placement dc_placement_create(void);

void dc_place(const dc_placement *placement, dc_mat4 *matrices, size_t count);
void dc_pick_colors(const dc_placement *placement, float *colors, size_t count);
void dc_pick_weights(const dc_placement *placement, float *weights, size_t count);

#endif
