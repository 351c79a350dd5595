#include "compare/verify_exactly.h"

#include "base/memory.h"
#include "base/table.h"
#include "compare/diff.h"
#include "scene/omissions.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* An instance that no pixel shows could be missing from the image. */
static bool survey_instances(const dc_scene *scene, const dc_pixel_id *ids, dc_survey *survey,
                             dc_error *error) {
    dc_table shown = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < (size_t)scene->width * scene->height; i++) {
        if (ids[i].part != DC_NO_PART && (i == 0 || !dc_same_instance(ids[i], ids[i - 1]))) {
            const uint32_t key[] = {ids[i].part, ids[i].instance};
            ok = dc_table_add(&shown, key, sizeof key, &(uint32_t){0}, error);
        }
    }
    *survey = (dc_survey){.decided = 1};
    for (const dc_draw *draw = scene->draws; draw < scene->draws + scene->draw_count; draw++) {
        for (uint32_t p = 0; p < draw->part_count; p++) {
            survey->instances += draw->parts[p].instance_count;
        }
    }
    survey->unverifiable = survey->instances - shown.count;
    dc_table_free(&shown);
    return ok;
}

static bool check_equal(const dc_verifier *verifier, const dc_image *reference,
                        const dc_image *image, dc_error *error) {
    const size_t channels = verifier->options.precision.no_alpha ? 3 : 4;
    uint64_t different = 0;
    for (size_t i = 0; i < dc_image_area(image); i++) {
        different += memcmp(image->pixels + 4 * i, reference->pixels + 4 * i, channels) != 0;
    }
    if (different) {
        return dc_fail(error,
                       "cannot judge the image: %" PRIu64
                       " pixel%s from the reference's, and " DC_NO_BOUNDS
                       "; `drawcheck compare` with the reference's image shows where",
                       different, different == 1 ? " differs" : "s differ");
    }
    return verifier->scene->blank || !dc_image_is_blank(reference) ||
           dc_fail(error, "the scene shows nothing, so nothing was verified; if that is meant, add "
                          "\"blank\": true to the scene");
}

bool dc_verify_exactly(dc_verifier *verifier, const dc_image *image, dc_verdict *verdict,
                       dc_error *error) {
    const dc_scene *scene = verifier->scene;
    if (dc_describe_omissions(scene, error)) {
        return dc_fail_in(error, "cannot judge the image");
    }
    dc_image reference = {0};
    dc_pixel_id *ids = dc_allocate(dc_image_area(image), sizeof *ids, error);
    const bool ok = ids && dc_render(verifier->renderer, scene, &reference, ids, error) &&
                    check_equal(verifier, &reference, image, error) &&
                    survey_instances(scene, ids, &verifier->survey, error);
    *verdict = (dc_verdict){.pass = ok};
    dc_image_free(&reference);
    free(ids);
    return ok;
}
