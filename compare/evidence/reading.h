/* What one pixel of the image says about the instances whose fragments lie there. */
#ifndef DC_COMPARE_EVIDENCE_READING_H
#define DC_COMPARE_EVIDENCE_READING_H

#include "compare/evidence/failure.h"

#define DC_READING_OTHERS 3

/* Of an id, only the part and the instance count. */
typedef struct dc_reading {
    /* The instance that the pixel cannot do without, or the one that it is a shade off from.
     * DC_NO_PART if the background would do. */
    dc_pixel_id owner;
    bool alone;       /* no other instance may show, nor the background */
    bool sure;        /* every driver draws the owner here, in front of what the image shows */
    bool dispensable; /* without the owner and the blockers, the pixel would look as it does */
    dc_pixel_id blockers[DC_READING_OTHERS]; /* hidden by the owner, and hiding what shows */
    dc_pixel_id rivals[DC_READING_OTHERS];   /* others that may show */
    uint32_t blocker_count, rival_count;
} dc_reading;

/* In levels. */
dc_range dc_fragment_levels(const dc_failure *failure, const dc_fragment *fragment);

/* `fragments` are all of the pixel's, the hidden ones too. */
dc_reading dc_read_pixel(const dc_failure *failure, size_t at, const dc_fragment *fragments,
                         size_t count, bool background_may_show);

#endif
