/* How a program's vertex shader uses its inputs, from its text. Names are only ever a tie-break. */
#ifndef DC_CAPTURE_READER_SHADER_H
#define DC_CAPTURE_READER_SHADER_H

#include "capture/shared/glsl.h"
#include "capture/shared/record.h"

enum {
    DC_APPLIED_TO_COLUMNS = 1, /* matrix * vector */
    DC_APPLIED_TO_ROWS = 2     /* vector * matrix, or transposed first */
};

typedef struct dc_matrix_use {
    uint32_t applied;          /* 0 if it is never multiplied; both bits if that cannot be told */
    char next[DC_RECORD_NAME]; /* the matrix after it, if it always comes first in a product */
} dc_matrix_use;

/* A mat4 input, or four vec4 inputs that the shader makes one of. */
typedef struct dc_instance_matrix {
    bool present;
    uint32_t columns[4]; /* of the program's */
    dc_matrix_use use;
} dc_instance_matrix;

typedef struct dc_shader {
    dc_record_program record;
    bool has_source;
    bool reads_instance_id, reads_vertex_id;
    bool moves_position[DC_MAX_COLUMNS];
    bool is_point[DC_MAX_COLUMNS];    /* it appears as vec4(name, ...) */
    dc_slot named_as[DC_MAX_COLUMNS]; /* the role that its name suggests, or DC_SLOT_COUNT */
    bool named_per_instance[DC_MAX_COLUMNS];
    dc_instance_matrix matrix;
    dc_matrix_use store_uses[DC_MAX_STORES];
    double precision; /* the relative error that drivers may make in gl_Position */
} dc_shader;

/* Fills in all but `record`, which it reads. */
bool dc_shader_study(dc_shader *shader, const char *source, dc_error *error);

/* The use of the matrix called `name`, or of the elements of an array of that name. */
dc_matrix_use dc_matrix_use_of(const dc_glsl *glsl, const char *name, bool array);

/* The use of the matrix that tokens `first` to `last` stand for. */
dc_matrix_use dc_matrix_use_at(const dc_glsl *glsl, size_t first, size_t last);

#endif
