/* The time that the program sees. It stands still during a frame, and steps at the frame's end.
 * A thread that waits for the clock runs ahead of it, so that its wait ends.
 * All times are in nanoseconds, and the program's count from its start. */
#ifndef DC_CAPTURE_CLOCK_TIMELINE_H
#define DC_CAPTURE_CLOCK_TIMELINE_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define DC_SECOND INT64_C(1000000000)
#define DC_MILLISECOND INT64_C(1000000)
#define DC_MICROSECOND INT64_C(1000)

/* A place in the program. The stack's depth tells apart the callers of a wrapper like SDL_Delay. */
#define SITE ((uintptr_t)__builtin_return_address(0) * 31 + (uintptr_t)__builtin_frame_address(0))

/* What a clock shows at the program's start; negative for one that is not fixed. */
int64_t dc_clock_origin(clockid_t clock);

/* For a call that does not say which clock its deadline is on. */
clockid_t dc_clock_of_deadline(const struct timespec *deadline);

int64_t dc_real_time(clockid_t clock);

/* Saturates, at over a century. */
int64_t dc_nanoseconds(const struct timespec *time);
struct timespec dc_timespec(int64_t nanoseconds);

/* The program reads the clock. */
int64_t dc_timeline_read(uintptr_t site);

/* This thread's time, with no effect on it. */
int64_t dc_timeline_peek(void);

typedef enum dc_wait_kind {
    DC_WAIT_SLEEP,
    DC_WAIT_SLEEP_UNTIL,
    DC_WAIT_FOR_THREAD, /* with a time-out, as is the next */
    DC_WAIT_FOR_FILE,
} dc_wait_kind;

typedef struct dc_wait {
    dc_wait_kind kind;
    uintptr_t site;
    int64_t length; /* 0 for a wait that is none of the program's, or has no time-out */
    int64_t start, real_start;
} dc_wait;

dc_wait dc_wait_begin(dc_wait_kind kind, uintptr_t site, int64_t length);
void dc_wait_end(const dc_wait *wait, bool ran_out);

/* The program starts a thread or a process, for which it may poll from now on. */
void dc_timeline_note_company(void);

/* In a new thread, with its parent's time. */
void dc_timeline_start_thread(int64_t time);

#endif
