/* Time-outs as the program gives them, made into waits of the timeline. */
#ifndef DC_CAPTURE_CLOCK_WAITS_H
#define DC_CAPTURE_CLOCK_WAITS_H

#include "capture/clock/timeline.h"

/* `length` may be NULL, for no limit. */
dc_wait dc_wait_for(dc_wait_kind kind, const void *caller, uintptr_t site,
                    const struct timespec *length);

/* A deadline on the program's clock is as far away on the real one. For such a deadline this fills
 * in `real`, and points `*deadline` at it. */
dc_wait dc_wait_until(dc_wait_kind kind, const void *caller, uintptr_t site, clockid_t clock,
                      const struct timespec **deadline, struct timespec *real);

#endif
