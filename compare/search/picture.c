/* Faults that befall a right picture after it is drawn. */
#include "base/memory.h"
#include "compare/search/search.h"

#include <string.h>

#define CHANNEL_FIX "read the pixels as GL_RGBA, or swap the channels before saving"
#define ROW_FIX "glReadPixels gives the bottom row first, and a PNG starts with the top row"

typedef struct picture_fault {
    const char *id, *predicate, *fix;
    bool flipped, swapped; /* how to undo it */
    dc_precision excuse;   /* or what to allow for */
} picture_fault;

static const picture_fault faults[] = {
    {"alpha-only", "has the right colours, and differs only in alpha",
     "clear to the scene's alpha and write it from the shader; for a screenshot whose alpha means "
     "nothing, pass --ignore-alpha",
     .excuse.no_alpha = true},
    {"red-blue-swapped", "has red and blue swapped: BGRA pixels were saved as RGBA", CHANNEL_FIX,
     .swapped = true},
    {"image-flipped", "is upside down", ROW_FIX ": reverse the rows before saving",
     .flipped = true},
    {"flipped-and-swapped", "is upside down, and has red and blue swapped",
     CHANNEL_FIX "; " ROW_FIX, .flipped = true, .swapped = true},
    {"srgb-encoded", "is right if its colours are taken as sRGB-encoded",
     "disable GL_FRAMEBUFFER_SRGB, or pass --srgb if that is meant", .excuse.srgb = true},
};

static void undo(const picture_fault *fault, const dc_image *image, dc_image *undone) {
    memcpy(undone->pixels, image->pixels, 4 * dc_image_area(image));
    if (fault->flipped) {
        dc_image_flip(undone);
    }
    for (size_t at = 0; fault->swapped && at < 4 * dc_image_area(image); at += 4) {
        const uint8_t red = undone->pixels[at];
        undone->pixels[at] = undone->pixels[at + 2];
        undone->pixels[at + 2] = red;
    }
}

static bool add_finding(const dc_scene *scene, const char *id, dc_diagnosis *diagnosis,
                        dc_finding **finding, dc_error *error) {
    *finding =
        dc_findings_add(&diagnosis->mistakes, id, scene, (dc_place){DC_ALL, DC_ALL, DC_ALL}, error);
    if (*finding) {
        (*finding)->subject = (dc_place_name){"the image"};
    }
    return *finding != NULL;
}

bool dc_search_picture_faults(dc_fitter *fitter, dc_diagnosis *diagnosis) {
    const dc_failure *failure = fitter->failure;
    dc_image undone;
    bool ok =
        dc_image_create(&undone, failure->image->width, failure->image->height, failure->error);
    bool fitted = false;
    for (size_t i = 0; ok && !fitted && i < DC_COUNT(faults); i++) {
        dc_verdict_options options = failure->options;
        options.precision.no_alpha |= faults[i].excuse.no_alpha;
        options.precision.srgb |= faults[i].excuse.srgb;
        undo(&faults[i], failure->image, &undone);
        dc_finding *finding;
        ok = dc_fit_image(fitter, &undone, &options, &fitted) &&
             (!fitted ||
              add_finding(failure->scene, faults[i].id, diagnosis, &finding, failure->error));
        if (ok && fitted) {
            dc_finding_say(finding, "%s", faults[i].predicate);
            dc_finding_fix(finding, "%s", faults[i].fix);
        }
    }
    dc_image_free(&undone);
    return ok;
}

bool dc_diagnose_size(const dc_scene *scene, const dc_image *image, dc_diagnosis *diagnosis,
                      dc_error *error) {
    *diagnosis = (dc_diagnosis){0};
    dc_finding *finding;
    if (!add_finding(scene, "size-mismatch", diagnosis, &finding, error)) {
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
