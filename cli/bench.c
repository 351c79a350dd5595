#include "base/text.h"
#include "cli/backend.h"
#include "cli/bench_techniques.h"
#include "cli/installed.h"
#include "cli/options.h"
#include "cli/results.h"
#include "cli/timing.h"
#include "scene/validate.h"

#include <stdlib.h>
#include <string.h>

typedef struct settings {
    dc_load_options load;
    dc_backend_options backend;
    dc_gl_options gl;
    uint32_t frames;
    bool json;
} settings;

typedef struct contestants {
    const settings *chosen;
    dc_renderer *reference;
    dc_backend peer; /* with --driver ref, it has no driver */
} contestants;

typedef struct frame_times {
    double reference, gl; /* in milliseconds; 0 if not drawn */
    dc_error why_not;
} frame_times;

static const dc_option OPTIONS[] = {
    {"driver", "NAME", dc_parse_text, offsetof(settings, backend.driver),
     DC_DRIVER_HELP " (default: the best GL driver)", 0},
    {"technique", "NAME", dc_parse_text, offsetof(settings, backend.technique),
     "how GL draws (default: attribute); `all` compares them", 0},
    {"refill", NULL, dc_parse_flag, offsetof(settings, gl.refill),
     "GL uploads the instance data again in every frame", 0},
    {"size", "WxH", dc_parse_size, offsetof(settings, load.width), "in place of each scene's own",
     0},
    {"frames", "N", dc_parse_positive, offsetof(settings, frames),
     "frames to time (default: 5, or half a second's)", 0},
    {"threads", "N", dc_parse_positive, offsetof(settings, backend.reference.threads),
     "of the reference (default: one for each core)", 0},
    {"isa", "NAME", dc_parse_text, offsetof(settings, backend.reference.isa),
     "of the reference: sse2, avx2, avx512 or neon (default: the widest)", 0},
    {"allow-outside", NULL, dc_parse_flag, offsetof(settings, load.allow_outside),
     "let a scene read files outside its folder and this one", 0},
    {"json", NULL, dc_parse_flag, offsetof(settings, json), "print the times as JSON", 0},
    {0},
};

static bool time_scene(const contestants *both, const dc_scene *scene, frame_times *times,
                       dc_error *error) {
    const uint32_t frames = both->chosen->frames;
    if (!dc_scene_check_ranges(scene, error) ||
        !dc_time_reference(both->reference, scene, frames, &times->reference, error)) {
        return false;
    }
    if (!both->peer.driver) {
        return true;
    }
    dc_gl_job *job;
    const dc_outcome outcome = dc_gl_job_create(both->peer.driver, both->peer.technique, scene,
                                                &both->chosen->gl, &job, &times->why_not);
    if (outcome != DC_DONE) {
        *error = times->why_not;
        return outcome == DC_SKIPPED;
    }
    const bool ok = dc_time_gl(job, frames, &times->gl, error);
    dc_gl_job_destroy(job);
    return ok;
}

static void print_row(const char *name, const frame_times *times) {
    printf("%-24s %10.3f", name, times->reference);
    if (times->gl > 0) {
        printf(" %10.3f %7.2fx\n", times->gl, times->gl / times->reference);
    } else {
        printf(" %10s  %s\n", "-", times->why_not.message);
    }
    fflush(stdout);
}

static bool add_row(json_t *rows, const char *name, const frame_times *times, dc_error *error) {
    json_t *row = json_pack("{s:s, s:f, s:o}", "scene", name, "ref_ms", times->reference, "gl_ms",
                            times->gl > 0 ? json_real(times->gl) : json_null());
    return json_array_append_new(rows, row) == 0 || dc_fail_memory(error);
}

static bool bench_file(const contestants *both, const dc_scene_file *file, json_t *rows,
                       dc_error *error) {
    dc_scene *scene = dc_scene_load(file->path, &both->chosen->load, error);
    if (!scene) {
        return false;
    }
    frame_times times = {0};
    const bool timed =
        time_scene(both, scene, &times, error) || dc_fail_in(error, "%s", file->path);
    dc_scene_free(scene);
    char *name = timed ? dc_printable(file->name, "\n", error) : NULL;
    const bool ok = name && add_row(rows, name, &times, error);
    if (ok && !both->chosen->json) {
        print_row(name, &times);
    }
    free(name);
    return ok;
}

static bool bench_files(const contestants *both, const dc_scene_files *files, dc_error *error) {
    if (both->peer.driver) {
        dc_backend_announce(&both->peer);
    }
    fprintf(stderr, "reference: %s, threads: %u\n", dc_renderer_isa(both->reference),
            dc_pool_size(dc_renderer_pool(both->reference)));
    if (!both->chosen->json) {
        printf("%-24s %10s %10s %8s\n", "scene", "ref ms", "GL ms", "GL/ref");
    }
    json_t *rows = json_array();
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        ok = bench_file(both, &files->items[i], rows, error);
    }
    ok = ok && (!both->chosen->json || dc_print_json(json_incref(rows), error));
    json_decref(rows);
    return ok;
}

static bool bench_techniques(const contestants *both, const dc_scene_files *files,
                             dc_error *error) {
    const settings *chosen = both->chosen;
    if (!both->peer.driver) {
        return dc_fail(error, "the reference has no techniques: name a GL driver with --driver");
    }
    dc_backend_announce(&both->peer);
    const dc_technique_bench bench = {both->peer.driver, both->reference, chosen->gl,
                                      chosen->load,      chosen->frames,  chosen->json};
    return dc_bench_techniques(&bench, files, error);
}

static int run(const void *context, const dc_words *operands, dc_error *error) {
    contestants both = {.chosen = context};
    dc_backend_options peer = both.chosen->backend;
    const bool all = peer.technique && strcmp(peer.technique, "all") == 0;
    peer.technique = all ? NULL : peer.technique;
    dc_scene_files files = {0};
    bool ok = ((all && operands->count == 0) || dc_find_scenes(operands, &files, error)) &&
              dc_backend_open(&both.peer, &peer, error);
    if (ok) {
        both.reference = dc_renderer_create(&peer.reference, error);
        ok = both.reference && (all ? bench_techniques : bench_files)(&both, &files, error);
        dc_renderer_destroy(both.reference);
        dc_backend_close(&both.peer);
    }
    dc_scene_files_free(&files);
    return ok ? DC_EXIT_RIGHT : DC_EXIT_TROUBLE;
}

const dc_command dc_bench_command = {
    .name = "bench",
    .operands = "[SCENE or FOLDER...]",
    .summary = "time the reference's frames beside a GL driver's",
    .details =
        "Gives the median time of whole warm frames, from the clear to finished pixels. GL has "
        "its\n"
        "shaders compiled and its buffers uploaded, and reads nothing back. With no argument: the\n"
        "built-in scenes, or for --technique all, 100, 1,000 and 100,000 cubes.",
    .examples = "drawcheck bench --size 1920x1080\n"
                "drawcheck bench model.glb --driver egl --json\n"
                "drawcheck bench --technique all",
    .most_operands = SIZE_MAX,
    .options = OPTIONS,
    .settings_size = sizeof(settings),
    .run = run,
};
