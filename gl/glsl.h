/* The pipeline of every technique that uses GLSL. */
#ifndef DC_GL_GLSL_H
#define DC_GL_GLSL_H

#include "gl/job.h"

extern const dc_gl_pipeline dc_glsl_pipeline;

/* The uniforms that change between the calls of a batch. */
void dc_glsl_set_part(const dc_gl_job *job, const dc_batch *batch, const dc_mat4 *transform,
                      const float color[4]);

/* One instanced call for each part. */
void dc_glsl_draw_parts(dc_gl_job *job, dc_batch *batch);

#endif
