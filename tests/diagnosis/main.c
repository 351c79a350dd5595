/* Measures the diagnosis on one real driver, and prints the cells of a table's row. Images come
 * from program.c on seeded worlds, or from our own mistakes drawn by GL on scene files. */
#include "base/memory.h"
#include "base/png.h"
#include "compare/diagnosis.h"
#include "gl/render.h"
#include "scene/load.h"
#include "scene/mistakes/mistake.h"
#include "scene/write.h"
#include "tests/diagnosis/program.h"

#include <stdlib.h>
#include <string.h>

#define USAGE "usage: diagnoses FOLDER FIRST-SEED SEEDS\n       diagnoses FOLDER SCENE...\n"
#define LEAST_NAMED_PERCENT 90U

/* In levels: the verdict allows for rounding, twice. */
#define LEAST_DIFFERENCE 3

typedef struct bench {
    const char *folder; /* takes each scene and image that goes wrong */
    dc_gl_driver *driver;
    dc_renderer *renderer;
    dc_judge *judge;
    dc_image right, wrong;
    uint32_t differ, fail, named, first, vanished, misnamed;
    uint32_t others, others_named;
    dc_error error;
} bench;

static bool images_differ(const bench *run) {
    for (size_t i = 0; i < 4 * dc_image_area(&run->right); i++) {
        if (abs(run->right.pixels[i] - run->wrong.pixels[i]) >= LEAST_DIFFERENCE) {
            return true;
        }
    }
    return false;
}

static bool keep(bench *run, const dc_scene *scene, const char *name, const char *bug,
                 const char *outcome) {
    fprintf(stderr, "%s, %s: %s\n", name, bug, outcome);
    char *scene_path = dc_format(&run->error, "%s/%s.json", run->folder, name);
    char *image_path = dc_format(&run->error, "%s/%s.%s.png", run->folder, name, bug);
    const bool ok = scene_path && image_path && dc_folder_create(run->folder, &run->error) &&
                    dc_png_write(image_path, &run->wrong, &run->error) &&
                    dc_scene_write(scene, scene_path, &run->error);
    free(scene_path);
    free(image_path);
    return ok;
}

static bool lists(const dc_findings *findings, const char *id) {
    bool found = false;
    for (size_t i = 0; i < findings->count; i++) {
        found |= strcmp(findings->items[i].id, id) == 0;
    }
    return found;
}

/* NULL if the diagnosis is as it should be. */
static const char *score(bench *run, const char *bug, bool known, bool passes,
                         const dc_diagnosis *diagnosis) {
    const dc_findings *mistakes = &diagnosis->mistakes;
    const bool vanished = diagnosis->possible_causes.count > 0;
    /* These two say what the image shows, and claim no cause. */
    const bool claims =
        mistakes->count && !vanished && strcmp(mistakes->items[0].id, "background-hidden") != 0;
    if (!known) {
        run->others++;
        run->others_named += claims;
        return claims ? "MISNAMED" : NULL;
    }
    const bool named = lists(mistakes, bug) || lists(&diagnosis->other_mistakes, bug);
    run->differ++;
    run->fail += !passes;
    run->named += named;
    run->first += named && strcmp(mistakes->items[0].id, bug) == 0;
    run->vanished += vanished;
    run->misnamed += claims && !named;
    return named || vanished ? NULL : passes ? "PASSES" : claims ? "MISNAMED" : "not named";
}

/* At the least precision, as `verify` judges an image from elsewhere. */
static bool diagnose(bench *run, const dc_scene *scene, const char *name, const char *bug,
                     bool known) {
    if (!images_differ(run)) {
        return true;
    }
    const dc_verdict_options options = {0};
    dc_verdict verdict;
    dc_diagnosis diagnosis;
    if (!dc_judge_image(run->judge, scene, &run->wrong, &options, &verdict, &run->error) ||
        !dc_diagnose(run->renderer, run->judge, scene, &run->wrong, &options, &verdict, &diagnosis,
                     &run->error)) {
        return false;
    }
    const char *outcome = score(run, bug, known, verdict.pass, &diagnosis);
    dc_diagnosis_free(&diagnosis);
    return !outcome || keep(run, scene, name, bug, outcome);
}

/* A driver's own bug would fail every image of the scene, and no mistake could reproduce one. */
static bool right_image_passes(bench *run, const dc_scene *scene, const char *name, bool *passes) {
    dc_verdict verdict;
    const bool ok = dc_judge_image(run->judge, scene, &run->right, &(dc_verdict_options){0},
                                   &verdict, &run->error);
    *passes = ok && verdict.pass;
    if (ok && !*passes) {
        fprintf(stderr, "%s: left out, as the driver draws it wrongly with no mistake\n", name);
    }
    return ok;
}

