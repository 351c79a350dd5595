/* Which events something depends on. Each function returns a flag for each event, for free(). */
#ifndef DC_CAPTURE_HISTORY_NEEDS_H
#define DC_CAPTURE_HISTORY_NEEDS_H

#include "capture/history/history.h"

/* For all surfaces that the program can still use, and all frames that have not ended. */
bool *dc_history_needs(const dc_history *history, dc_error *error);

/* For the frame's picture and its own calls. `forgotten` is NULL, or has a flag for each surface,
 * by its number: what earlier frames drew into it, or the driver says that it held, is left out. */
bool *dc_recording_needs(const dc_recording *recording, const dc_events *events,
                         const bool *forgotten, dc_error *error);

static inline bool dc_event_is_readback(const dc_event *event) {
    return event->kind == DC_EVENT_TEXELS && event->texels.origin >= DC_ORIGIN_DRIVER;
}

#endif
