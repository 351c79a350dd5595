/* The verdict and the diagnosis, as one result that the caller owns. */
#include "compare/verify.h"
#include "api/pixels.h"
#include "base/memory.h"

#include <stdlib.h>

/* What a dc_verification points to. */
typedef struct owner {
    dc_verification result; /* first, so that its address is the owner's */
    dc_diagnosis diagnosis;
    dc_faulty_instance *instances;
    dc_named_mistake *mistakes;
    dc_message *messages;
    char **fixes;
    char *text;
} owner;

static dc_verdict_options convert_options(const dc_verify_options *given,
                                          const dc_pixel_layout *layout) {
    const dc_verify_options options = given ? *given : (dc_verify_options){0};
    return (dc_verdict_options){.precision = {.subpixel_bits = options.subpixel_bits,
                                              .subtexel_bits = options.subtexel_bits,
                                              .depth_bits = options.depth_bits,
                                              .vertex_float_bits = options.vertex_bits,
                                              .fragment_float_bits = options.fragment_bits,
                                              .samples = options.samples,
                                              .srgb = options.srgb,
                                              .no_alpha = options.ignore_alpha || layout->rgb},
                                .coverage_only = options.coverage_only};
}

/* Fewer bits than any driver has would admit nearly any image. */
static bool check_precision(const dc_precision *precision, dc_error *error) {
    const struct {
        const char *name;
        uint32_t bits, least;
    } fields[] = {{"subpixel_bits", precision->subpixel_bits, 4},
                  {"depth_bits", precision->depth_bits, 16},
                  {"vertex_bits", precision->vertex_float_bits, 8},
                  {"fragment_bits", precision->fragment_float_bits, 8}};
    for (size_t i = 0; i < DC_COUNT(fields); i++) {
        if (fields[i].bits && fields[i].bits < fields[i].least) {
            return dc_fail(error, "%s is %u, and no driver has fewer than %u", fields[i].name,
                           fields[i].bits, fields[i].least);
        }
    }
    return true;
}

static bool verify_image(const dc_scene *scene, const dc_image *image, dc_verdict_options options,
                         owner *kept, dc_error *error) {
    dc_verifier verifier = {0};
    dc_verified verified = {0};
    dc_verifier_set(&verifier, scene, options);
    const bool ok = check_precision(&options.precision, error) &&
                    dc_scene_check_fit(scene, error) && dc_verifier_open(&verifier, NULL, error) &&
                    dc_verify(&verifier, image, true, &verified, error);
    kept->diagnosis = verified.diagnosis;
    kept->result = (dc_verification){.pass = verified.verdict.pass,
                                     .wrong_pixels = verified.verdict.wrong_pixels,
                                     .decided = verifier.survey.decided,
                                     .unverifiable_instances = verifier.survey.unverifiable};
    dc_verifier_close(&verifier);
    return ok;
}

static bool publish(owner *kept, const dc_scene *scene, dc_error *error) {
    const dc_diagnosis *diagnosis = &kept->diagnosis;
    dc_verification *result = &kept->result;
    result->instance_count = diagnosis->culprit_count;
    result->mistake_count = diagnosis->mistakes.count;
    result->instances = kept->instances =
        dc_allocate(result->instance_count, sizeof *kept->instances, error);
    result->mistakes = kept->mistakes =
        dc_allocate(result->mistake_count, sizeof *kept->mistakes, error);
    result->text = kept->text =
        result->pass ? dc_format(error, "%s", "") : dc_diagnosis_text(diagnosis, scene, error);
    kept->messages = dc_allocate(result->mistake_count, sizeof *kept->messages, error);
    kept->fixes = dc_allocate(result->mistake_count, sizeof *kept->fixes, error);
    if (!kept->fixes || !kept->instances || !kept->mistakes || !kept->text || !kept->messages) {
        return false;
    }
    for (size_t i = 0; i < result->instance_count; i++) {
        const dc_culprit *culprit = &diagnosis->culprits[i];
        kept->instances[i] =
            (dc_faulty_instance){culprit->place.draw, culprit->place.part, culprit->place.instance,
                                 dc_problem_name(culprit->problem)};
    }
    for (size_t i = 0; i < result->mistake_count; i++) {
        const dc_finding *finding = &diagnosis->mistakes.items[i];
        kept->messages[i] = dc_finding_message(finding);
        kept->fixes[i] = dc_diagnosis_fix(diagnosis, finding, error);
        if (!kept->fixes[i]) {
            return false;
        }
        kept->mistakes[i] = (dc_named_mistake){finding->id, kept->messages[i].text, kept->fixes[i]};
    }
    return true;
}

dc_verification *dc_scene_verify(const dc_scene *scene, const void *pixels,
                                 const dc_pixel_layout *layout, const dc_verify_options *options,
                                 dc_error *error) {
    if (scene->draw_count == 0 && !scene->blank) {
        dc_error_set(error, "the scene has no draws, so there is nothing to verify");
        return NULL;
    }
    owner *kept = dc_allocate(1, sizeof *kept, error);
    dc_image image = {0};
    const bool ok = kept && dc_pixels_import(pixels, layout, &image, error) &&
                    verify_image(scene, &image, convert_options(options, layout), kept, error);
    dc_image_free(&image);
    if (!ok || !publish(kept, scene, error)) {
        dc_verification_free((dc_verification *)kept);
        return NULL;
    }
    return &kept->result;
}

void dc_verification_free(dc_verification *verification) {
    owner *kept = (owner *)verification;
    if (kept) {
        for (size_t i = 0; kept->fixes && i < kept->result.mistake_count; i++) {
            free(kept->fixes[i]);
        }
        free(kept->fixes);
        dc_diagnosis_free(&kept->diagnosis);
        free(kept->instances);
        free(kept->mistakes);
        free(kept->messages);
        free(kept->text);
        free(kept);
    }
}
