/* Where frames end, also in a program that never swaps; and the end of the program at the limit.
 * The functions need the process's lock. */
#ifndef DC_CAPTURE_PRELOAD_FRAMES_H
#define DC_CAPTURE_PRELOAD_FRAMES_H

#include "capture/preload/context.h"

/* Gives the context its number, if it has none. */
void dc_frames_introduce(dc_context *context);

/* False past the frame limit. */
bool dc_frames_are_recorded(const dc_context *context);

/* Whether a draw is to be recorded. Past the frame limit it is not, or the program ends here. */
bool dc_frames_admit_draw(dc_context *context);

/* Fills in the draw's context. */
void dc_frames_note_draw(dc_context *context, dc_record_draw *draw);

/* RGBA rows, for free(), of the framebuffer that the frame ended in; NULL if it cannot be read. */
uint8_t *dc_screenshot(dc_context *context, GLint framebuffer, const GLint size[2]);

#endif
