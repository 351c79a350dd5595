/* Triangles that are each in doubt at a pixel, but of which one surely covers it. */
#ifndef DC_REF_BOUNDS_SEAMS_H
#define DC_REF_BOUNDS_SEAMS_H

#include "ref/bounds/primitive.h"

/* Further triangles at one pixel are not matched up. */
#define DC_SEAM_HITS 128

/* Triangles joined along every edge that passes near the pixel. */
typedef struct dc_sheet {
    float farthest;     /* of its fragments */
    bool once;          /* exactly one of them covers the pixel, and not just at least one */
    const dc_hit *last; /* in draw order */
} dc_sheet;

typedef struct dc_seams {
    const dc_hit *hits[DC_SEAM_HITS];
    int sheet_of[DC_SEAM_HITS]; /* -1 for none */
    int hit_count;
    dc_sheet sheets[DC_SEAM_HITS];
    int sheet_count;
} dc_seams;

/* Takes a hit that the alpha cutoff surely keeps, if only its edges leave it in doubt. */
void dc_seams_offer(dc_seams *seams, const dc_hit *hit, const dc_bounded_scene *bounded,
                    dc_point at);

/* Finds the sheets among the hits taken so far. */
void dc_seams_join(dc_seams *seams, const dc_bounded_scene *bounded, dc_point at);

#endif
