/* What any conforming driver may put at a pixel: its fragments, each with bounds.
 * docs/tolerance.md derives the bounds. */
#ifndef DC_REF_BOUNDS_FRAGMENTS_H
#define DC_REF_BOUNDS_FRAGMENTS_H

#include "ref/render.h"
#include "scene/precision.h"

/* y counts from the top of the picture. */
typedef struct dc_pixel {
    uint16_t x, y;
} dc_pixel;

/* Whether something happens on no conforming driver, on some, or on all. */
typedef enum dc_certainty {
    DC_NEVER,
    DC_MAYBE,
    DC_ALWAYS
} dc_certainty;

typedef struct dc_fragment {
    dc_pixel_id id;
    dc_certainty covers; /* the pixel, near and far planes included; not DC_NEVER */
    dc_certainty culled;
    dc_certainty discarded;            /* by the alpha cutoff */
    bool may_show;                     /* it may be the pixel's colour, or be blended into it */
    float depth_low, depth_high;       /* 0 at the near plane, 1 at the far one */
    float color_low[4], color_high[4]; /* before blending, 0 to 1; zeros if always discarded */
} dc_fragment;

/* `fragments` are in draw order, and hold until the call returns. `index` is the pixel's place in
 * the query. */
typedef void dc_fragment_visitor(void *context, size_t index, const dc_fragment *fragments,
                                 size_t count, bool background_may_show);

typedef struct dc_fragment_query {
    dc_precision precision;
    const dc_pixel *pixels; /* distinct, inside the image, in any order */
    size_t pixel_count;
    bool hidden_too; /* list all fragments, and not only those that may show */
    dc_fragment_visitor *visit;
    void *context;
} dc_fragment_query;

/* Visits every pixel of the query once, one at a time, on any of the pool's threads. One call
 * takes one pass over the scene's instances, so ask for all the pixels together. */
bool dc_fragments_visit(dc_pool *pool, const dc_scene *scene, const dc_fragment_query *query,
                        dc_error *error);

#endif
