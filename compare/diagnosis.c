#include "compare/diagnosis.h"

#include "compare/blame/faults.h"
#include "compare/search/search.h"

#include <stdlib.h>

static bool examine_draws(dc_prover *prover, dc_diagnosis *diagnosis) {
    dc_evidence evidence;
    const bool ok =
        dc_evidence_gather(prover->inquiry, &evidence) &&
        dc_search_mistakes(prover, &evidence, diagnosis) &&
        (diagnosis->mistakes.count || dc_blame_by_evidence(prover->inquiry, &evidence, diagnosis));
    dc_evidence_free(&evidence);
    return ok;
}

static bool examine(const dc_inquiry *inquiry, dc_diagnosis *diagnosis) {
    dc_prover prover;
    dc_prover_open(&prover, inquiry);
    const bool ok = dc_search_picture_faults(&prover, diagnosis) &&
                    (diagnosis->mistakes.count || examine_draws(&prover, diagnosis));
    dc_prover_close(&prover);
    return ok;
}

bool dc_diagnose(dc_renderer *renderer, dc_judge *judge, const dc_scene *scene,
                 const dc_image *image, const dc_verdict_options *options,
                 const dc_verdict *verdict, dc_diagnosis *diagnosis, dc_error *error) {
    *diagnosis = (dc_diagnosis){0};
    if (verdict->pass) {
        return true;
    }
    dc_inquiry inquiry = {.renderer = renderer,
                          .judge = judge,
                          .scene = scene,
                          .image = image,
                          .options = *options,
                          .verdict = verdict,
                          .error = error};
    const bool ok = dc_inquiry_open(&inquiry) && examine(&inquiry, diagnosis);
    dc_inquiry_close(&inquiry);
    if (!ok) {
        dc_diagnosis_free(diagnosis);
    }
    return ok;
}

void dc_diagnosis_free(dc_diagnosis *diagnosis) {
    free(diagnosis->culprits);
    dc_findings_free(&diagnosis->mistakes);
    *diagnosis = (dc_diagnosis){0};
}
