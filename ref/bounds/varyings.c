#include "ref/bounds/varyings.h"

/* Roundings that go into a normal or a world position: the model matrix, its cofactors or its
 * rebuilding from a quaternion, the morph targets and the last product. */
#define LIGHTING_ROUNDINGS 32
/* Fixed-function hardware normalizes with a short reciprocal square root. */
#define NORMALIZING_ERROR 0x1p-11

typedef struct placement {
    double model[4][3];          /* columns */
    double model_magnitude[4];   /* bounds the terms that were summed into each column */
    double normal_columns[3][3]; /* the inverse transpose, times a positive number */
    double normal_magnitude[3];
    bool flat; /* the determinant's sign is in doubt */
} placement;

/* A direction, a place or a brightness, and how far it may be wrong. */
typedef struct inexact_vector {
    double value[3];
    double error;
} inexact_vector;

typedef struct inexact {
    double value, error;
} inexact;

static void multiply_model(const dc_mat4 *left, const dc_mat4 *right, placement *placed) {
    double lengths[4];
    for (size_t i = 0; i < 4; i++) {
        lengths[i] =
            (double)fabsf(left->m[4 * i]) + fabsf(left->m[4 * i + 1]) + fabsf(left->m[4 * i + 2]);
    }
    for (size_t column = 0; column < 4; column++) {
        double *result = placed->model[column];
        result[0] = result[1] = result[2] = placed->model_magnitude[column] = 0;
        for (size_t i = 0; i < 4; i++) {
            const double factor = right->m[4 * column + i];
            for (size_t row = 0; row < 3; row++) {
                result[row] += left->m[4 * i + row] * factor;
            }
            placed->model_magnitude[column] += lengths[i] * fabs(factor);
        }
    }
}

static void place(const dc_invocation *at, double rounding, placement *placed) {
    const dc_draw *draw = at->part->draw;
    dc_mat4 instance;
    dc_invocation_matrix(at, &instance);
    const dc_mat4 *part = &at->part->part->transform;
    const bool swapped = draw->order == DC_ORDER_VP_PART_INSTANCE;
    multiply_model(swapped ? part : &instance, swapped ? &instance : part, placed);
    const double *magnitude = placed->model_magnitude;
    if (draw->normals_by_model) {
        memcpy(placed->normal_columns, placed->model, sizeof placed->normal_columns);
        memcpy(placed->normal_magnitude, magnitude, sizeof placed->normal_magnitude);
        placed->flat = false;
        return;
    }
    for (int column = 0; column < 3; column++) {
        const double *a = placed->model[(column + 1) % 3];
        const double *b = placed->model[(column + 2) % 3];
        for (int row = 0; row < 3; row++) {
            placed->normal_columns[column][row] =
                a[(row + 1) % 3] * b[(row + 2) % 3] - a[(row + 2) % 3] * b[(row + 1) % 3];
        }
        placed->normal_magnitude[column] =
            magnitude[(column + 1) % 3] * magnitude[(column + 2) % 3];
    }
    const double determinant = dc_dot(placed->model[0], placed->normal_columns[0]);
    placed->flat = !(fabs(determinant) > rounding * magnitude[0] * placed->normal_magnitude[0]);
    for (int i = 0; determinant < 0 && i < 9; i++) {
        placed->normal_columns[i / 3][i % 3] *= -1;
    }
}

/* An error of 2 allows any direction. */
static inexact_vector unit_normal(const dc_invocation *at, const placement *placed,
                                  double rounding) {
    double local[4];
    double magnitude[4];
    dc_invocation_morphed(at, DC_SLOT_NORMAL, local, magnitude);
    inexact_vector normal = {{0}, 0};
    for (int row = 0; row < 3; row++) {
        for (int i = 0; i < 3; i++) {
            normal.value[row] += placed->normal_columns[i][row] * local[i];
        }
    }
    const double length = sqrt(dc_dot(normal.value, normal.value));
    const double error = rounding * dc_dot(placed->normal_magnitude, magnitude);
    if (placed->flat || !(length > error)) {
        const bool none = magnitude[0] + magnitude[1] + magnitude[2] == 0;
        return (inexact_vector){{0}, none ? 0 : 2};
    }
    for (int row = 0; row < 3; row++) {
        normal.value[row] /= length;
    }
    normal.error = 2 * error / length + NORMALIZING_ERROR;
    return normal;
}

static inexact_vector world_position(const dc_invocation *at, const placement *placed,
                                     double rounding) {
    double local[4];
    double magnitude[4];
    dc_invocation_morphed(at, DC_SLOT_POSITION, local, magnitude);
    inexact_vector world = {{0}, 0};
    for (int i = 0; i < 4; i++) {
        for (int row = 0; row < 3; row++) {
            world.value[row] += placed->model[i][row] * local[i];
        }
        world.error += rounding * placed->model_magnitude[i] * magnitude[i];
    }
    return world;
}

