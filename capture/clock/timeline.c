/* A loop that waits for the clock needs time to pass. A loop that waits for another thread must
 * not move it, or the picture would depend on how long that took. Both look alike at first, so the
 * clock is held for a while. A site that outlasts this is known to wait for the clock. */
#include "capture/clock/timeline.h"

#include "base/memory.h"
#include "capture/clock/stand_in.h"

#include <unistd.h>

#define FRAME_STEP INT64_C(16666667)

/* Noon on 1 January 2024, UTC. Both origins are meant to lie in the real past, so that a deadline
 * that reaches the kernel unconverted comes early rather than never. */
#define CALENDAR_ORIGIN (INT64_C(1704110400) * DC_SECOND)
#define UPTIME_ORIGIN (10 * DC_SECOND)
#define LATEST_SECOND INT64_C(4000000000)

/* How long the clock is held, in a program with one thread and with more. */
#define PATIENCE_ALONE (DC_SECOND / 4)
#define PATIENCE_IN_COMPANY DC_SECOND

/* A wait this short is taken for polling even the first time. */
#define POLLING_WAIT (2 * DC_MILLISECOND)

/* So many reads with no draw may be a busy-wait. In one, each read takes a tick. */
#define BUSY_READS 1000U
#define BUSY_TICK (100 * DC_MICROSECOND)

/* The last resort, for a slow loop or an unknown way to wait: real time, until the frame ends. */
#define STALLED_READS 256U
#define STALLED_TIME (10 * DC_SECOND)

#define CLOCK_SITES 16U

static _Atomic int64_t frame_time;
static _Atomic bool has_company;

static DC_THREAD_LOCAL struct {
    int64_t time;
    int64_t slept_until; /* becomes its time if it looks before the frame ends */
    bool draws, is_helper;
    uintptr_t clock_sites[CLOCK_SITES];
    uint32_t clock_site_count;

    /* What it did since the frame's time last changed. Times of reads are real. */
    struct {
        int64_t frame_time, held, first_read, last_read, first_busy_read, last_length;
        uint64_t reads, busy_reads, reads_at_last_wait;
        uintptr_t last_site;
    } lately;
} thread;

int64_t dc_clock_origin(clockid_t clock) {
    switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_TAI:
        return CALENDAR_ORIGIN;
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_BOOTTIME:
        return UPTIME_ORIGIN;
    case CLOCK_PROCESS_CPUTIME_ID:
    case CLOCK_THREAD_CPUTIME_ID:
        return 0;
    default:
        return -1;
    }
}

clockid_t dc_clock_of_deadline(const struct timespec *deadline) {
    return deadline && dc_nanoseconds(deadline) > CALENDAR_ORIGIN / 2 ? CLOCK_REALTIME
                                                                      : CLOCK_MONOTONIC;
}

int64_t dc_real_time(clockid_t clock) {
    static __typeof__(&clock_gettime) _Atomic read_clock;
    if (!read_clock) {
        read_clock = (__typeof__(&clock_gettime))dc_next_symbol("clock_gettime");
    }
    struct timespec time = {0};
    read_clock(clock, &time);
    return dc_nanoseconds(&time);
}

int64_t dc_nanoseconds(const struct timespec *time) {
    return DC_MAX(DC_MIN(time->tv_sec, LATEST_SECOND), -1) * DC_SECOND + time->tv_nsec % DC_SECOND;
}

struct timespec dc_timespec(int64_t nanoseconds) {
    return (struct timespec){nanoseconds / DC_SECOND, nanoseconds % DC_SECOND};
}

static void catch_up(void) {
    const int64_t time = frame_time;
    if (thread.lately.frame_time != time) {
        thread.lately = (__typeof__(thread.lately)){.frame_time = time};
        thread.time = DC_MAX(thread.time, time);
    }
}

int64_t dc_timeline_peek(void) {
    catch_up();
    return DC_MAX(thread.time, thread.slept_until);
}

