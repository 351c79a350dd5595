/* Where in the picture a box of vertices may lie. This only rejects, so single precision will do.
 */
#ifndef DC_REF_BOUNDS_BOX_H
#define DC_REF_BOUNDS_BOX_H

#include "ref/bounds/transform.h"

/* A transformer's matrices, as columns. The errors' first two rows are its error rows. */
typedef struct dc_boxer {
    const dc_transformer *transformer;
    dc_vec4 before[4], before_errors[4];
    dc_vec4 after[4], after_magnitudes[4];
    float margin; /* in pixels */

    /* For the instance that is placed: */
    dc_vec4 whole[4], errors[4];
    float total_weight; /* of its morph targets */
} dc_boxer;

/* For a boxed part. The transformer must stay on that part. */
void dc_boxer_start(dc_boxer *boxer, const dc_transformer *transformer);
void dc_boxer_place(dc_boxer *boxer, uint32_t instance);

/* False if it covers no pixel's centre. */
bool dc_boxer_project(const dc_boxer *boxer, const dc_extent *extent, dc_screen_box *box);

/* Works out the bounded scene's `places`, unless it has. */
bool dc_bounded_place(dc_bounded_scene *bounded, dc_pool *pool, dc_error *error);

#endif
