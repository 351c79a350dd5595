/* Clipping in homogeneous coordinates (GL 4.6, 13.7), for the few primitives that need it. */
#ifndef DC_REF_CLIP_H
#define DC_REF_CLIP_H

#include "ref/triangle.h"

/* Each of six planes adds at most one corner to a triangle. */
#define DC_MAX_CLIPPED_CORNERS 9

typedef struct dc_clip_vertex {
    double position[4];
    double weights[2]; /* as in dc_weights */
} dc_clip_vertex;

/* Clips a point, a line or a triangle, whose `count` positions are at the start of `polygon`,
 * and returns how many corners are left. `guard` is the largest |x / w| and |y / w| kept. Two
 * triangles that share an edge get the same bits for the corners on it. */
uint32_t dc_clip(dc_clip_vertex polygon[DC_MAX_CLIPPED_CORNERS], uint32_t count,
                 const float guard[2]);

#endif
