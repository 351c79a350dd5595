/* Instance matrices whose values do not fit the way that the shader multiplies them. */
#include "capture/analysis/rules.h"

#include "base/memory.h"

#include <math.h>

#define SAMPLED_INSTANCES 16U

/* Rounding leaves less than this where the last row should be zero. */
#define NOT_ZERO 1e-4F

/* Whether the first instances' matrices all have a last row of 0, 0, 0, 1; and whether any of them
 * translates. */
static bool are_affine(const dc_rule_case *work, bool *translates) {
    const dc_scene *scene = work->mapped->scene;
    const dc_draw *draw = &scene->draws[work->index];
    const dc_part *part = &draw->parts[work->view.busiest_part];
    *translates = false;
    for (uint32_t instance = 0; instance < DC_MIN(part->instance_count, SAMPLED_INSTANCES);
         instance++) {
        for (uint32_t column = 0; column < 4; column++) {
            const dc_attribute *attribute = &draw->attributes[DC_SLOT_MATRIX + column];
            float value[4];
            if (!attribute->enabled || !attribute->divisor ||
                !dc_element_read(scene, attribute, dc_element_index(attribute, part, 0, instance),
                                 value) ||
                value[3] != (column == 3 ? 1.0F : 0.0F)) {
                return false;
            }
            *translates |= column == 3 && (value[0] != 0 || value[1] != 0 || value[2] != 0);
        }
    }
    return true;
}

static const char *matrix_name(const dc_rule_case *work) {
    return work->mapped->names[work->index].names[DC_SLOT_MATRIX];
}

/* Lint finds the opposite case: row-major data in a shader that multiplies matrix * vector. */
void dc_rule_row_convention(dc_rule_case *work) {
    const dc_matrix_use *use = work->roles->matrix_use;
    bool translates;
    if (use && use->applied == DC_APPLIED_TO_ROWS && are_affine(work, &translates) && translates) {
        dc_finding *finding = dc_rule_fire(work, "matrix-transposed", matrix_name(work));
        dc_finding_say(finding,
                       "has column-major matrices in \"%s\", but its shader puts the "
                       "vector on their left or transposes them, so their translation ends up in w",
                       matrix_name(work));
        dc_finding_fix(finding, "write %s * position in the shader, or transpose the data",
                       matrix_name(work));
    }
}

static bool is_projection(const dc_mat4 *matrix) {
    return fabsf(matrix->m[3]) + fabsf(matrix->m[7]) + fabsf(matrix->m[11]) > NOT_ZERO;
}

void dc_rule_multiply_order(dc_rule_case *work) {
    const dc_draw_view *view = &work->view;
    const dc_record_program *program = &view->shader->record;
    const dc_matrix_use *use = work->roles->matrix_use;
    const size_t first = view->calls[0].first_matrix;
    if (!use || use->applied != DC_APPLIED_TO_COLUMNS || first == DC_NO_MATRICES) {
        return;
    }
    for (uint32_t i = 0; i < program->matrix_count; i++) {
        bool translates;
        if ((use->followed_by >> i & 1) && is_projection(&view->frame->matrices[first + i]) &&
            are_affine(work, &translates)) {
            dc_finding *finding = dc_rule_fire(work, "multiply-order", matrix_name(work));
            dc_finding_say(finding,
                           "applies \"%s\" after the projection in \"%s\", so its instances "
                           "are placed in clip space",
                           matrix_name(work), program->matrices[i].name);
            dc_finding_fix(finding,
                           "write %s * %s * position in the shader: the rightmost matrix "
                           "acts first",
                           program->matrices[i].name, matrix_name(work));
            return;
        }
    }
}
