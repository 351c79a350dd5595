/* Runs a shader with no rasterizer, on every instruction set that this CPU has. */
#ifndef DC_TESTS_RUNNING_SHADERS_H
#define DC_TESTS_RUNNING_SHADERS_H

#include "ref/routine.h"

typedef struct shader_run {
    dc_bindings bindings; /* with no uniforms, it gets their initializers */
    uint32_t count;
    dc_row in[8];  /* by the word of the inputs, or within the varying; the index for other ports */
    dc_row out[8]; /* the first outputs, in the routine's order */
} shader_run;

/* Either text may be NULL. A fragment shader alone gets a vertex shader that writes nothing. */
dc_ir *try_compiling(const char *vertex, const char *fragment, dc_error *error);
dc_ir *compile_shaders(const char *vertex, const char *fragment);

/* Fails the test unless all sets give the same bits. Returns false if a loop passed the limit. */
bool run_shader(const dc_ir *ir, dc_routine_kind kind, shader_run *run);

uint32_t bits_of_float(float value);
float float_of_bits(uint32_t bits);

#endif
