/* The functions of the table of mistakes, and what `how` means to each. */
#ifndef DC_SCENE_MISTAKES_MAKERS_H
#define DC_SCENE_MISTAKES_MAKERS_H

#include "scene/mistakes/arrays.h"
#include "scene/mistakes/mistake.h"

/* indices.c */

enum {
    DC_BASE_NONE,
    DC_BASE_FIRST_INDEX,
    DC_BASE_TIMES_VALUE,
    DC_BASE_NOT_SUMMED,
    DC_BASE_ONE_LESS,
    DC_BASE_ONE_MORE
};
dc_mistake_maker dc_change_base_vertex;

dc_mistake_maker dc_drop_first_index;
dc_mistake_maker dc_scale_first_index; /* value: bytes for each index */

enum {
    DC_OFFSET_AS_DRAWN,
    DC_OFFSET_AS_STORED
};
dc_mistake_maker dc_change_index_type; /* value: bits */
dc_mistake_maker dc_narrow_indices;    /* value: bits */
dc_mistake_maker dc_enable_restart;    /* value: the index */

enum {
    DC_COUNT_PRIMITIVES,
    DC_COUNT_QUADS,
    DC_COUNT_WHOLE_QUADS,
    DC_COUNT_VERTICES,
    DC_COUNT_FAN,
    DC_COUNT_MESH_QUADS,
    DC_COUNT_MESH_VERTICES
};
dc_mistake_maker dc_change_count;

/* instances.c */

enum {
    DC_INSTANCES_HALF,
    DC_INSTANCES_VALUE,
    DC_INSTANCES_ONE_FEWER,
    DC_INSTANCES_MORE, /* by `value` */
    DC_INSTANCES_TWICE,
    DC_INSTANCES_SPARE
};
dc_mistake_maker dc_change_instance_count;

/* how: a set of slots, whose buffers are `value` times too small. With no slots, all instance
 * buffers hold `value` instances. */
dc_mistake_maker dc_shorten_instances;

enum {
    DC_REPEAT_FIRST_DRAW,
    DC_REPEAT_PREVIOUS_DRAW,
    DC_REPEAT_HALF,
    DC_REPEAT_BATCH /* of `value` instances */
};
dc_mistake_maker dc_drop_base_instance;

/* how: a set of slots, which get the divisor `value`. */
dc_mistake_maker dc_set_divisors;
dc_mistake_maker dc_drop_column_divisors; /* value: a set of columns */
dc_mistake_maker dc_leak_divisor;         /* how: a set of slots; value: the divisor */

/* matrices.c */

enum {
    DC_KEEP_NO_TRANSFORM,
    DC_KEEP_FIRST,
    DC_KEEP_LAST
};
dc_mistake_maker dc_drop_part_transform;
dc_mistake_maker dc_repeat_transform;

dc_mistake_maker dc_disable_columns;    /* value: a set of columns */
dc_mistake_maker dc_set_matrix_stride;  /* value: bytes */
dc_mistake_maker dc_set_column_spacing; /* value: bytes */

enum {
    DC_TRANSPOSE_INSTANCE = 1,
    DC_TRANSPOSE_PART = 2,
    DC_TRANSPOSE_CAMERA = 4
};
dc_mistake_maker dc_transpose;

enum {
    DC_MULTIPLY_INSTANCE_FIRST = 1,
    DC_MULTIPLY_PART_FIRST = 2,
    DC_MULTIPLY_CAMERA_LAST = 4
};
dc_mistake_maker dc_reorder;

/* state.c */

dc_mistake_maker dc_skip_normal_matrix;
dc_mistake_maker dc_reverse_winding;
dc_mistake_maker dc_disable_depth_test;
dc_mistake_maker dc_flip_rows;

#endif
