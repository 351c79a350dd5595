/* Skipping hidden triangles. Nothing here changes a pixel: it only saves work. */
#ifndef DC_REF_KERNEL_OCCLUSION_H
#define DC_REF_KERNEL_OCCLUSION_H

#include "base/memory.h"
#include "ref/kernel/setup.h"

#include <math.h>

/* Queues the places of `count` of the segment's entries from `first` on, roughly from near to far.
 */
#define queue_near_first KERNEL(queue_near_first)
void queue_near_first(tile *work, uint32_t first, uint32_t count);

#define survey_depths KERNEL(survey_depths)
void survey_depths(tile *work);

INLINE void forget_survey(tile *work) {
    work->farthest = INFINITY;
    for (size_t zone = 0; zone < DC_COUNT(work->zone_farthest); zone++) {
        work->zone_farthest[zone] = INFINITY;
    }
}

/* While depths only fall, an old survey is still a bound. A new one costs about as much as drawing
 * a quarter of the tile. */
INLINE void refresh_survey(tile *work) {
    if (work->blocks_since_survey >= TILE_BLOCKS) {
        survey_depths(work);
    }
}

/* The lanes whose triangles are behind everything in their part of the tile. */
INLINE uint32_t hidden_lanes(const tile *work, const setups *lanes) {
    const vint columns[2] = {lanes->columns[0] >> ZONE_BITS, lanes->columns[1] >> ZONE_BITS};
    const vint rows[2] = {lanes->rows[0] >> ZONE_BITS, lanes->rows[1] >> ZONE_BITS};
    vfloat farthest = splat(-1);
    for (int corner = 0; corner < 4; corner++) {
        farthest = maximum(farthest, (vfloat)lookup16(work->zone_farthest,
                                                      rows[corner / 2] * 4 + columns[corner % 2]));
    }
    const vmask corners_suffice =
        less_int(max_int(columns[1] - columns[0], rows[1] - rows[0]), splat_int(2));
    return lane_bits(
        less(choose(corners_suffice, farthest, splat(work->farthest)), lanes->nearest_here));
}

#endif
