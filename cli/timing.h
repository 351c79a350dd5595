/* The median time of whole, warm frames: from the clear to finished pixels, with no readback. */
#ifndef DC_CLI_TIMING_H
#define DC_CLI_TIMING_H

#include "gl/render.h"
#include "ref/render.h"

/* `frames` may be 0: then at least 5, and more until half a second has passed. */
bool dc_time_reference(dc_renderer *renderer, const dc_scene *scene, uint32_t frames,
                       double *milliseconds, dc_error *error);
bool dc_time_gl(dc_gl_job *job, uint32_t frames, double *milliseconds, dc_error *error);

#endif
