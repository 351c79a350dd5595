/* The functions that tell the time. */
#include "capture/clock/stand_in.h"
#include "capture/clock/timeline.h"

#include <sys/time.h>
#include <sys/timeb.h>

#define NOW(clock) now(clock, CALLER, SITE)

static int64_t now(clockid_t clock, const void *caller, uintptr_t site) {
    return dc_is_program(caller) ? dc_clock_origin(clock) + dc_timeline_read(site)
                                 : dc_real_time(clock);
}

STAND_IN(int, clock_gettime, clockid_t clock, struct timespec *time) {
    if (dc_clock_origin(clock) < 0 || !time) {
        return REAL(clock_gettime)(clock, time);
    }
    *time = dc_timespec(NOW(clock));
    return 0;
}

STAND_IN(int, gettimeofday, struct timeval *time, void *zone) {
    if (time) {
        const struct timespec exact = dc_timespec(NOW(CLOCK_REALTIME));
        *time = (struct timeval){exact.tv_sec, exact.tv_nsec / DC_MICROSECOND};
    }
    return zone ? REAL(gettimeofday)(&(struct timeval){0}, zone) : 0;
}

STAND_IN(time_t, time, time_t *copy) {
    const time_t seconds = NOW(CLOCK_REALTIME) / DC_SECOND;
    if (copy) {
        *copy = seconds;
    }
    return seconds;
}

STAND_IN(int, timespec_get, struct timespec *time, int base) {
    if (base != TIME_UTC) {
        return REAL(timespec_get)(time, base);
    }
    *time = dc_timespec(NOW(CLOCK_REALTIME));
    return base;
}

STAND_IN(int, ftime, struct timeb *time) {
    const struct timespec exact = dc_timespec(NOW(CLOCK_REALTIME));
    *time = (struct timeb){.time = exact.tv_sec,
                           .millitm = (unsigned short)(exact.tv_nsec / DC_MILLISECOND)};
    return 0;
}

STAND_IN(clock_t, clock, void) {
    return NOW(CLOCK_PROCESS_CPUTIME_ID) / (DC_SECOND / CLOCKS_PER_SEC);
}

/* libstdc++ would call clock_gettime, but its own caller may be the program or a driver. */
STAND_IN_AS("_ZNSt6chrono3_V212steady_clock3nowEv", int64_t, steady_clock_now, void) {
    return NOW(CLOCK_MONOTONIC);
}

STAND_IN_AS("_ZNSt6chrono3_V212system_clock3nowEv", int64_t, system_clock_now, void) {
    return NOW(CLOCK_REALTIME);
}
