/* Whether a scene reproduces the image. Cheap tests come first, and each can only refute. */
#ifndef DC_COMPARE_DIAGNOSIS_PROOF_H
#define DC_COMPARE_DIAGNOSIS_PROOF_H

#include "compare/diagnosis/inquiry.h"

#define DC_PROOF_PIXELS 192U

typedef struct dc_pixel_list {
    dc_pixel items[DC_PROOF_PIXELS];
    size_t count;
} dc_pixel_list;

typedef struct dc_prover {
    const dc_inquiry *inquiry;
    dc_judge *judge;          /* its own, so that the first verdict holds */
    dc_pixel_list background; /* pixels where the image shows it */
    dc_pixel_list few, many;  /* wrong pixels first, and then right ones */
    dc_verdict verdict;       /* on the last scene that was judged in full */
} dc_prover;

/* Close it even on failure. */
bool dc_prover_open(dc_prover *prover, const dc_inquiry *inquiry);
void dc_prover_close(dc_prover *prover);

/* `image` is the inquiry's, or a changed copy. */
bool dc_prove_image(dc_prover *prover, const dc_image *image, const dc_verdict_options *options,
                    bool *proved);

/* With `excuse`, pixels of primitives that fetch out of range may show anything. The scene's
 * instance counts are changed and put back. */
bool dc_prove_scene(dc_prover *prover, dc_scene *scene, bool excuse, bool *proved);

#endif
