/* The mistakes that reproduce the image. */
#ifndef DC_COMPARE_SEARCH_SEARCH_H
#define DC_COMPARE_SEARCH_SEARCH_H

#include "compare/evidence/evidence.h"
#include "compare/search/fit.h"
#include "compare/search/framebuffer.h"

/* Faults of the picture as a whole, such as swapped channels. They blame no instance. */
bool dc_search_picture_faults(dc_fitter *fitter, dc_diagnosis *diagnosis);

/* Each adds a finding about the image. */
bool dc_name_background(const dc_failure *failure, const dc_backdrop *backdrop, dc_findings *list);
bool dc_name_hidden_background(const dc_failure *failure, dc_findings *list);
bool dc_name_multisampling(const dc_failure *failure, dc_findings *list);

/* Lists the likeliest kinds that fit, and blames the instances that the first one changes. */
bool dc_search_mistakes(dc_fitter *fitter, dc_evidence *evidence, dc_diagnosis *diagnosis);

#endif
