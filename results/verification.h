/* The verdict on one image, with its diagnosis, in the form that a report takes. */
#ifndef DC_RESULTS_VERIFICATION_H
#define DC_RESULTS_VERIFICATION_H

#include "compare/verdict.h"
#include "results/runner/runner.h"

typedef struct dc_judgement {
    dc_renderer *renderer;
    dc_judge *judge; /* which borrows that renderer */
    const dc_scene *scene;
    const dc_image *image; /* of any size */
    dc_verdict_options options;
    bool survey;  /* say how much was really checked */
    bool explain; /* give a failure its diagnosis and pictures */
    /* If not NULL, gets the mask of wrong pixels, which is the judge's: NULL for a wrong size. */
    const uint8_t **wrong;
} dc_judgement;

/* Sets the status, and `details` as `verify --json` has them. The caller frees the outcome, even
 * on failure. */
bool dc_hear(const dc_judgement *judgement, dc_case_outcome *outcome, dc_error *error);

/* dc_hear in two steps, of which the first does not look at the image. It gives the survey's
 * figures, or NULL, for json_decref. */
bool dc_prepare_judgement(const dc_judgement *judgement, json_t **figures, dc_error *error);
bool dc_hear_prepared(const dc_judgement *judgement, json_t *figures, dc_case_outcome *outcome,
                      dc_error *error);

#endif
