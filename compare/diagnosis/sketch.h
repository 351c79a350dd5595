/* Quick looks at a mistaken scene, which refute most mistakes for far less than a verdict costs. */
#ifndef DC_COMPARE_DIAGNOSIS_SKETCH_H
#define DC_COMPARE_DIAGNOSIS_SKETCH_H

#include "compare/diagnosis/inquiry.h"

/* Draws a small window around a pixel, with all instances or with the first few of each part.
 * Clears *stands if the image plainly shows something else there. */
bool dc_sketch(const dc_inquiry *inquiry, const dc_scene *scene, dc_pixel centre, bool first_few,
               bool *stands);

#endif
