/* What a program's uniforms, samplers and blocks hold at a draw. */
#ifndef DC_CAPTURE_RECORDER_BINDINGS_H
#define DC_CAPTURE_RECORDER_BINDINGS_H

#include "capture/recorder/links.h"
#include "capture/recorder/targets.h"

#define DC_MOST_ACCESSES (DC_TARGET_IMAGES + 192)

typedef struct dc_accesses {
    dc_access items[DC_MOST_ACCESSES];
    size_t count;
} dc_accesses;

/* Adds them to the message as dc_event_call has them, and the textures to `accesses`. Sends the
 * buffers. Returns NULL, or why the reference cannot read them. */
const char *dc_bindings_add(dc_context *context, const dc_live_link *link, dc_outgoing *message,
                            dc_accesses *accesses);

#endif
