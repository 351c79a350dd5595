/* A verification, in the form that a report takes. */
#ifndef DC_RESULTS_VERIFICATION_H
#define DC_RESULTS_VERIFICATION_H

#include "compare/verify.h"
#include "results/runner/runner.h"

/* Sets the status, the message, `details` as `verify --json` has them, and with a diagnosis the
 * pictures. The caller frees the outcome, even on failure. */
bool dc_outcome_of_verified(const dc_verifier *verifier, const dc_image *image,
                            const dc_verified *verified, dc_case_outcome *outcome, dc_error *error);

#endif
