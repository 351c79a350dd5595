/* A call with the built-in material, as scene/draw_list.h defines that. */
#include "compare/manifest/sums.h"

#include "base/memory.h"
#include "scene/element.h"

#include <math.h>
#include <string.h>

#define LOOKS 11U

static void list_floats(dc_listing *work, const char *name, uint32_t feeds, const float *values,
                        uint32_t count) {
    const dc_manifest_input input = {
        .kind = DC_CAUSE_UNIFORM, .feeds = feeds, .width = count, .offset = DC_NO_OFFSET};
    dc_list_input(work, input, name, values, count * sizeof *values);
}

static void list_attributes(dc_listing *work) {
    static const dc_slot MATRIX[] = {DC_SLOT_MATRIX, DC_SLOT_MATRIX + 1, DC_SLOT_MATRIX + 2,
                                     DC_SLOT_MATRIX + 3};
    dc_list_attribute(work, "matrix", DC_FEEDS_VERTICES, MATRIX, 4, 4);
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        const bool is_uv = slot == DC_SLOT_UV || slot == DC_SLOT_OVERLAY_UV;
        const bool moves = slot == DC_SLOT_POSITION ||
                           (slot >= DC_SLOT_MORPH_WEIGHTS && slot < DC_SLOT_MORPH_NORMAL);
        const bool is_vector =
            slot == DC_SLOT_NORMAL || slot >= DC_SLOT_MORPH_POSITION ||
            (slot == DC_SLOT_POSITION && work->draw->attributes[slot].components < 4);
        if (dc_draw_reads(work->draw, slot) &&
            (slot < DC_SLOT_MATRIX || slot >= DC_SLOT_MATRIX + 4)) {
            dc_list_attribute(work, dc_slot_name(slot),
                              moves ? DC_FEEDS_VERTICES : DC_FEEDS_VARYINGS, &slot, 1,
                              is_uv       ? 2
                              : is_vector ? 3
                                          : 4);
        }
    }
}

static uint64_t list_texture(dc_listing *work, const char *name, const dc_sampler *sampler) {
    dc_sampling sampling = dc_sampling_create(0);
    sampling.magnify = sampler->magnify;
    sampling.minify = sampler->minify;
    sampling.mipmap = sampler->mipmap;
    memcpy(sampling.wrap, sampler->wrap, sizeof sampler->wrap);
    const uint64_t source = sampler->enabled ? work->texture_digests[sampler->texture] : 1;
    const dc_blob layout = sampler->enabled ? dc_list_sampling(work, &sampling) : 0;
    const dc_bytes settings = dc_blob_bytes(work->blobs, layout);
    const dc_manifest_input input = {.digest = dc_hash(source, settings.data, settings.size),
                                     .source = source,
                                     .kind = DC_CAUSE_TEXTURE,
                                     .feeds = DC_FEEDS_FRAGMENTS,
                                     .layout = layout,
                                     .offset = DC_NO_OFFSET};
    dc_list_input(work, input, name, NULL, 0);
    return input.digest;
}

/* Lights count as the fragments', so that an instance's own sums need none. */
static void list_uniforms(dc_listing *work) {
    const dc_scene *scene = work->scene;
    const dc_draw *draw = work->draw;
    list_floats(work, "camera", DC_FEEDS_POSITIONS, draw->view_projection.m, 16);
    list_floats(work, "transform", DC_FEEDS_VERTICES, work->part->transform.m, 16);
    list_floats(work, "color", DC_FEEDS_VARYINGS, work->part->color, 4);
    dc_list_setting(work, DC_CAUSE_SHADER, DC_FEEDS_VERTICES, "order", draw->order);
    dc_list_setting(work, DC_CAUSE_SHADER, DC_FEEDS_VARYINGS, "normals_by_model",
                    draw->normals_by_model);
    dc_list_setting(work, DC_CAUSE_STATE, DC_FEEDS_FRAGMENTS, "lit", draw->lit);
    uint64_t digest = dc_mix(list_texture(work, "texture", &draw->texture), draw->lit);
    digest = dc_mix(digest, list_texture(work, "overlay", &draw->overlay));
    if (draw->lit) {
        const size_t size = scene->light_count * sizeof(dc_light);
        list_floats(work, "ambient", DC_FEEDS_FRAGMENTS, scene->ambient, 3);
        dc_list_input(work,
                      (dc_manifest_input){.kind = DC_CAUSE_UNIFORM,
                                          .feeds = DC_FEEDS_FRAGMENTS,
                                          .width = sizeof(dc_light) / sizeof(float),
                                          .offset = DC_NO_OFFSET},
                      "lights", scene->lights, size);
        digest =
            dc_hash(dc_hash(digest, scene->ambient, sizeof scene->ambient), scene->lights, size);
    }
    work->call->fragments = digest;
    /* These decide which varyings there are. */
    work->call->code[DC_STAGE_FRAGMENT] =
        draw->lit + 2U * draw->texture.enabled + 4U * draw->overlay.enabled;
}

typedef struct transforms {
    dc_mat4 clip, magnitudes;
    double normal[3][3]; /* columns */
} transforms;

static dc_mat4 absolute(const dc_mat4 *matrix) {
    dc_mat4 result;
    for (int i = 0; i < 16; i++) {
        result.m[i] = fabsf(matrix->m[i]);
    }
    return result;
}

