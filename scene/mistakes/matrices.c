/* Mistakes in what the matrices hold, how they are bound and how they are multiplied. */
#include "scene/mistakes/makers.h"

#include <string.h>

bool dc_drop_part_transform(const dc_alteration *change) {
    const dc_draw *was = change->was;
    for (uint32_t p = 0; p < was->part_count; p++) {
        const uint32_t kept = change->how == DC_KEEP_FIRST ? 0 : was->part_count - 1;
        change->draw->parts[p].transform =
            change->how == DC_KEEP_NO_TRANSFORM ? dc_mat4_identity() : was->parts[kept].transform;
    }
    return true;
}

/* Replaces each instance's matrix by what `edit` makes of it. */
static bool edit_matrices(const dc_alteration *change,
                          dc_mat4 (*edit)(const dc_alteration *, const dc_mat4 *all,
                                          uint64_t index)) {
    if (!dc_has_instance_matrices(change->was)) {
        return true;
    }
    const uint64_t count = dc_instance_reach(change->was);
    dc_draw edited = *change->draw;
    dc_mat4 *matrices = dc_copy_matrices(change->scene, &edited, count, change->error);
    bool differs = false;
    for (uint64_t i = 0; matrices && i < count; i++) {
        const dc_mat4 wrong = edit(change, matrices, i);
        differs |= !dc_mat4_equal(&wrong, &matrices[i]);
        matrices[i] = wrong;
    }
    if (differs) {
        *change->draw = edited;
    }
    return matrices != NULL;
}

static dc_mat4 first_matrix(const dc_alteration *change, const dc_mat4 *all, uint64_t index) {
    (void)change;
    (void)index;
    return all[0];
}

static dc_mat4 last_matrix(const dc_alteration *change, const dc_mat4 *all, uint64_t index) {
    (void)index;
    return all[dc_instance_reach(change->was) - 1];
}

bool dc_repeat_transform(const dc_alteration *change) {
    return edit_matrices(change, change->how == DC_KEEP_FIRST ? first_matrix : last_matrix);
}

bool dc_disable_columns(const dc_alteration *change) {
    for (uint32_t column = 0; column < 4; column++) {
        dc_attribute *attribute = &change->draw->attributes[DC_SLOT_MATRIX + column];
        if (change->value >> column & 1 && attribute->enabled &&
            dc_slots_with_roles(change->was, DC_MATRIX_SLOTS)) {
            *attribute = (dc_attribute){.constant = {0, 0, 0, 1}};
        }
    }
    return true;
}

bool dc_set_matrix_stride(const dc_alteration *change) {
    if (dc_has_instance_matrices(change->was) && dc_instance_reach(change->was) > 1) {
        for (int column = 0; column < 4; column++) {
            change->draw->attributes[DC_SLOT_MATRIX + column].stride = change->value;
        }
    }
    return true;
}

bool dc_set_column_spacing(const dc_alteration *change) {
    dc_attribute *columns = &change->draw->attributes[DC_SLOT_MATRIX];
    for (uint64_t column = 1; dc_has_instance_matrices(change->was) && column < 4; column++) {
        columns[column].offset = columns[0].offset + column * change->value;
    }
    return true;
}

static dc_mat4 transposed(const dc_alteration *change, const dc_mat4 *all, uint64_t index) {
    (void)change;
    return dc_mat4_transpose(&all[index]);
}

bool dc_transpose(const dc_alteration *change) {
    dc_draw *draw = change->draw;
    if (change->how & DC_TRANSPOSE_CAMERA) {
        draw->view_projection = dc_mat4_transpose(&draw->view_projection);
    }
    for (uint32_t p = 0; change->how & DC_TRANSPOSE_PART && p < draw->part_count; p++) {
        draw->parts[p].transform = dc_mat4_transpose(&draw->parts[p].transform);
    }
    return !(change->how & DC_TRANSPOSE_INSTANCE) || edit_matrices(change, transposed);
}

static bool has_part_transforms(const dc_draw *draw) {
    const dc_mat4 identity = dc_mat4_identity();
    for (uint32_t p = 0; p < draw->part_count; p++) {
        if (!dc_mat4_equal(&draw->parts[p].transform, &identity)) {
            return true;
        }
    }
    return false;
}

/* The camera acts first, on the positions themselves, which leaves the lighting as it was. */
static bool apply_camera_first(const dc_alteration *change) {
    dc_draw *draw = change->draw;
    dc_attribute *position = &draw->attributes[DC_SLOT_POSITION];
    const uint64_t count = dc_mesh_vertex_count(change->scene, draw);
    float *values = dc_copy_array(change->scene, position, count, count, change->error);
    for (uint64_t i = 0; values && i < count; i++) {
        float moved[4];
        dc_mat4_apply(&draw->view_projection, values + 4 * i, moved);
        memcpy(values + 4 * i, moved, sizeof moved);
    }
    draw->view_projection = dc_mat4_identity();
    return values != NULL;
}

bool dc_reorder(const dc_alteration *change) {
    dc_draw *draw = change->draw;
    if (draw->shading) {
        return true;
    }
    if (change->how & DC_MULTIPLY_INSTANCE_FIRST && dc_has_instance_matrices(draw)) {
        draw->order = DC_ORDER_INSTANCE_VP_PART;
    }
    if (change->how & DC_MULTIPLY_PART_FIRST && has_part_transforms(draw)) {
        draw->order = DC_ORDER_VP_PART_INSTANCE;
    }
    const dc_attribute *position = &draw->attributes[DC_SLOT_POSITION];
    return !(change->how & DC_MULTIPLY_CAMERA_LAST) || !position->enabled || position->divisor ||
           apply_camera_first(change);
}
