/* Whether a scene reproduces the image. Cheap tests come first, and each can only refute. */
#ifndef DC_COMPARE_SEARCH_FIT_H
#define DC_COMPARE_SEARCH_FIT_H

#include "compare/evidence/failure.h"
#include "scene/mistakes/mistake.h"

#define DC_LANDMARKS 5

typedef struct dc_prover {
    const dc_inquiry *inquiry;
    /* Where the image has something wrong, something right, and nothing where it should. */
    dc_pixel landmarks[DC_LANDMARKS];
    size_t landmark_count;

    /* The picture of the last scene that was proved. */
    dc_image picture;
    dc_pixel_id *ids;
    uint64_t far_off; /* its pixels that are more than a shade from the image, though admissible */

    dc_pixel *differing;
    size_t differing_capacity;
} dc_prover;

void dc_prover_open(dc_prover *prover, const dc_inquiry *inquiry);
void dc_prover_close(dc_prover *prover);

/* Whether the right scene gives `image`, a changed copy of the inquiry's. */
bool dc_prove_image(dc_prover *prover, const dc_image *image, const dc_verdict_options *options,
                    bool *proved);

/* With `excuse`, pixels of primitives that fetch out of range may show anything. */
bool dc_prove_scene(dc_prover *prover, const dc_mistaken *mistaken, bool excuse, bool *proved);

#endif
