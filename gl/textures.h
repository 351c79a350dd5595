/* The scene's textures as GL objects. */
#ifndef DC_GL_TEXTURES_H
#define DC_GL_TEXTURES_H

#include "gl/job.h"

/* Uploads those of this draw that are new; skips if the driver cannot take one. */
bool dc_textures_prepare(dc_gl_job *job, const dc_draw *draw, dc_error *error);

/* Binds the sampler's texture. If the sampler is off or NULL, that is one texel that changes
 * nothing: transparent for the overlay's unit, else white. */
void dc_textures_bind(dc_gl_job *job, uint32_t unit, const dc_sampler *sampler);

void dc_textures_unbind(dc_gl_job *job);
void dc_textures_delete(dc_gl_job *job);

#endif