static bool try_world(bench *run, dc_gl_context *context, world *made, uint32_t seed) {
    static const char *const others[] = {OTHER_BUGS};
    char name[32];
    snprintf(name, sizeof name, "world-%u", seed);
    world_generate(made, seed);
    dc_scene *scene = world_to_scene(made, &run->error);
    bool usable = false;
    bool ok =
        scene &&
        program_draw(context, made, habits_from_seed(seed, made), "", &run->right, &run->error) &&
        right_image_passes(run, scene, name, &usable);
    for (size_t i = 0, other = 0; ok && usable && other < DC_COUNT(others); i++) {
        const bool known = other == 0 && dc_mistake_id_at(i);
        const char *bug = known ? dc_mistake_id_at(i) : others[other++];
        const habits style = habits_from_seed((uint64_t)seed << 8 | i, made);
        ok = program_draw(context, made, style, bug, &run->wrong, &run->error) &&
             diagnose(run, scene, name, bug, known);
    }
    dc_scene_free(scene);
    return ok;
}

static bool try_worlds(bench *run, uint32_t first, uint32_t count) {
    dc_gl_context *context = dc_gl_driver_context(run->driver, DC_GL_CORE, &run->error);
    context = context ? context : dc_gl_driver_context(run->driver, DC_GL_ES3, &run->error);
    world *made = context ? dc_allocate(1, sizeof *made, &run->error) : NULL;
    bool ok = made != NULL;
    for (uint32_t seed = first; ok && seed < first + count; seed++) {
        ok = try_world(run, context, made, seed);
    }
    free(made);
    return ok;
}

static dc_outcome draw(bench *run, const dc_scene *scene, dc_image *image) {
    return dc_gl_render(run->driver, dc_technique_default(run->driver), scene, image, NULL,
                        &run->error);
}

static bool try_file(bench *run, const char *path) {
    dc_scene *scene = dc_scene_load(path, NULL, &run->error);
    const dc_outcome outcome = scene ? draw(run, scene, &run->right) : DC_FAILED;
    /* softpipe reads some such arrays out of its own memory. */
    const bool crashes = strstr(dc_gl_driver_description(run->driver), "softpipe") != NULL;
    bool usable = false;
    bool ok = outcome == DC_SKIPPED ||
              (outcome == DC_DONE && right_image_passes(run, scene, basename(path), &usable));
    for (size_t i = 0; ok && usable && dc_mistake_id_at(i); i++) {
        const char *id = dc_mistake_id_at(i);
        dc_mistaken mistaken;
        if (dc_mistake_make_named(scene, id, (dc_scope){DC_ALL, DC_ALL, false}, &mistaken,
                                  &run->error) &&
            !(mistaken.out_of_range && crashes) &&
            draw(run, mistaken.scene, &run->wrong) == DC_DONE) {
            ok = diagnose(run, scene, basename(path), id, true);
        }
        dc_mistaken_free(&mistaken);
    }
    dc_scene_free(scene);
    return ok;
}

static bool measure(bench *run, char **words) {
    run->driver = dc_gl_driver_open(NULL, &run->error);
    run->renderer = run->driver ? dc_renderer_create(NULL, &run->error) : NULL;
    run->judge = run->renderer ? dc_judge_create(run->renderer, &run->error) : NULL;
    if (!run->judge) {
        return false;
    }
    dc_gl_driver_make_robust(run->driver);
    if (!dc_path_is_scene(words[0]) && words[1]) {
        return try_worlds(run, (uint32_t)strtoul(words[0], NULL, 10),
                          (uint32_t)strtoul(words[1], NULL, 10));
    }
    bool ok = true;
    for (; ok && *words; words++) {
        ok = try_file(run, *words);
    }
    return ok;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs(USAGE, stderr);
        return 2;
    }
    bench run = {.folder = argv[1]};
    const bool ok = measure(&run, argv + 2) &&
                    (run.differ || dc_fail(&run.error, "no mistake changed an image"));
    if (ok) {
        printf("| %u | %u | %u | %u | %u | %u | %u of %u |\n", run.differ, run.fail, run.named,
               run.first, run.vanished, run.misnamed, run.others_named, run.others);
    } else {
        fprintf(stderr, "diagnoses: %s\n", run.error.message);
    }
    dc_image_free(&run.right);
    dc_image_free(&run.wrong);
    dc_judge_destroy(run.judge);
    dc_renderer_destroy(run.renderer);
    dc_gl_driver_close(run.driver);
    const bool met = run.fail == run.differ &&
                     100 * (run.named + run.vanished) >= LEAST_NAMED_PERCENT * run.differ &&
                     run.misnamed + run.others_named == 0;
    return !ok ? 2 : !met;
}
