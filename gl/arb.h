/* The fixed shader as ARB vertex and fragment programs, for matrices folded on the CPU. */
#ifndef DC_GL_ARB_H
#define DC_GL_ARB_H

#include "gl/job.h"

/* The texture coordinates that carry an instance's colour, and the four columns of its matrix. */
enum {
    DC_ARB_TINT_UNIT = 3,
    DC_ARB_MATRIX_UNIT = 4
};

extern const dc_gl_pipeline dc_arb_pipeline;
extern const dc_shader_part dc_arb_programs;

#endif
