/* The render state that every pipeline shares: culling, depth, blending, restart, point size. */
#ifndef DC_GL_STATE_H
#define DC_GL_STATE_H

#include "gl/job.h"

/* Skips if the driver cannot set this draw's state. */
bool dc_state_check(dc_gl_job *job, const dc_draw *draw, dc_error *error);

/* Sets what differs from the state before. NULL, before or now, is that of a new context. */
void dc_state_apply(dc_gl_job *job, const dc_draw *draw);

/* The features that this draw's primitive restart needs in this context. */
uint64_t dc_restart_features(const dc_gl *gl, const dc_draw *draw);

static inline void dc_gl_switch(const dc_gl *gl, GLenum capability, bool on) {
    (on ? gl->Enable : gl->Disable)(capability);
}

#endif
