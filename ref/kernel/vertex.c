#include "ref/kernel/vertex.h"

/* What lighting needs of an instance. */
typedef struct placement {
    vfloat model[16];
    vfloat normal_columns[3][3];
} placement;

INLINE void splat_matrix(const dc_mat4 *matrix, vfloat result[16]) {
    for (int i = 0; i < 16; i++) {
        result[i] = splat(matrix->m[i]);
    }
}

/* matrix = left * matrix */
static void multiply_left(const dc_mat4 *left, vfloat matrix[16]) {
    vfloat factor[16];
    splat_matrix(left, factor);
    for (vfloat *column = matrix; column < matrix + 16; column += 4) {
        const vfloat old[4] = {column[0], column[1], column[2], column[3]};
        transform(factor, old, column);
    }
}

/* matrix = matrix * right */
static void multiply_right(vfloat matrix[16], const dc_mat4 *right) {
    vfloat old[16];
    vfloat factor[16];
    memcpy(old, matrix, sizeof old);
    splat_matrix(right, factor);
    for (int first = 0; first < 16; first += 4) {
        transform(old, factor + first, matrix + first);
    }
}

static void fetch_matrix(const dc_scene *scene, const dc_planned_call *call, const vertex_ids *ids,
                         vfloat matrix[16]) {
    for (dc_slot slot = DC_SLOT_MATRIX; slot < DC_SLOT_MATRIX + 4; slot++, matrix += 4) {
        fetch_attribute(scene, call, slot, ids, matrix);
    }
}

static void apply_part(const dc_planned_call *call, vfloat matrix[16]) {
    if (call->part_is_identity) {
        return;
    }
    if (call->draw->order == DC_ORDER_VP_PART_INSTANCE) {
        multiply_left(&call->part->transform, matrix);
    } else {
        multiply_right(matrix, &call->part->transform);
    }
}

void shade_matrix(const dc_scene *scene, const dc_planned_call *call, const vertex_ids *ids,
                  vfloat matrix[16]) {
    fetch_matrix(scene, call, ids, matrix);
    if (call->draw->order == DC_ORDER_INSTANCE_VP_PART) {
        multiply_right(matrix, &call->draw->view_projection);
        apply_part(call, matrix);
    } else {
        apply_part(call, matrix);
        multiply_left(&call->draw->view_projection, matrix);
    }
}

static void fetch_morphed(const dc_scene *scene, const dc_planned_call *call, dc_slot slot,
                          dc_slot first_target, const vertex_ids *ids, vfloat value[4]) {
    fetch_attribute(scene, call, slot, ids, value);
    if (!call->draw->morph_targets) {
        return;
    }
    vfloat weights[4];
    fetch_attribute(scene, call, DC_SLOT_MORPH_WEIGHTS, ids, weights);
    for (uint32_t target = 0; target < call->draw->morph_targets; target++) {
        vfloat displacement[4];
        fetch_attribute(scene, call, first_target + target, ids, displacement);
        for (int i = 0; i < 3; i++) {
            value[i] += weights[target] * displacement[i];
        }
    }
}

void shade_position(const dc_scene *scene, const dc_planned_call *call, const vertex_ids *ids,
                    vfloat position[4]) {
    fetch_morphed(scene, call, DC_SLOT_POSITION, DC_SLOT_MORPH_POSITION, ids, position);
}

