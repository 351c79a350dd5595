/* What the two programmable pipelines share: a batch's shader, and its inputs. */
#ifndef DC_GL_SHADING_H
#define DC_GL_SHADING_H

#include "gl/job.h"

/* Gets a shader with the features that the batch needs, and sets up its arrays. */
bool dc_shading_prepare(dc_gl_job *job, dc_batch *batch, dc_error *error);

/* Binds the textures and arrays that the shader reads; neutral ones where the batch has none. */
void dc_shading_bind_inputs(dc_gl_job *job, dc_batch *batch);

#endif
