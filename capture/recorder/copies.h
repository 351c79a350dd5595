/* Blits, copies and the making of mipmaps. */
#ifndef DC_CAPTURE_RECORDER_COPIES_H
#define DC_CAPTURE_RECORDER_COPIES_H

#include "capture/recorder/surfaces.h"

/* Call it after a level is written: compatibility contexts may then make mipmaps unasked. */
void dc_record_automatic_mipmaps(dc_context *context, dc_live_image written);

#endif