static inexact diffuse(double cosine, double error, double least_scale, double most_scale) {
    const double low = fmax(cosine - error, 0) * least_scale;
    const double high = fmax(cosine + error, 0) * most_scale;
    return (inexact){(low + high) / 2, (high - low) / 2};
}

static double attenuated(const dc_light *light, double distance) {
    const float *terms = light->attenuation;
    return 1 / (terms[0] + (terms[1] + terms[2] * distance) * distance);
}

static inexact point_light_strength(const dc_light *light, const inexact_vector *world,
                                    const inexact_vector *normal) {
    double towards[3];
    for (int i = 0; i < 3; i++) {
        towards[i] = light->position[i] - world->value[i];
    }
    const double distance = sqrt(dc_dot(towards, towards));
    const double error = world->error + NORMALIZING_ERROR * distance;
    if (!(distance > 2 * error)) {
        return (inexact){0, DC_UNBOUNDED};
    }
    return diffuse(dc_dot(normal->value, towards) / distance, normal->error + 2 * error / distance,
                   attenuated(light, distance + error), attenuated(light, distance - error));
}

static dc_range light_vertex(const dc_invocation *at, const placement *placed, double rounding,
                             dc_vec4 color) {
    const dc_scene *scene = at->scene;
    const inexact_vector normal = unit_normal(at, placed, rounding);
    inexact_vector world = {{0}, -1};
    dc_vec4 sum = {scene->ambient[0], scene->ambient[1], scene->ambient[2], 1};
    dc_vec4 error = {0};
    for (uint32_t i = 0; i < scene->light_count; i++) {
        const dc_light *light = &scene->lights[i];
        inexact strength;
        if (light->position[3] == 0) {
            const double towards[3] = {light->position[0], light->position[1], light->position[2]};
            strength = diffuse(dc_dot(normal.value, towards), normal.error, 1, 1);
        } else {
            world = world.error < 0 ? world_position(at, placed, rounding) : world;
            strength = point_light_strength(light, &world, &normal);
        }
        const dc_vec4 tint = {light->color[0], light->color[1], light->color[2], 0};
        sum += tint * (float)strength.value;
        error += dc_vec4_abs(tint * (float)strength.error);
    }
    return dc_range_clamp(
        dc_range_widen((dc_range){color * sum, color * sum}, dc_vec4_abs(color) * error));
}

static dc_vec4 read_coordinates(const dc_invocation *at) {
    const dc_draw *draw = at->part->draw;
    const dc_vec4 none = {0};
    const dc_vec4 base = draw->texture.enabled ? dc_invocation_read(at, DC_SLOT_UV) : none;
    const dc_vec4 overlay =
        draw->overlay.enabled ? dc_invocation_read(at, DC_SLOT_OVERLAY_UV) : none;
    return (dc_vec4){base[0], base[1], overlay[0], overlay[1]};
}

const dc_varyings *dc_primitive_varyings(dc_primitive *primitive, const dc_bounded_scene *bounded) {
    dc_varyings *varyings = &primitive->varyings;
    if (primitive->has_varyings) {
        return varyings;
    }
    primitive->has_varyings = true;
    const dc_bounded_part *part = primitive->part;
    const double rounding = LIGHTING_ROUNDINGS * bounded->tolerance.vertex_rounding;
    const dc_vec4 part_color = dc_vec4_load(part->part->color);
    const bool lit = part->draw->lit;
    placement placed;
    varyings->color_error = dc_vec4_of(0);
    for (int i = 0; i < 3; i++) {
        const dc_invocation at = dc_primitive_invocation(primitive, bounded, i);
        varyings->colors[i] = dc_invocation_read(&at, DC_SLOT_COLOR) *
                              dc_invocation_read(&at, DC_SLOT_INSTANCE_COLOR) * part_color;
        varyings->coordinates[i] = read_coordinates(&at);
        if (lit) {
            if (i == 0 || !part->rigid) {
                place(&at, rounding, &placed);
            }
            const dc_range color = light_vertex(&at, &placed, rounding, varyings->colors[i]);
            varyings->colors[i] = (color.low + color.high) / 2;
            varyings->color_error =
                dc_vec4_max(varyings->color_error, (color.high - color.low) / 2);
        }
    }
    return varyings;
}

bool dc_primitive_is_undefined(const dc_primitive *primitive, const dc_bounded_scene *bounded) {
    const dc_bounded_part *part = primitive->part;
    for (int i = 0; i < 3; i++) {
        if (primitive->entries[i] >= part->assembly.stored_entries) {
            return true;
        }
        const dc_invocation at = dc_primitive_invocation(primitive, bounded, i);
        for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
            float value[4];
            if (dc_draw_reads(part->draw, slot) && !dc_invocation_fetch(&at, slot, value)) {
                return true;
            }
        }
    }
    return false;
}
