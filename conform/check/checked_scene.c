#include "conform/check/checked_scene.h"

#include "base/clock.h"
#include "compare/diff.h"
#include "scene/validate.h"

bool dc_subject_open(dc_subject *subject, dc_error *error) {
    subject->reference = (dc_image){0};
    subject->scene = dc_scene_load(subject->path, subject->options, error);
    if (!subject->scene) {
        return false;
    }
    if (!dc_scene_check_ranges(subject->scene, error)) {
        const dc_error cause = *error;
        return dc_fail(error, "%s: %s (`drawcheck lint` says more)", subject->path, cause.message);
    }
    const double start = dc_clock();
    const bool ok = dc_render(subject->renderer, subject->scene, &subject->reference, NULL, error);
    subject->seconds = dc_clock() - start;
    return ok || dc_fail_in(error, "%s", subject->path);
}

void dc_subject_close(dc_subject *subject) {
    dc_scene_free(subject->scene);
    subject->scene = NULL;
    dc_image_free(&subject->reference);
}

bool dc_subject_shows_something(const dc_subject *subject, dc_error *error) {
    const bool blank =
        !subject->scene->blank && dc_image_is_only(&subject->reference, subject->scene->background);
    return !blank || dc_fail(error,
                             "%s: the picture is blank, which would check nothing. Is the camera "
                             "aimed at the scene? If it is meant, add \"blank\": true",
                             subject->path);
}
