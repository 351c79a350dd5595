#include "compare/diagnosis.h"

#include "compare/blame/faults.h"
#include "compare/search/search.h"

#include <stdlib.h>

static bool examine_draws(dc_fitter *fitter, dc_diagnosis *diagnosis) {
    dc_evidence evidence;
    const bool ok =
        dc_evidence_gather(fitter->failure, &evidence) &&
        dc_search_mistakes(fitter, &evidence, diagnosis) &&
        (diagnosis->mistakes.count || dc_blame_by_evidence(fitter->failure, &evidence, diagnosis));
    dc_evidence_free(&evidence);
    return ok;
}

bool dc_diagnose(dc_renderer *renderer, dc_judge *judge, const dc_scene *scene,
                 const dc_image *image, const dc_verdict_options *options,
                 const dc_verdict *verdict, dc_diagnosis *diagnosis, dc_error *error) {
    assert(verdict->wrong && verdict->ids && verdict->reference);
    *diagnosis = (dc_diagnosis){0};
    if (verdict->pass) {
        return true;
    }
    dc_failure failure = {.renderer = renderer,
                          .judge = judge,
                          .scene = scene,
                          .image = image,
                          .options = *options,
                          .verdict = verdict,
                          .error = error};
    if (!dc_failure_open(&failure)) {
        return false;
    }
    dc_fitter fitter;
    dc_fitter_open(&fitter, &failure);
    const bool ok = dc_search_picture_faults(&fitter, diagnosis) &&
                    (diagnosis->mistakes.count || examine_draws(&fitter, diagnosis));
    dc_fitter_close(&fitter);
    free(failure.first_parts);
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
