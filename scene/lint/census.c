/* One pass over a call's instance matrices. */
#include "base/memory.h"
#include "scene/element.h"
#include "scene/lint/call.h"

/* The square of a volume, as a share of its edges', below which a float cannot tell it from 0. */
#define FLAT_SQUARED 1e-14

dc_matrix_census dc_census_start(void) {
    return (dc_matrix_census){true, 0, DC_ALL, DC_ALL, DC_ALL, DC_ALL, DC_ALL, DC_ALL, DC_ALL};
}

static double length_squared(const float vector[3]) {
    return (double)vector[0] * vector[0] + (double)vector[1] * vector[1] +
           (double)vector[2] * vector[2];
}

static uint32_t *sort_of(dc_matrix_census *census, const dc_mat4 *matrix, bool flat) {
    const float *m = matrix->m;
    float zero_if_finite = 0;
    for (int i = 0; i < 16; i++) {
        zero_if_finite += m[i] * 0;
    }
    if (zero_if_finite != 0) {
        return &census->not_finite;
    }
    if (m[3] != 0 || m[7] != 0 || m[11] != 0) {
        const bool no_translation = m[12] == 0 && m[13] == 0 && m[14] == 0 && m[15] == 1;
        return no_translation ? &census->transposed : &census->projective;
    }
    const double volume = dc_mat4_determinant3(matrix);
    const double base = length_squared(m) * length_squared(m + 4);
    if (volume * volume <= FLAT_SQUARED * base * length_squared(m + 8)) {
        return flat && base > 0 ? &census->plain : &census->singular;
    }
    return volume < 0 ? &census->mirrored : &census->plain;
}

void dc_census_add(dc_matrix_census *census, const dc_mat4 *matrix, bool flat) {
    uint32_t *first = sort_of(census, matrix, flat);
    *first = DC_MIN(*first, census->count);
    census->count++;
}

static bool is_packed(const dc_attribute columns[4]) {
    for (size_t i = 0; i < 4; i++) {
        if (columns[i].type != DC_FLOAT || columns[i].components != 4 ||
            columns[i].buffer != columns->buffer || columns[i].stride != columns->stride ||
            columns[i].offset != columns->offset + i * sizeof(float[4])) {
            return false;
        }
    }
    return true;
}

static bool reads_same_matrices(const dc_lint_call *a, const dc_lint_call *b) {
    for (dc_slot slot = DC_SLOT_MATRIX; slot < DC_SLOT_MATRIX + 4; slot++) {
        const dc_attribute *one = &a->draw->attributes[slot];
        const dc_attribute *other = &b->draw->attributes[slot];
        if (one->buffer != other->buffer || one->offset != other->offset ||
            one->stride != other->stride || one->type != other->type ||
            one->components != other->components) {
            return false;
        }
    }
    return a->part->base_instance == b->part->base_instance &&
           a->part->instance_count == b->part->instance_count;
}

static dc_mat4 read_matrix(const dc_lint_call *call, bool packed, int64_t element) {
    const dc_attribute *columns = &call->draw->attributes[DC_SLOT_MATRIX];
    dc_mat4 matrix;
    if (packed) {
        const uint8_t *bytes = call->scene->buffers[columns->buffer].data + columns->offset;
        memcpy(&matrix, bytes + element * columns->stride, sizeof matrix);
    }
    for (size_t i = 0; !packed && i < 4; i++) {
        dc_element_read(call->scene, &columns[i], element, matrix.m + 4 * i);
    }
    return matrix;
}

void dc_take_census(dc_lint_call *call, const dc_lint_call *previous) {
    const dc_attribute *columns = &call->draw->attributes[DC_SLOT_MATRIX];
    const int64_t first = call->part->base_instance;
    int64_t end = first + call->part->instance_count;
    for (dc_slot i = 0; i < 4; i++) {
        if (!columns[i].enabled || columns[i].divisor != 1) {
            return;
        }
        end = DC_MIN(end, dc_call_holds(call, DC_SLOT_MATRIX + i));
    }
    if (previous && previous->matrices.taken && reads_same_matrices(call, previous)) {
        call->matrices = previous->matrices;
        return;
    }
    call->matrices = dc_census_start();
    const bool packed = is_packed(columns);
    const bool flat = call->draw->attributes[DC_SLOT_POSITION].components < 3;
    dc_mat4 leader = {0};
    for (int64_t element = first; element < end; element++) {
        const dc_mat4 matrix = read_matrix(call, packed, element);
        if (element == first) {
            leader = matrix;
        } else if (call->matrices.different == DC_ALL && !dc_mat4_equal(&leader, &matrix)) {
            call->matrices.different = call->matrices.count;
        }
        dc_census_add(&call->matrices, &matrix, flat);
    }
}
