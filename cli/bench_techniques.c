#include "cli/bench_techniques.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/timing.h"
#include "scene/generate/placement.h"
#include "scene/generate/shapes.h"
#include "scene/mistakes/arrays.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    DEFAULT_WIDTH = 1280,
    DEFAULT_HEIGHT = 720
};

static bool bind_copy(dc_scene *scene, dc_draw *draw, const dc_mesh *mesh, dc_slot slot,
                      dc_error *error) {
    const uint32_t components = dc_mesh_components(slot);
    uint32_t buffer = 0;
    const bool ok = dc_scene_add_buffer(
        scene, mesh->values[slot], sizeof(float) * components * mesh->vertex_count, &buffer, error);
    dc_draw_bind_floats(draw, slot, buffer, components, 0);
    return ok;
}

static bool add_cube(dc_scene *scene, dc_draw *draw, dc_error *error) {
    static const float colors[] = {0.1F, 0.3F, 0.8F, 1, 1, 0.9F, 0.5F, 1};
    dc_mesh mesh = {0};
    const bool ok =
        dc_shape_cube(&mesh, error) && dc_shape_paint(&mesh, &(dc_gradient){colors, 2}, error) &&
        bind_copy(scene, draw, &mesh, DC_SLOT_POSITION, error) &&
        bind_copy(scene, draw, &mesh, DC_SLOT_COLOR, error) &&
        dc_scene_add_buffer(scene, mesh.indices, sizeof(uint32_t[3]) * mesh.triangle_count,
                            &draw->index_buffer, error) &&
        dc_draw_add_part(draw, 3 * mesh.triangle_count, error);
    draw->index_size = sizeof(uint32_t);
    dc_mesh_free(&mesh);
    return ok;
}

/* A wall of turned cubes that fills the view. They cover about the same pixels at any count, so
 * what differs between counts is the cost of instances. */
static bool add_wall(dc_scene *scene, dc_draw *draw, uint32_t count, dc_error *error) {
    uint32_t buffer;
    void *matrices = dc_scene_add_buffer(scene, NULL, sizeof(dc_mat4) * count, &buffer, error);
    if (!matrices) {
        return false;
    }
    const double aspect = (double)scene->width / scene->height;
    dc_placement placement = dc_placement_create();
    placement.grid[0] = (uint32_t)ceil(sqrt(count * aspect));
    placement.grid[1] = (count + placement.grid[0] - 1) / placement.grid[0];
    placement.grid[2] = 1;
    placement.random_scale[0] = placement.random_scale[1] = 0.55F;
    placement.random_angles[0][1] = placement.random_angles[1][1] = 90;
    dc_place(&placement, matrices, count);
    dc_draw_bind_floats(draw, DC_SLOT_MATRIX, buffer, 16, 1);
    const double right = placement.grid[0] / 2.0;
    const double top = placement.grid[1] / 2.0;
    draw->view_projection = dc_mat4_ortho(-right, right, -top, top, -1, 1);
    draw->cull = DC_CULL_BACK;
    draw->parts[0].instance_count = count;
    return true;
}

static dc_scene *create_cubes(const dc_load_options *size, uint32_t count, dc_error *error) {
    dc_scene *scene = size->width ? dc_scene_create(size->width, size->height, error)
                                  : dc_scene_create(DEFAULT_WIDTH, DEFAULT_HEIGHT, error);
    dc_draw *draw = scene ? dc_scene_add_draw(scene, "cube", error) : NULL;
    if (!draw || !add_cube(scene, draw, error) || !add_wall(scene, draw, count, error)) {
        dc_scene_free(scene);
        return NULL;
    }
    return scene;
}

typedef struct timed_scene {
    const dc_scene *scene;
    const char *name;
    uint64_t instances;
    double reference_milliseconds;
} timed_scene;

static uint64_t count_instances(const dc_scene *scene) {
    uint64_t instances = 0;
    for (uint32_t i = 0; i < scene->draw_count; i++) {
        instances += dc_instance_reach(&scene->draws[i]);
    }
    return instances;
}

/* A skip is a line of the table. JSON has only what was timed, so there it goes to stderr. */
static bool time_technique(const dc_bench *bench, const timed_scene *timed,
                           const dc_technique *technique, json_t *rows, dc_error *error) {
    const char *name = dc_technique_name(technique);
    dc_gl_job *job = NULL;
    const dc_outcome outcome =
        dc_gl_job_create(bench->peer.driver, technique, timed->scene, &bench->gl, &job, error);
    if (outcome == DC_SKIPPED) {
        fprintf(bench->json ? stderr : stdout, "  %-19s skipped: %s\n", name, error->message);
        return true;
    }
    double milliseconds = 0;
    const bool ok = outcome == DC_DONE && dc_time_gl(job, bench->frames, &milliseconds, error);
    const uint64_t calls = ok ? dc_gl_job_draw_calls(job) : 0;
    dc_gl_job_destroy(job);
    if (!ok) {
        return dc_fail_in(error, "%s", name);
    }
    if (!bench->json) {
        printf("  %-19s %10.2f %11" PRIu64 "\n", name, milliseconds, calls);
        fflush(stdout);
    }
    json_t *row = json_pack("{s:s, s:I, s:s, s:f, s:f, s:I}", "scene", timed->name, "instances",
                            (json_int_t)timed->instances, "technique", name, "ref_ms",
                            timed->reference_milliseconds, "gl_ms", milliseconds, "draw_calls",
                            (json_int_t)calls);
    return json_array_append_new(rows, row) == 0 || dc_fail_memory(error);
}

bool dc_bench_techniques(const dc_bench *bench, const dc_scene *scene, const char *name,
                         json_t *rows, dc_error *error) {
    timed_scene timed = {scene, name, count_instances(scene), 0};
    bool ok = dc_time_reference(bench->reference, scene, bench->frames,
                                &timed.reference_milliseconds, error);
    if (ok && !bench->json) {
        printf("%s%s: %" PRIu64 " instance%s at %ux%u\n  %-19s %10s %11s\n  %-19s %10.2f\n",
               json_array_size(rows) ? "\n" : "", name, timed.instances, dc_plural(timed.instances),
               scene->width, scene->height, "technique", "frame ms", "draw calls", "(reference)",
               timed.reference_milliseconds);
    }
    for (size_t i = 0; ok && dc_technique_at(i); i++) {
        ok = time_technique(bench, &timed, dc_technique_at(i), rows, error);
    }
    return ok;
}

bool dc_bench_cubes(const dc_bench *bench, json_t *rows, dc_error *error) {
    static const uint32_t counts[] = {100, 1000, 100000};
    bool ok = true;
    for (size_t i = 0; ok && i < DC_COUNT(counts); i++) {
        dc_scene *scene = create_cubes(&bench->load, counts[i], error);
        ok = scene && (dc_bench_techniques(bench, scene, "cubes", rows, error) ||
                       dc_fail_in(error, "cubes"));
        dc_scene_free(scene);
    }
    return ok;
}
