#include "results/verification.h"

#include "base/json.h"
#include "base/text.h"
#include "compare/diagnosis.h"
#include "results/report/pictures.h"

#include <inttypes.h>
#include <stdlib.h>

static json_t *describe_survey(const dc_judgement *judgement, dc_error *error) {
    dc_survey survey;
    if (!dc_judge_survey(judgement->judge, judgement->scene, &judgement->options, &survey, error)) {
        return NULL;
    }
    json_t *first = json_array();
    for (size_t i = 0; first && i < survey.listed; i++) {
        const dc_instance_id id = survey.first_unverifiable[i];
        first = dc_json_append(first, json_pack("{si si si}", "draw", (int)id.draw, "part",
                                                (int)id.part, "instance", (int)id.instance));
    }
    json_t *figures =
        json_pack("{sf sI sb so}", "decided", survey.decided, "unverifiable_instances",
                  (json_int_t)survey.unverifiable, "unverifiable_estimated", survey.estimated,
                  "first_unverifiable", first);
    if (!figures) {
        dc_error_set(error, "out of memory");
    }
    return figures;
}

bool dc_prepare_judgement(const dc_judgement *judgement, json_t **figures, dc_error *error) {
    *figures = NULL;
    if (!dc_judge_prepare(judgement->judge, judgement->scene, &judgement->options, error)) {
        return false;
    }
    return !judgement->survey || (*figures = describe_survey(judgement, error));
}

static bool explain(const dc_judgement *judgement, const dc_verdict *verdict, dc_text *message,
                    dc_case_outcome *outcome, dc_error *error) {
    dc_diagnosis diagnosis = {0};
    bool ok = verdict->wrong
                  ? dc_diagnose(judgement->renderer, judgement->judge, judgement->scene,
                                judgement->image, &judgement->options, verdict, &diagnosis, error)
                  : dc_diagnose_size(judgement->scene, judgement->image, &diagnosis, error);
    char *text = ok ? dc_diagnosis_text(&diagnosis, judgement->scene, error) : NULL;
    ok = text && dc_diagnosis_json(&diagnosis, outcome->details, error);
    dc_text_print(message, "\n%s", ok ? text : "");
    free(text);
    dc_diagnosis_free(&diagnosis);
    const dc_pictures pictures = {.actual = judgement->image,
                                  .wrong = verdict->wrong,
                                  .scene = judgement->scene,
                                  .renderer = judgement->renderer};
    return ok && (outcome->pictures = dc_pictures_pack(&pictures, error));
}

static bool fits(const dc_judgement *judgement) {
    return judgement->image->width == judgement->scene->width &&
           judgement->image->height == judgement->scene->height;
}

bool dc_hear_prepared(const dc_judgement *judgement, json_t *figures, dc_case_outcome *outcome,
                      dc_error *error) {
    dc_verdict verdict = {.wrong_pixels = dc_image_area(judgement->image)};
    if (fits(judgement) && !dc_judge_prepared(judgement->judge, judgement->image,
                                              &judgement->options, &verdict, error)) {
        return false;
    }
    if (judgement->wrong) {
        *judgement->wrong = verdict.wrong;
    }
    outcome->status = verdict.pass ? DC_STATUS_PASS : DC_STATUS_FAIL;
    outcome->details = json_pack("{sb sI}", "pass", verdict.pass, "wrong_pixels",
                                 (json_int_t)verdict.wrong_pixels);
    if (!outcome->details ||
        (fits(judgement) && figures && json_object_update(outcome->details, figures) != 0)) {
        return dc_fail_memory(error);
    }
    if (verdict.pass) {
        return !judgement->explain ||
               dc_diagnosis_json(&(dc_diagnosis){0}, outcome->details, error);
    }
    dc_text message = {0};
    dc_text_print(&message, "%s%" PRIu64 " pixel%s that no conforming driver could have drawn",
                  verdict.estimated ? "about " : "", verdict.wrong_pixels,
                  dc_plural(verdict.wrong_pixels));
    const bool ok = !judgement->explain || explain(judgement, &verdict, &message, outcome, error);
    outcome->message = dc_text_take(&message, error);
    return ok && outcome->message;
}

bool dc_hear(const dc_judgement *judgement, dc_case_outcome *outcome, dc_error *error) {
    json_t *figures = NULL;
    const bool ok = (!fits(judgement) || dc_prepare_judgement(judgement, &figures, error)) &&
                    dc_hear_prepared(judgement, figures, outcome, error);
    json_decref(figures);
    return ok;
}
