/* Queries the state that a draw is made in. */
#ifndef DC_CAPTURE_RECORDER_STATE_H
#define DC_CAPTURE_RECORDER_STATE_H

#include "capture/recorder/targets.h"

/* Fills in all but the state's own target. Returns NULL, or why the reference cannot draw in it. */
const char *dc_query_state(dc_context *context, const dc_live_target *target,
                           dc_event_state *state);

/* Only in a compatibility context. */
void dc_query_fixed_state(dc_context *context, dc_event_fixed *fixed);
void dc_query_clip_plane(const dc_context *context, uint32_t plane, float equation[4]);

/* A bit for each channel, red lowest. */
uint32_t dc_query_color_mask(const dc_context *context, GLuint draw_buffer);

/* Its low eight bits. */
uint32_t dc_query_stencil_mask(const dc_context *context, GLenum name);

/* Four floats that GL may clamp when they are asked for. */
void dc_query_unclamped(const dc_context *context, GLenum name, void *color);

/* Whether calls go into a display list, and are not carried out. */
bool dc_query_compiles_list(const dc_context *context);

#endif
