/* Quick looks at a mistaken scene, which refute most mistakes for far less than a verdict costs. */
#ifndef DC_COMPARE_SEARCH_SKETCH_H
#define DC_COMPARE_SEARCH_SKETCH_H

#include "compare/evidence/failure.h"
#include "scene/mistakes/mistake.h"

#define DC_SKETCH_DOUBTS 3

typedef struct dc_sketched {
    bool fits;                         /* false if the image plainly shows something else */
    dc_pixel doubts[DC_SKETCH_DOUBTS]; /* where the sketches were farthest from the image */
    size_t doubt_count;
} dc_sketched;

/* Draws a thumbnail, and small windows around these pixels. */
bool dc_sketch(const dc_failure *failure, const dc_mistaken *mistaken, const dc_pixel *centres,
               size_t count, dc_sketched *result);

#endif