static int64_t patience(void) {
    return has_company ? PATIENCE_IN_COMPANY : PATIENCE_ALONE;
}

static bool waits_for_clock(uintptr_t site, int64_t held) {
    for (uint32_t i = 0; i < CLOCK_SITES; i++) {
        if (thread.clock_sites[i] == site) {
            return true;
        }
    }
    if (held >= patience()) {
        thread.clock_sites[thread.clock_site_count++ % CLOCK_SITES] = site;
    }
    return held >= patience();
}

int64_t dc_timeline_read(uintptr_t site) {
    thread.time = dc_timeline_peek();
    int64_t real = dc_real_time(CLOCK_MONOTONIC);
    if (!thread.lately.reads++) {
        thread.lately.first_read = real;
    }
    if (!thread.lately.busy_reads++) {
        thread.lately.first_busy_read = real;
    }
    if (thread.lately.reads > STALLED_READS && real - thread.lately.first_read > STALLED_TIME) {
        thread.time += real - thread.lately.last_read;
    } else if (thread.lately.busy_reads > BUSY_READS &&
               waits_for_clock(site, real - thread.lately.first_busy_read)) {
        /* Never faster than real time, which would cut a time-out short. */
        while (real - thread.lately.last_read < BUSY_TICK) {
            real = dc_real_time(CLOCK_MONOTONIC);
        }
        thread.time += BUSY_TICK;
    }
    thread.lately.last_read = real;
    return thread.time;
}

dc_wait dc_wait_begin(dc_wait_kind kind, uintptr_t site, int64_t length) {
    if (length <= 0) {
        return (dc_wait){0};
    }
    return (dc_wait){kind, site, length, dc_timeline_peek(), dc_real_time(CLOCK_MONOTONIC)};
}

/* Only the threads that may decide the picture are held: the first, and those that draw. */
static bool may_be_polling(const dc_wait *wait) {
    if (wait->kind == DC_WAIT_SLEEP_UNTIL || (thread.is_helper && !thread.draws) ||
        (!has_company && wait->kind != DC_WAIT_FOR_FILE)) {
        return false;
    }
    return wait->length <= POLLING_WAIT ||
           (wait->site == thread.lately.last_site && wait->length == thread.lately.last_length);
}

void dc_wait_end(const dc_wait *wait, bool ran_out) {
    if (!wait->length) {
        return;
    }
    catch_up();
    const int64_t waited =
        ran_out ? wait->length
                : DC_MIN(dc_real_time(CLOCK_MONOTONIC) - wait->real_start, wait->length);
    const bool looked = thread.lately.reads != thread.lately.reads_at_last_wait;
    const bool counts = ran_out ? !may_be_polling(wait) ||
                                      (looked && waits_for_clock(wait->site, thread.lately.held))
                                : looked && thread.lately.held >= patience();
    if (counts) {
        thread.slept_until = DC_MAX(thread.slept_until, wait->start + waited);
        /* Its next deadline follows from this one, whether or not it reads the clock. */
        if (wait->kind == DC_WAIT_SLEEP_UNTIL) {
            thread.time = dc_timeline_peek();
        }
        thread.lately.reads = 0;
    } else if (looked) {
        thread.lately.held += waited;
    }
    thread.lately.busy_reads = 0;
    thread.lately.reads_at_last_wait = thread.lately.reads;
    if (ran_out) {
        thread.lately.last_site = wait->site;
        thread.lately.last_length = wait->length;
    }
}

void dc_timeline_note_company(void) {
    has_company = true;
}

void dc_timeline_start_thread(int64_t time) {
    thread.time = time;
    thread.is_helper = true;
}

void drawcheck_clock_note_draw(void) {
    thread.draws = true;
    thread.lately.busy_reads = 0;
}

/* The capture library's lock keeps two threads from ending frames at once. */
void drawcheck_clock_end_frame(void) {
    catch_up();
    thread.slept_until = 0;
    frame_time = thread.time + FRAME_STEP;
}
