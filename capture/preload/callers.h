/* The places in the program that call GL. */
#ifndef DC_CAPTURE_PRELOAD_CALLERS_H
#define DC_CAPTURE_PRELOAD_CALLERS_H

#include "capture/preload/hooks.h"

/* Sends the caller if it is new. Needs the lock, and may let go of it for a while. */
uint32_t dc_caller_id(const dc_hooked_call *call);

#endif
