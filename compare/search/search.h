/* The mistakes that reproduce the image. */
#ifndef DC_COMPARE_SEARCH_SEARCH_H
#define DC_COMPARE_SEARCH_SEARCH_H

#include "compare/evidence/evidence.h"
#include "compare/search/fit.h"

/* Faults of the picture as a whole, such as swapped channels. They blame no instance. */
bool dc_search_picture_faults(dc_fitter *fitter, dc_diagnosis *diagnosis);

/* Lists each kind that fits, once, and blames the instances that the likeliest one changes. */
bool dc_search_mistakes(dc_fitter *fitter, dc_evidence *evidence, dc_diagnosis *diagnosis);

#endif
