#include "cli/compare/by_scene.h"

#include "base/memory.h"
#include "results/verification.h"
#include "scene/validate.h"

#include <stdlib.h>
#include <string.h>

/* The reference's own pixels always pass. */
static bool cover_ignored(const dc_judgement *judgement, const dc_diff_options *rules,
                          dc_image *image, dc_error *error) {
    if (!rules->ignored_count || image->width != judgement->scene->width ||
        image->height != judgement->scene->height) {
        return true;
    }
    dc_image reference = {0};
    const bool ok = dc_render(judgement->renderer, judgement->scene, &reference, NULL, error);
    for (uint32_t y = 0; ok && y < image->height; y++) {
        for (uint32_t x = 0; x < image->width; x++) {
            if (dc_diff_ignores(rules, x, y)) {
                memcpy(dc_image_at(image, x, y), dc_image_at(&reference, x, y), 4);
            }
        }
    }
    dc_image_free(&reference);
    return ok;
}

/* The pair takes the details of the actual image, or of whichever image fails. */
static bool judge_file(dc_judgement judgement, const dc_diff_options *rules, dc_png_file *file,
                       dc_pair *pair, dc_error *error) {
    const uint8_t *wrong = NULL;
    judgement.image = &file->image;
    judgement.wrong = &wrong;
    judgement.survey = !pair->details;
    dc_case_outcome outcome = {0};
    bool ok = cover_ignored(&judgement, rules, &file->image, error) &&
              dc_hear(&judgement, &outcome, error);
    if (ok && !pair->details) {
        pair->details = json_incref(outcome.details);
    }
    if (ok && outcome.status != DC_STATUS_PASS) {
        pair->pictures = json_incref(outcome.pictures);
        pair->message = dc_format(
            error, "%s%s", file == &pair->golden ? "the golden does not show the scene: " : "",
            outcome.message);
        const dc_image *golden = &pair->golden.image;
        const bool fits =
            golden->width == file->image.width && golden->height == file->image.height;
        pair->diff.cause = fits ? DC_DIFF_UNEXPLAINED : DC_DIFF_SIZE;
        pair->diff.mask = wrong ? dc_duplicate(wrong, dc_image_area(&file->image), 1, error) : NULL;
        ok = (pair->message && (!wrong || pair->diff.mask) &&
              json_object_update(pair->details, outcome.details) == 0 &&
              json_object_set_new(pair->details, "message", dc_json_printable(pair->message)) ==
                  0) ||
             dc_fail_memory(error);
    }
    dc_case_outcome_free(&outcome);
    return ok;
}

bool dc_pair_judge(dc_pair *pair, const char *scene_path, const dc_load_options *load,
                   dc_verdict_options options, const dc_diff_options *rules, dc_error *error) {
    options.precision.no_alpha |= rules->ignore_alpha;
    dc_scene *scene = dc_scene_load(scene_path, load, error);
    dc_judgement judgement = {.scene = scene, .options = options, .explain = true};
    const bool ok = scene &&
                    (dc_scene_check_ranges(scene, error) || dc_fail_in(error, "%s", scene_path)) &&
                    (judgement.renderer = dc_renderer_create(NULL, error)) &&
                    (judgement.judge = dc_judge_create(judgement.renderer, error)) &&
                    judge_file(judgement, rules, pair->same_bytes ? &pair->golden : &pair->actual,
                               pair, error) &&
                    (pair->message || pair->same_bytes ||
                     judge_file(judgement, rules, &pair->golden, pair, error)) &&
                    (json_object_set(pair->details, "different_pixels",
                                     json_object_get(pair->details, "wrong_pixels")) == 0 ||
                     dc_fail_memory(error));
    dc_judge_destroy(judgement.judge);
    dc_renderer_destroy(judgement.renderer);
    dc_scene_free(scene);
    return ok;
}
