/* The functions of the table of rules. */
#ifndef DC_SCENE_LINT_RULES_H
#define DC_SCENE_LINT_RULES_H

#include "scene/lint/call.h"

#include <inttypes.h>

/* True if the call has the fault. It has then filled in the predicate and the fix, and may have
 * set the slot, the instances, `hint` and `pattern`. The call draws something. */
typedef bool dc_lint_rule(const dc_lint_call *call, dc_finding *finding);

/* indices.c */
dc_lint_rule dc_lint_index_type, dc_lint_index_offset, dc_lint_first_index, dc_lint_index_overflow,
    dc_lint_restart, dc_lint_count_in_triangles, dc_lint_count_from_vertices, dc_lint_index_range,
    dc_lint_incomplete;

/* vertices.c */
dc_lint_rule dc_lint_base_vertex_missing, dc_lint_base_vertex_wrong, dc_lint_vertex_range,
    dc_lint_divisor_leaked;

/* instances.c */
dc_lint_rule dc_lint_column_disabled, dc_lint_divisor_missing, dc_lint_column_divisor,
    dc_lint_divisor_wrong, dc_lint_matrix_offsets, dc_lint_matrix_stride, dc_lint_instance_count,
    dc_lint_instance_buffer, dc_lint_base_instance;

/* matrices.c */
dc_lint_rule dc_lint_not_finite, dc_lint_transposed, dc_lint_repeated_transform, dc_lint_singular,
    dc_lint_handedness;

#endif