static transforms find_transforms(const dc_listing *work, float values[DC_SLOT_COUNT][4]) {
    const dc_draw *draw = work->draw;
    dc_mat4 instance;
    memcpy(instance.m, values + DC_SLOT_MATRIX, sizeof instance.m);
    const dc_mat4 *factors[3] = {&draw->view_projection, &instance, &work->part->transform};
    if (draw->order != DC_ORDER_VP_INSTANCE_PART) {
        const int other = draw->order == DC_ORDER_INSTANCE_VP_PART ? 0 : 2;
        factors[1] = factors[other];
        factors[other] = &instance;
    }
    const dc_mat4 model = dc_mat4_multiply(factors[1], factors[2]);
    const dc_mat4 sizes[3] = {absolute(factors[0]), absolute(factors[1]), absolute(factors[2])};
    const dc_mat4 model_size = dc_mat4_multiply(&sizes[1], &sizes[2]);
    transforms result = {
        dc_mat4_multiply(factors[0], &model), dc_mat4_multiply(&sizes[0], &model_size), {{0}}};
    double columns[3][3];
    for (int i = 0; i < 9; i++) {
        result.normal[i / 3][i % 3] = columns[i / 3][i % 3] = model.m[i / 3 * 4 + i % 3];
    }
    for (int i = 0; !draw->normals_by_model && i < 3; i++) {
        const bool mirrors = dc_mat4_determinant3(&model) < 0;
        dc_cross(columns[(i + 1 + mirrors) % 3], columns[(i + 2 - mirrors) % 3], result.normal[i]);
    }
    return result;
}

static void find_normal(const transforms *by, const float given[3], float result[3]) {
    double normal[3];
    for (int i = 0; i < 3; i++) {
        normal[i] =
            by->normal[0][i] * given[0] + by->normal[1][i] * given[1] + by->normal[2][i] * given[2];
    }
    const double length = sqrt(dc_dot(normal, normal));
    for (int i = 0; i < 3; i++) {
        result[i] = length > 0 ? (float)(normal[i] / length) : 0;
    }
}

static void add_vertex(const dc_listing *work, const transforms *by, float values[DC_SLOT_COUNT][4],
                       const dc_mesh_vertex *vertex, dc_instance_sums *sums) {
    const dc_draw *draw = work->draw;
    float position[4], normal[3], sizes[4], looks[LOOKS] = {0};
    memcpy(position, values[DC_SLOT_POSITION], sizeof position);
    memcpy(normal, values[DC_SLOT_NORMAL], sizeof normal);
    for (uint32_t i = 0; i < 3 * draw->morph_targets; i++) {
        const float weight = values[DC_SLOT_MORPH_WEIGHTS][i / 3];
        position[i % 3] += weight * values[DC_SLOT_MORPH_POSITION + i / 3][i % 3];
        normal[i % 3] += weight * values[DC_SLOT_MORPH_NORMAL + i / 3][i % 3];
    }
    dc_shaded_vertex shaded = {0};
    dc_mat4_apply(&by->clip, position, shaded.position);
    for (uint32_t i = 0; i < 4; i++) {
        position[i] = fabsf(position[i]);
        looks[i] =
            values[DC_SLOT_COLOR][i] * values[DC_SLOT_INSTANCE_COLOR][i] * work->part->color[i];
        looks[4 + i] = (i < 2 ? draw->texture : draw->overlay).enabled
                           ? values[i < 2 ? DC_SLOT_UV : DC_SLOT_OVERLAY_UV][i % 2]
                           : 0;
    }
    dc_mat4_apply(&by->magnitudes, position, sizes);
    for (uint32_t i = 0; i < 4; i++) {
        sums->magnitudes[0] = DC_MAX(sizes[i], sums->magnitudes[0]);
    }
    if (draw->lit) {
        find_normal(by, normal, looks + 8);
    }
    for (uint32_t i = 0; i < LOOKS; i++) {
        shaded.look += (double)looks[i] * dc_look_weight(i);
        shaded.look_size += fabsf(looks[i]) * dc_look_weight(i);
    }
    dc_sums_add(sums, vertex, &shaded);
}

bool dc_list_material_call(dc_listing *work) {
    const dc_listed_mesh *mesh = &work->mesh;
    const uint32_t per_vertex = dc_mesh_slots(work->draw);
    list_attributes(work);
    list_uniforms(work);
    for (uint32_t instance = 0; instance < work->call->instance_count; instance++) {
        float values[DC_SLOT_COUNT][4] = {{0}};
        for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
            if (dc_draw_reads(work->draw, slot)) {
                dc_slot_read(work->scene, work->draw, work->part, slot, 0, instance, values[slot]);
            }
        }
        transforms by = find_transforms(work, values);
        dc_instance_sums sums = dc_sums_start();
        for (size_t v = 0; v < mesh->vertex_count; v++) {
            for (size_t i = 0; i < mesh->slot_count; i++) {
                memcpy(values[mesh->slots[i]], mesh->values[v * mesh->slot_count + i],
                       sizeof values[0]);
            }
            if (per_vertex >> DC_SLOT_MATRIX & 15) {
                by = find_transforms(work, values);
            }
            add_vertex(work, &by, values, &mesh->vertices[v], &sums);
        }
        work->instances[instance] = dc_sums_finish(&sums, work);
    }
    return true;
}
