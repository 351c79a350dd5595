/* The verdict on a scene with its own shaders, for which there are no bounds. */
#ifndef DC_COMPARE_VERIFY_EXACTLY_H
#define DC_COMPARE_VERIFY_EXACTLY_H

#include "compare/verify.h"

#define DC_NO_BOUNDS "drawcheck has no bounds on what a driver may make of a scene's own shaders"

/* Passes an image of the scene's size that equals the reference's, and fills in the verifier's
 * survey. Any other image is an error, since it may be right or wrong. */
bool dc_verify_exactly(dc_verifier *verifier, const dc_image *image, dc_verdict *verdict,
                       dc_error *error);

#endif
