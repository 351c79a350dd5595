/* Collects the hits at a run of pixels, an instance at a time. One for each thread. */
#ifndef DC_REF_BOUNDS_GATHER_H
#define DC_REF_BOUNDS_GATHER_H

#include "ref/bounds/pixel_set.h"
#include "ref/bounds/resolve.h"

/* Which hits to keep. Each keeps all that the one before does. */
typedef enum dc_keep {
    /* Of those that may show, not the slivers that a driver's extrapolation may bring out from
     * behind a surface. A colour that these admit is admissible; one that they refuse may be too.
     */
    DC_KEEP_LIKELY,
    DC_KEEP_VISIBLE,
    DC_KEEP_HIDDEN,
    DC_KEEP_CULLED /* these are marked absent */
} dc_keep;

typedef enum dc_gathered {
    DC_GATHERED,
    DC_GATHER_FULL, /* start again with fewer pixels */
    DC_GATHER_FAILED
} dc_gathered;

typedef struct dc_gatherer dc_gatherer;

/* The bounded scene has its extents. `see_through` is NULL, or has for every pixel of the picture
 * an instance that is taken to hide nothing there. */
dc_gatherer *dc_gatherer_create(const dc_bounded_scene *bounded, dc_keep keep,
                                const dc_pixel_id *see_through, dc_error *error);
void dc_gatherer_destroy(dc_gatherer *gatherer);

bool dc_gatherer_start(dc_gatherer *gatherer, const dc_pixel_run *run, dc_error *error);

/* The instance is numbered through all parts, and `box` is its place. Those of the bounded scene's
 * unordered parts come first, in any order, and then the rest in draw order. */
dc_gathered dc_gatherer_add(dc_gatherer *gatherer, uint64_t number, dc_screen_box box,
                            dc_error *error);

/* The hits of one of the run's entries. They hold until the next call. */
bool dc_gatherer_stack(dc_gatherer *gatherer, uint32_t entry, dc_stack *stack, dc_error *error);

#endif
