/* Signs that the image's framebuffer was not the one that the verdict took it for. Each makes wrong
 * pixels everywhere, among which no mistake could be found. */
#ifndef DC_COMPARE_SEARCH_FRAMEBUFFER_H
#define DC_COMPARE_SEARCH_FRAMEBUFFER_H

#include "compare/evidence/failure.h"

/* What the image has where the reference has the background. */
typedef struct dc_backdrop {
    bool hidden;  /* the scene's background is all but nowhere */
    bool uniform; /* and most of these pixels have one other colour: */
    uint8_t stored[4];
    float color[4]; /* as a scene gives it */
} dc_backdrop;

dc_backdrop dc_find_backdrop(const dc_failure *failure);

/* Whether many of the edges between surfaces have wrong pixels that mix both sides' colours. */
bool dc_has_mixed_edges(const dc_failure *failure);

#endif
