/* Where neighbours share their colours, only its shape tells which instance moved. */
#ifndef DC_COMPARE_BLAME_SHIFT_H
#define DC_COMPARE_BLAME_SHIFT_H

#include "compare/evidence/evidence.h"

/* Slides a small suspect's pixels over the image, a few pixels each way. Returns the most wrong
 * pixels that one such shift accounts for, less those that it gets wrong; 0 for a large suspect. */
uint32_t dc_best_shift(const dc_failure *failure, const dc_suspect *suspect);

#endif
