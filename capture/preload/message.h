/* What the driver says of a call that it has just rejected. */
#ifndef DC_CAPTURE_PRELOAD_MESSAGE_H
#define DC_CAPTURE_PRELOAD_MESSAGE_H

#include "capture/preload/context.h"

#define DC_MESSAGE_BYTES 400

/* A rejected call has no effect, so it is made once more, with our debug callback in place of the
 * program's. The message is empty if the driver has none. */
void dc_driver_message(const dc_hooked_call *call, char message[DC_MESSAGE_BYTES]);

#endif
