/* Compiles and links GLSL. */
#ifndef DC_GL_PROGRAM_H
#define DC_GL_PROGRAM_H

#include "gl/functions.h"

/* inputs[i], where it is not NULL, is bound to location i. On failure returns 0, and the error
 * has the driver's log. */
GLuint dc_gl_program_link(const dc_gl *gl, const char *vertex_source, const char *fragment_source,
                          const char *const *inputs, uint32_t input_count, dc_error *error);

/* Its two steps, for a program with other shaders or bindings. */
bool dc_gl_program_attach(const dc_gl *gl, GLuint program, GLenum stage, const char *source,
                          dc_error *error);
bool dc_gl_program_link_attached(const dc_gl *gl, GLuint program, dc_error *error);

#endif
