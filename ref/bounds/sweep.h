/* One pass over a scene, which finds the hits at some pixels. Memory follows the pixels and the
 * number of instances. */
#ifndef DC_REF_BOUNDS_SWEEP_H
#define DC_REF_BOUNDS_SWEEP_H

#include "ref/bounds/gather.h"

/* `index` is the pixel's place in the sweep's list. Returning false asks the sweep to stop. */
typedef bool dc_stack_visitor(void *context, size_t index, dc_stack *stack);

typedef struct dc_sweep {
    const dc_pixel *pixels;
    size_t pixel_count;
    dc_keep keep;
    const dc_pixel_id *see_through; /* as for dc_gatherer_create */
    bool draw_order;                /* even for hits whose order does not matter */
    bool in_turn;  /* one visit at a time, in an order that the threads do not change */
    bool may_stop; /* start with a few pixels, since they may be enough */
    dc_stack_visitor *visit;
    void *context;
} dc_sweep;

bool dc_sweep_run(dc_bounded_scene *bounded, dc_pool *pool, const dc_sweep *sweep, dc_error *error);

#endif
