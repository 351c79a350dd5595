#include "suite/judgement.h"

#include "base/text.h"
#include "compare/diagnosis.h"
#include "suite/report/pictures.h"

#include <inttypes.h>
#include <stdlib.h>

static bool add_survey(const dc_hearing *hearing, json_t *details, dc_error *error) {
    dc_survey survey;
    if (!dc_judge_survey(hearing->judge, hearing->scene, &hearing->options, &survey, error)) {
        return false;
    }
    json_t *first = json_array();
    for (size_t i = 0; first && i < survey.listed; i++) {
        const dc_instance_id id = survey.first_unverifiable[i];
        if (json_array_append_new(first, json_pack("{si si si}", "draw", (int)id.draw, "part",
                                                   (int)id.part, "instance", (int)id.instance))) {
            json_decref(first);
            first = NULL;
        }
    }
    json_t *figures =
        json_pack("{sf sI sb so}", "decided", survey.decided, "unverifiable_instances",
                  (json_int_t)survey.unverifiable, "unverifiable_estimated", survey.estimated,
                  "first_unverifiable", first);
    return json_object_update_new(details, figures) == 0 || dc_fail_memory(error);
}

static bool explain(const dc_hearing *hearing, const dc_verdict *verdict, dc_text *message,
                    dc_case_outcome *outcome, dc_error *error) {
    dc_diagnosis diagnosis = {0};
    bool ok = verdict->wrong
                  ? dc_diagnose(hearing->renderer, hearing->judge, hearing->scene, hearing->image,
                                &hearing->options, verdict, &diagnosis, error)
                  : dc_diagnose_size(hearing->scene, hearing->image, &diagnosis, error);
    char *text = ok ? dc_diagnosis_text(&diagnosis, hearing->scene, error) : NULL;
    ok = text && dc_diagnosis_json(&diagnosis, outcome->details, error);
    dc_text_print(message, "\n%s", ok ? text : "");
    free(text);
    dc_diagnosis_free(&diagnosis);
    const dc_pictures pictures = {.actual = hearing->image,
                                  .wrong = verdict->wrong,
                                  .scene = hearing->scene,
                                  .renderer = hearing->renderer};
    return ok && (outcome->pictures = dc_pictures_pack(&pictures, error));
}

bool dc_hear(const dc_hearing *hearing, dc_case_outcome *outcome, dc_error *error) {
    const dc_scene *scene = hearing->scene;
    const dc_image *image = hearing->image;
    const bool fits = image->width == scene->width && image->height == scene->height;
    dc_verdict verdict = {.wrong_pixels = dc_image_area(image)};
    if (fits && !dc_judge_image(hearing->judge, scene, image, &hearing->options, &verdict, error)) {
        return false;
    }
    if (hearing->wrong) {
        *hearing->wrong = verdict.wrong;
    }
    outcome->status = verdict.pass ? DC_STATUS_PASS : DC_STATUS_FAIL;
    outcome->details = json_pack("{sb sI}", "pass", verdict.pass, "wrong_pixels",
                                 (json_int_t)verdict.wrong_pixels);
    if (!outcome->details) {
        return dc_fail_memory(error);
    }
    if (fits && hearing->survey && !add_survey(hearing, outcome->details, error)) {
        return false;
    }
    if (verdict.pass) {
        return !hearing->explain || dc_diagnosis_json(&(dc_diagnosis){0}, outcome->details, error);
    }
    dc_text message = {0};
    dc_text_print(&message, "%s%" PRIu64 " pixel%s that no conforming driver could have drawn",
                  verdict.estimated ? "about " : "", verdict.wrong_pixels,
                  dc_plural(verdict.wrong_pixels));
    const bool ok = !hearing->explain || explain(hearing, &verdict, &message, outcome, error);
    outcome->message = dc_text_take(&message, error);
    return ok && outcome->message;
}
