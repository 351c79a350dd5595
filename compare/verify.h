/* One verification, as every command and the C API make it: survey, verdict and diagnosis. */
#ifndef DC_COMPARE_VERIFY_H
#define DC_COMPARE_VERIFY_H

#include "compare/diagnosis.h"

/* Starts as zeros. One thread at a time may use it. */
typedef struct dc_verifier {
    dc_renderer *renderer;
    dc_judge *judge;
    const dc_scene *scene;
    dc_verdict_options options;
    bool prepared; /* the judge has drawn the scene, and `survey` is filled */
    dc_survey survey;
} dc_verifier;

/* `options` may be NULL. It needs closing either way. */
bool dc_verifier_open(dc_verifier *verifier, const dc_renderer_options *options, dc_error *error);
void dc_verifier_close(dc_verifier *verifier);

/* The scene has passed dc_scene_check_ranges. Any number of images may follow. */
void dc_verifier_set(dc_verifier *verifier, const dc_scene *scene, dc_verdict_options options);

/* The work that needs no image, for a caller that can do it while the image is decoded. */
bool dc_verifier_prepare(dc_verifier *verifier, dc_error *error);

typedef struct dc_verified {
    dc_verdict verdict;      /* its pointers hold until the verifier's next image */
    const dc_survey *survey; /* NULL, like those, for an image of the wrong size */
    bool diagnosed;
    dc_diagnosis diagnosis;
} dc_verified;

/* Fails where neither a pass nor a failure would be true: nothing could be verified, the image
 * lacks what the reference plainly shows, or it needs a smaller depth buffer than was given.
 * The caller frees the diagnosis, even on failure. */
bool dc_verify(dc_verifier *verifier, const dc_image *image, bool diagnose, dc_verified *verified,
               dc_error *error);

#endif
