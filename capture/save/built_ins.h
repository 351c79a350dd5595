/* The values of GLSL's built-in uniforms, worked out from GL's state (GLSL 4.60, 7.4). */
#ifndef DC_CAPTURE_SAVE_BUILT_INS_H
#define DC_CAPTURE_SAVE_BUILT_INS_H

#include "capture/history/event.h"

/* Writes all of its elements. It leaves the words of one that it does not know. */
void dc_built_in_uniform(const dc_recorded_call *call, const dc_shader_variable *uniform,
                         uint32_t *words);

#endif
