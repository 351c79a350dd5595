#include "gl/repack/vertex.h"

#include "scene/element.h"

#include <string.h>

void dc_read_slots(const dc_scene *scene, const dc_draw *draw, const dc_part *part, dc_slots slots,
                   int64_t vertex, uint32_t instance, float values[DC_SLOT_COUNT][4]) {
    DC_EACH_SLOT(slot, slots) {
        dc_slot_read(scene, draw, part, slot, vertex, instance, values[slot]);
    }
}

bool dc_require_instance_matrix(dc_gl_job *job, const dc_draw *draw, dc_error *error) {
    return !(dc_per_vertex_slots(draw) & DC_MATRIX_SLOTS) ||
           dc_skip(job, error, "its matrix changes from vertex to vertex");
}

bool dc_require_foldable(dc_gl_job *job, const dc_draw *draw, dc_error *error) {
    if (draw->order == DC_ORDER_INSTANCE_VP_PART) {
        return dc_skip(job, error, "its instance matrix is applied after the projection");
    }
    return dc_require_instance_matrix(job, draw, error);
}

bool dc_fold_instances(dc_gl_job *job, dc_batch *batch, dc_error *error) {
    const dc_draw *draw = &batch->draw;
    batch->folded =
        (DC_MATRIX_SLOTS | DC_SLOT_BIT(DC_SLOT_INSTANCE_COLOR)) & ~dc_per_vertex_slots(draw);
    batch->unbound = batch->folded | dc_per_instance_slots(draw);
    return dc_require_foldable(job, draw, error);
}

const dc_mat4 *dc_model_matrix(dc_gl_job *job, const dc_draw *draw, const dc_part *part,
                               float values[DC_SLOT_COUNT][4]) {
    dc_mat4 instance;
    for (size_t column = 0; column < 4; column++) {
        memcpy(&instance.m[4 * column], values[DC_SLOT_MATRIX + column], DC_VECTOR_SIZE);
    }
    const bool part_first = draw->order == DC_ORDER_VP_PART_INSTANCE;
    job->matrices.top = part_first ? part->transform : instance;
    dc_matrix_stack_multiply(&job->matrices, part_first ? &instance : &part->transform);
    return &job->matrices.top;
}

dc_placed_instance dc_place_instance(dc_gl_job *job, const dc_batch *batch, const dc_part *part,
                                     uint32_t instance) {
    float values[DC_SLOT_COUNT][4];
    dc_slot_neutral(DC_SLOT_INSTANCE_COLOR, values[DC_SLOT_INSTANCE_COLOR]);
    dc_read_slots(job->scene, &batch->draw, part, batch->folded, 0, instance, values);
    dc_placed_instance placement = {.model = dc_model_matrix(job, &batch->draw, part, values)};
    for (int i = 0; i < 4; i++) {
        placement.color[i] = values[DC_SLOT_INSTANCE_COLOR][i] * part->color[i];
    }
    return placement;
}

dc_slots dc_shaped_slots(const dc_draw *draw) {
    return DC_SLOT_BIT(DC_SLOT_POSITION) | DC_SLOT_BIT(DC_SLOT_COLOR) |
           (draw->texture.enabled ? DC_SLOT_BIT(DC_SLOT_UV) : 0) |
           (draw->overlay.enabled ? DC_SLOT_BIT(DC_SLOT_OVERLAY_UV) : 0) |
           (draw->lit ? DC_SLOT_BIT(DC_SLOT_NORMAL) : 0);
}

static void morph(const dc_draw *draw, dc_slot base, dc_slot first_target,
                  float values[DC_SLOT_COUNT][4]) {
    for (uint32_t target = 0; target < draw->morph_targets; target++) {
        for (int i = 0; i < 3; i++) {
            values[base][i] +=
                values[DC_SLOT_MORPH_WEIGHTS][target] * values[first_target + target][i];
        }
    }
}

void dc_shape_color(const dc_scene *scene, const dc_draw *draw, const dc_part *part, int64_t vertex,
                    uint32_t instance, float values[DC_SLOT_COUNT][4]) {
    dc_read_slots(scene, draw, part, DC_COLOR_SLOTS, vertex, instance, values);
    for (int i = 0; i < 4; i++) {
        values[DC_SLOT_COLOR][i] *= values[DC_SLOT_INSTANCE_COLOR][i] * part->color[i];
    }
}

void dc_shape_vertex(const dc_scene *scene, const dc_draw *draw, const dc_part *part,
                     int64_t vertex, uint32_t instance, float values[DC_SLOT_COUNT][4]) {
    const dc_slots targets = DC_SLOT_BIT(draw->morph_targets) - 1;
    const dc_slots slots = (dc_shaped_slots(draw) & ~DC_COLOR_SLOTS) |
                           (targets ? DC_SLOT_BIT(DC_SLOT_MORPH_WEIGHTS) : 0) |
                           targets << DC_SLOT_MORPH_POSITION |
                           (draw->lit ? targets << DC_SLOT_MORPH_NORMAL : 0);
    dc_read_slots(scene, draw, part, slots, vertex, instance, values);
    morph(draw, DC_SLOT_POSITION, DC_SLOT_MORPH_POSITION, values);
    if (draw->lit) {
        morph(draw, DC_SLOT_NORMAL, DC_SLOT_MORPH_NORMAL, values);
    }
    dc_shape_color(scene, draw, part, vertex, instance, values);
}

dc_mat4 dc_normal_matrix(const dc_draw *draw, const dc_mat4 *model) {
    const double sign = dc_mat4_determinant3(model) < 0 ? -1 : 1;
    dc_mat4 result = {{0}};
    for (size_t column = 0; column < 3; column++) {
        const float *a = &model->m[4 * ((column + 1) % 3)];
        const float *b = &model->m[4 * ((column + 2) % 3)];
        for (size_t row = 0; row < 3; row++) {
            const size_t next = (row + 1) % 3;
            const size_t last = (row + 2) % 3;
            const double cofactor = (double)a[next] * b[last] - (double)a[last] * b[next];
            result.m[4 * column + row] =
                draw->normals_by_model ? model->m[4 * column + row] : (float)(sign * cofactor);
        }
    }
    return result;
}
