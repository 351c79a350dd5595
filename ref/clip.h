/* Clipping in homogeneous coordinates (GL 4.6, 13.7), for the few primitives that need it. */
#ifndef DC_REF_CLIP_H
#define DC_REF_CLIP_H

#include "ref/triangle.h"
#include "ref/viewport.h"

/* Each plane adds at most one corner to a triangle. */
#define DC_MAX_CLIPPED_CORNERS (9 + DC_MAX_CLIP_DISTANCES)

typedef struct dc_clip_vertex {
    double position[4];
    double weights[2]; /* as in dc_weights */
} dc_clip_vertex;

/* A program's clip distances, at the primitive's corners. */
typedef struct dc_clip_distances {
    double at[DC_MAX_CLIP_DISTANCES][3];
    uint32_t count;
} dc_clip_distances;

/* Clips a point, a line or a triangle, whose `count` positions are at the start of `polygon`,
 * and returns how many corners are left. Two triangles that share an edge get the same bits
 * for the corners that the view's sides cut from it. */
uint32_t dc_clip(dc_clip_vertex polygon[DC_MAX_CLIPPED_CORNERS], uint32_t count,
                 const dc_viewport *viewport, const dc_clip_distances *distances);

#endif
