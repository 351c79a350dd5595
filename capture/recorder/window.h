/* The default framebuffer's buffers, as surfaces. */
#ifndef DC_CAPTURE_RECORDER_WINDOW_H
#define DC_CAPTURE_RECORDER_WINDOW_H

#include "capture/recorder/surfaces.h"

/* Its colours, or its depth and stencil; NULL if it has none. */
dc_live_surface *dc_window_surface(dc_context *context, bool depth);

/* After a swap, only the driver knows what they hold. */
void dc_window_swap(dc_context *context);

#endif
