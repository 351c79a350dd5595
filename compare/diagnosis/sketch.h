/* Quick looks at a mistaken scene, which refute most mistakes for far less than a verdict costs. */
#ifndef DC_COMPARE_DIAGNOSIS_SKETCH_H
#define DC_COMPARE_DIAGNOSIS_SKETCH_H

#include "compare/diagnosis/inquiry.h"
#include "scene/mistakes/mistake.h"

/* Draws a thumbnail, and small windows around these pixels. Clears *stands if the image
 * plainly shows something else. */
bool dc_sketch(const dc_inquiry *inquiry, const dc_mistaken *mistaken, const dc_pixel *centres,
               size_t count, bool *stands);

#endif