INLINE vfloat dot(const vfloat a[3], const vfloat b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The inverse transpose is the cofactors over the determinant, of which only the sign matters
 * to a normal that is then normalized. */
static void place(const dc_scene *scene, const dc_planned_call *call, const vertex_ids *ids,
                  placement *placed) {
    const vfloat *model = placed->model;
    fetch_matrix(scene, call, ids, placed->model);
    apply_part(call, placed->model);
    for (size_t column = 0; column < 3; column++) {
        const vfloat *a = model + 4 * ((column + 1) % 3);
        const vfloat *b = model + 4 * ((column + 2) % 3);
        for (size_t row = 0; row < 3; row++) {
            placed->normal_columns[column][row] =
                call->draw->normals_by_model
                    ? model[4 * column + row]
                    : a[(row + 1) % 3] * b[(row + 2) % 3] - a[(row + 2) % 3] * b[(row + 1) % 3];
        }
    }
    const vmask mirrored = less(dot(model, placed->normal_columns[0]), splat(0));
    for (int column = 0; column < 3; column++) {
        for (int row = 0; row < 3; row++) {
            vfloat *entry = &placed->normal_columns[column][row];
            *entry = choose(mirrored, -*entry, *entry);
        }
    }
}

static vfloat point_light_strength(const dc_light *light, const vfloat position[4],
                                   const vfloat normal[3]) {
    const vfloat towards[3] = {light->position[0] - position[0], light->position[1] - position[1],
                               light->position[2] - position[2]};
    const vfloat squared = dot(towards, towards);
    const vfloat distance = square_root(squared);
    const float *attenuation = light->attenuation;
    return dot(normal, towards) /
           (distance * (attenuation[0] + attenuation[1] * distance + attenuation[2] * squared));
}

static void light_vertex(const dc_scene *scene, const dc_planned_call *call, const vertex_ids *ids,
                         const placement *placed, vfloat color[4]) {
    vfloat local[4];
    vfloat normal[3];
    fetch_morphed(scene, call, DC_SLOT_NORMAL, DC_SLOT_MORPH_NORMAL, ids, local);
    for (int row = 0; row < 3; row++) {
        normal[row] = placed->normal_columns[0][row] * local[0] +
                      placed->normal_columns[1][row] * local[1] +
                      placed->normal_columns[2][row] * local[2];
    }
    const vfloat inverse_length = 1 / square_root(dot(normal, normal));
    vfloat sum[3] = {splat(scene->ambient[0]), splat(scene->ambient[1]), splat(scene->ambient[2])};
    vfloat world[4];
    bool has_world = false;
    for (const dc_light *light = scene->lights; light < scene->lights + scene->light_count;
         light++) {
        vfloat strength;
        if (light->position[3] == 0) {
            strength = normal[0] * light->position[0] + normal[1] * light->position[1] +
                       normal[2] * light->position[2];
        } else {
            if (!has_world) {
                shade_position(scene, call, ids, local);
                transform(placed->model, local, world);
                has_world = true;
            }
            strength = point_light_strength(light, world, normal);
        }
        /* A normal of no length gives NaN, which this makes 0. */
        strength = maximum(strength * inverse_length, splat(0));
        for (int i = 0; i < 3; i++) {
            sum[i] += strength * light->color[i];
        }
    }
    for (int i = 0; i < 4; i++) {
        color[i] = clamp(i < 3 ? color[i] * sum[i] : color[i], 0, 1);
    }
}

static void fetch_coordinates(const dc_scene *scene, const dc_planned_call *call, dc_slot slot,
                              bool wanted, const vertex_ids *ids, vfloat coordinates[2]) {
    coordinates[0] = coordinates[1] = splat(0);
    if (wanted) {
        vfloat value[4];
        fetch_attribute(scene, call, slot, ids, value);
        coordinates[0] = value[0];
        coordinates[1] = value[1];
    }
}

void shade_varyings(const dc_scene *scene, const dc_planned_call *call, vuint instances,
                    vuint primitives, vfloat varyings[3][VARYING_COUNT]) {
    const dc_draw *draw = call->draw;
    vuint indices[3] = {0};
    if (!call->flat) {
        fetch_indices(&call->assembly, primitives, indices);
    }
    vfloat tint[4];
    placement placed;
    for (int corner = 0; corner < 3; corner++) {
        const vertex_ids ids = {indices[corner], instances};
        vfloat *color = varyings[corner] + VARYING_COLOR;
        vfloat *uv = varyings[corner] + VARYING_UV;
        if (corner == 0 || !call->tint_per_instance) {
            fetch_attribute(scene, call, DC_SLOT_INSTANCE_COLOR, &ids, tint);
        }
        fetch_attribute(scene, call, DC_SLOT_COLOR, &ids, color);
        for (int i = 0; i < 4; i++) {
            color[i] = color[i] * tint[i] * call->part->color[i];
        }
        if (draw->lit) {
            if (corner == 0 || !call->matrix_per_instance) {
                place(scene, call, &ids, &placed);
            }
            light_vertex(scene, call, &ids, &placed, color);
        }
        fetch_coordinates(scene, call, DC_SLOT_UV, draw->texture.enabled, &ids, uv);
        fetch_coordinates(scene, call, DC_SLOT_OVERLAY_UV, draw->overlay.enabled, &ids, uv + 2);
    }
}
