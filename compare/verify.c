#include "compare/verify.h"

#include "compare/diff.h"

bool dc_verifier_open(dc_verifier *verifier, const dc_renderer_options *options, dc_error *error) {
    return (verifier->renderer = dc_renderer_create(options, error)) &&
           (verifier->judge = dc_judge_create(verifier->renderer, error));
}

void dc_verifier_close(dc_verifier *verifier) {
    dc_judge_destroy(verifier->judge);
    dc_renderer_destroy(verifier->renderer);
}

void dc_verifier_set(dc_verifier *verifier, const dc_scene *scene, dc_verdict_options options) {
    verifier->scene = scene;
    verifier->options = options;
    verifier->prepared = false;
}

bool dc_verifier_prepare(dc_verifier *verifier, dc_error *error) {
    assert(verifier->judge && verifier->scene);
    verifier->prepared =
        verifier->prepared ||
        (dc_judge_prepare(verifier->judge, verifier->scene, &verifier->options, error) &&
         dc_judge_survey(verifier->judge, &verifier->survey, error));
    return verifier->prepared;
}

/* A background that matches a background is no check of anything. */
static bool check_something_shows(const dc_scene *scene, const dc_image *image,
                                  const dc_verified *verified, dc_error *error) {
    return scene->blank || verified->survey->unverifiable < verified->survey->instances ||
           !dc_image_is_blank(image) ||
           !dc_image_is_only(verified->verdict.reference, scene->background) ||
           dc_fail(error, "the image is blank and the scene shows nothing, so nothing was "
                          "verified; if that is meant, add \"blank\": true to the scene");
}

bool dc_verify(dc_verifier *verifier, const dc_image *image, bool diagnose, dc_verified *verified,
               dc_error *error) {
    const dc_scene *scene = verifier->scene;
    *verified = (dc_verified){.verdict.wrong_pixels = dc_image_area(image), .diagnosed = diagnose};
    if (image->width != scene->width || image->height != scene->height) {
        return !diagnose || dc_diagnose_size(scene, image, &verified->diagnosis, error);
    }
    verified->survey = &verifier->survey;
    if (!dc_verifier_prepare(verifier, error) ||
        !dc_judge_prepared(verifier->judge, image, &verified->verdict, error)) {
        return false;
    }
    if (verified->verdict.pass) {
        return check_something_shows(scene, image, verified, error);
    }
    return !diagnose ||
           dc_diagnose(verifier->renderer, verifier->judge, scene, image, &verifier->options,
                       &verified->verdict, &verified->diagnosis, error);
}
