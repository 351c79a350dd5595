/* What a mistake that fits leaves to be seen. One that only hides things explains nothing. */
#ifndef DC_COMPARE_SEARCH_SHOWING_H
#define DC_COMPARE_SEARCH_SHOWING_H

#include "compare/search/fit.h"

/* The fitter has just drawn this scene. Sets `shows` for each part that the image has where that
 * picture does. Returns the greatest effect on a part at a wrong pixel, leaving out the pixels of
 * parts that are gone altogether. */
dc_effect dc_find_shown_effect(const dc_fitter *fitter, const dc_mistaken *mistaken, bool *shows);

/* Whether each draw with a changed part that has left its pixels still shows some part. */
bool dc_keeps_siblings(const dc_failure *failure, const dc_mistaken *mistaken, const bool *vacated,
                       const bool *shows);

#endif
