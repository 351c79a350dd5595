/* What is attached to the bound framebuffers. */
#ifndef DC_CAPTURE_RECORDER_TARGETS_H
#define DC_CAPTURE_RECORDER_TARGETS_H

#include "capture/recorder/borrowing.h"

/* A draw's or a clear's: each colour, depth and stencil. */
#define DC_TARGET_IMAGES (DC_MAX_COLOR_TARGETS + 2)

typedef struct dc_live_target {
    dc_live_image colors[DC_MAX_COLOR_TARGETS], depth, stencil;
    bool unknown; /* something is attached that the reference cannot draw into */
} dc_live_target;

/* With the draw buffers applied. */
void dc_target_drawn(dc_context *context, dc_live_target *target);

/* Its first colour is the read buffer. */
void dc_target_read(dc_context *context, dc_live_target *target);

/* Tells drawcheck of those that it does not know, even if nothing reads or writes them. */
dc_event_target dc_target_record(dc_context *context, const dc_live_target *target);

/* So that a frame that does not end in a swap has a picture. */
void dc_target_note_color(dc_context *context, dc_live_image color);

/* The scissor box, or one that takes in everything. */
void dc_scissor_area(const dc_context *context, int32_t area[4]);

/* GL_FRAMEBUFFER_SRGB, which ES has always on. */
bool dc_encodes_srgb(const dc_context *context);

#endif
