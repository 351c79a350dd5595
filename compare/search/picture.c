/* Tries each fault of the picture as a whole. */
#include "compare/picture_faults.h"
#include "compare/search/search.h"

#include <string.h>

static void undo(dc_picture_undo how, const dc_image *image, const dc_image *undone) {
    for (uint32_t y = 0; y < image->height; y++) {
        for (uint32_t x = 0; x < image->width; x++) {
            const uint8_t *from = dc_image_at(image, how.mirrored ? image->width - 1 - x : x,
                                              how.flipped ? image->height - 1 - y : y);
            const uint8_t color[4] = {from[how.swapped ? 2 : 0], from[1], from[how.swapped ? 0 : 2],
                                      from[3]};
            memcpy(dc_image_at(undone, x, y), color, sizeof color);
        }
    }
}

static dc_finding *add_finding(const dc_scene *scene, const char *id, dc_findings *list,
                               dc_error *error) {
    dc_finding *finding =
        dc_findings_add(list, id, scene, (dc_place){DC_ALL, DC_ALL, DC_ALL}, error);
    if (finding) {
        finding->subject = (dc_place_name){"the image"};
    }
    return finding;
}

bool dc_search_picture_faults(dc_fitter *fitter, dc_diagnosis *diagnosis) {
    const dc_failure *failure = fitter->failure;
    dc_image undone;
    bool ok =
        dc_image_create(&undone, failure->image->width, failure->image->height, failure->error);
    bool fitted = false;
    for (dc_picture_cause cause = DC_PICTURE_ALPHA_ONLY; ok && !fitted && cause <= DC_PICTURE_SRGB;
         cause++) {
        const dc_picture_fault *fault = &dc_picture_faults[cause];
        dc_verdict_options options = failure->options;
        options.precision.no_alpha |= fault->undo.without_alpha;
        options.precision.srgb |= fault->undo.srgb;
        undo(fault->undo, failure->image, &undone);
        dc_finding *finding = NULL;
        ok = dc_fit_image(fitter, &undone, &options, &fitted) &&
             (!fitted || (finding = add_finding(failure->scene, fault->id, &diagnosis->mistakes,
                                                failure->error)));
        if (finding) {
            dc_finding_say(finding, "%s", fault->predicate);
            dc_finding_fix(finding, "%s", fault->fix);
        }
    }
    dc_image_free(&undone);
    return ok;
}

bool dc_name_background(const dc_failure *failure, const dc_backdrop *backdrop, dc_findings *list) {
    dc_finding *finding = add_finding(failure->scene, "background-differs", list, failure->error);
    if (finding) {
        const float *is = backdrop->color;
        const float *meant = failure->scene->background;
        dc_finding_say(finding,
                       "has the background [%.3g, %.3g, %.3g, %.3g], and the scene's is "
                       "[%.3g, %.3g, %.3g, %.3g]",
                       is[0], is[1], is[2], is[3], meant[0], meant[1], meant[2], meant[3]);
        dc_finding_fix(finding,
                       "clear to the scene's colour, or give the scene \"background\": "
                       "[%.4g, %.4g, %.4g, %.4g]",
                       is[0], is[1], is[2], is[3]);
    }
    return finding != NULL;
}

bool dc_name_hidden_background(const dc_failure *failure, dc_findings *list) {
    dc_finding *finding = add_finding(failure->scene, "background-hidden", list, failure->error);
    if (finding) {
        dc_finding_say(finding, "shows the scene's background nowhere: it was cleared to something "
                                "else, or something is drawn over all of it");
        dc_finding_fix(finding, "clear to the scene's \"background\" and draw no sky; if that is "
                                "so already, `drawcheck run` sees the calls themselves");
    }
    return finding != NULL;
}

bool dc_name_multisampling(const dc_failure *failure, dc_findings *list) {
    dc_finding *finding = add_finding(failure->scene, "multisampled", list, failure->error);
    if (finding) {
        dc_finding_say(finding,
                       "mixes the colours on both sides of its edges, as multisampling does");
        dc_finding_fix(finding, "pass --samples with the framebuffer's GL_SAMPLES, such as "
                                "--samples 4, or draw with one sample a pixel");
    }
    return finding != NULL;
}

bool dc_diagnose_size(const dc_scene *scene, const dc_image *image, dc_diagnosis *diagnosis,
                      dc_error *error) {
    *diagnosis = (dc_diagnosis){0};
    dc_finding *finding =
        add_finding(scene, dc_picture_faults[DC_PICTURE_SIZE].id, &diagnosis->mistakes, error);
    if (!finding) {
        return false;
    }
    dc_finding_say(finding, "has the wrong size: it is %ux%u, and the scene is %ux%u", image->width,
                   image->height, scene->width, scene->height);
    dc_finding_fix(finding,
                   "draw at %ux%u; if the image's size is meant, as on a high-density display, "
                   "pass --size %ux%u",
                   scene->width, scene->height, image->width, image->height);
    return true;
}
