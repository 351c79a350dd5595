/* The GLSL text for a set of features, in the context's dialect. */
#ifndef DC_GL_SHADER_SOURCE_H
#define DC_GL_SHADER_SOURCE_H

#include "gl/shader.h"

#define DC_INPUT_NAME_SIZE 32

/* For free(). */
char *dc_shader_source(const dc_gl *gl, const dc_shader_key *key, GLenum stage, dc_error *error);

/* The attribute at a slot's location. False for the later columns of a mat4. */
bool dc_shader_input_name(const dc_shader_key *key, dc_slot slot, char name[DC_INPUT_NAME_SIZE]);

#endif
