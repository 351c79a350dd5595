/* Sleeps and time-outs take their real time, and tell the timeline how they ended. */
#include "capture/clock/waits.h"

#include "base/memory.h"
#include "capture/clock/stand_in.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/timerfd.h>
#include <threads.h>
#include <unistd.h>

static bool is_valid(const struct timespec *time) {
    return time && time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < DC_SECOND;
}

dc_wait dc_wait_for(dc_wait_kind kind, const void *caller, uintptr_t site,
                    const struct timespec *length) {
    return dc_wait_begin(kind, site,
                         is_valid(length) && dc_is_program(caller) ? dc_nanoseconds(length) : 0);
}

dc_wait dc_wait_until(dc_wait_kind kind, const void *caller, uintptr_t site, clockid_t clock,
                      const struct timespec **deadline, struct timespec *real) {
    const int64_t origin = dc_clock_origin(clock);
    if (!is_valid(*deadline) || origin < 0 || !dc_is_program(caller)) {
        return (dc_wait){0};
    }
    const int64_t length = DC_MAX(dc_nanoseconds(*deadline) - origin - dc_timeline_peek(), 0);
    *real = dc_timespec(dc_real_time(clock) + length);
    *deadline = real;
    return dc_wait_begin(kind, site, length);
}

/* Each of these is a stand-in's whole body. `ran_out` is an expression of `result`. */
#define FINISH(call, ran_out)                                                                      \
    const __typeof__(call) result = (call);                                                        \
    dc_wait_end(&wait, ran_out);                                                                   \
    return result
#define WAIT_FOR(kind, length, call, ran_out)                                                      \
    const dc_wait wait = dc_wait_for(kind, CALLER, SITE, length);                                  \
    FINISH(call, ran_out)
#define WAIT_UNTIL(clock, call, ran_out)                                                           \
    struct timespec real;                                                                          \
    const dc_wait wait = dc_wait_until(DC_WAIT_FOR_THREAD, CALLER, SITE, clock, &deadline, &real); \
    FINISH(call, ran_out)
#define POLL(length, call) WAIT_FOR(DC_WAIT_FOR_FILE, length, call, result == 0)

#define IN_UNITS(count, per_second)                                                                \
    (&(struct timespec){(count) / (per_second),                                                    \
                        (count) % (per_second) * (DC_SECOND / (per_second))})

typedef const struct timespec *time_limit;

STAND_IN(unsigned, sleep, unsigned seconds) {
    WAIT_FOR(DC_WAIT_SLEEP, IN_UNITS(seconds, 1), REAL(sleep)(seconds), result == 0);
}

STAND_IN(int, usleep, useconds_t length) {
    WAIT_FOR(DC_WAIT_SLEEP, IN_UNITS(length, 1000000), REAL(usleep)(length), result == 0);
}

STAND_IN(int, nanosleep, time_limit length, struct timespec *left) {
    WAIT_FOR(DC_WAIT_SLEEP, length, REAL(nanosleep)(length, left), result == 0);
}

STAND_IN(int, thrd_sleep, time_limit length, struct timespec *left) {
    WAIT_FOR(DC_WAIT_SLEEP, length, REAL(thrd_sleep)(length, left), result == 0);
}

STAND_IN(int, clock_nanosleep, clockid_t clock, int flags, time_limit time, struct timespec *left) {
    struct timespec real;
    const dc_wait wait = flags & TIMER_ABSTIME
                             ? dc_wait_until(DC_WAIT_SLEEP_UNTIL, CALLER, SITE, clock, &time, &real)
                             : dc_wait_for(DC_WAIT_SLEEP, CALLER, SITE, time);
    FINISH(REAL(clock_nanosleep)(clock, flags, time, left), result == 0);
}

STAND_IN(int, poll, struct pollfd *files, nfds_t count, int limit) {
    POLL(IN_UNITS(limit, 1000), REAL(poll)(files, count, limit));
}

STAND_IN_AS("__poll_chk", int, checked_poll, struct pollfd *files, nfds_t count, int limit,
            size_t size) {
    POLL(IN_UNITS(limit, 1000), REAL(checked_poll)(files, count, limit, size));
}

STAND_IN(int, ppoll, struct pollfd *files, nfds_t count, time_limit limit, const sigset_t *mask) {
    POLL(limit, REAL(ppoll)(files, count, limit, mask));
}

STAND_IN_AS("__ppoll_chk", int, checked_ppoll, struct pollfd *files, nfds_t count, time_limit limit,
            const sigset_t *mask, size_t size) {
    POLL(limit, REAL(checked_ppoll)(files, count, limit, mask, size));
}

STAND_IN(int, select, int count, fd_set *in, fd_set *out, fd_set *odd, struct timeval *limit) {
    const struct timespec exact = limit
                                      ? (struct timespec){limit->tv_sec + limit->tv_usec / 1000000,
                                                          limit->tv_usec % 1000000 * DC_MICROSECOND}
                                      : (struct timespec){0};
    WAIT_FOR(count ? DC_WAIT_FOR_FILE : DC_WAIT_SLEEP, &exact,
             REAL(select)(count, in, out, odd, limit), result == 0);
}

STAND_IN(int, pselect, int count, fd_set *in, fd_set *out, fd_set *odd, time_limit limit,
         const sigset_t *mask) {
    POLL(limit, REAL(pselect)(count, in, out, odd, limit, mask));
}

STAND_IN(int, epoll_wait, int file, struct epoll_event *events, int count, int limit) {
    POLL(IN_UNITS(limit, 1000), REAL(epoll_wait)(file, events, count, limit));
}

STAND_IN(int, epoll_pwait, int file, struct epoll_event *events, int count, int limit,
         const sigset_t *mask) {
    POLL(IN_UNITS(limit, 1000), REAL(epoll_pwait)(file, events, count, limit, mask));
}

STAND_IN(int, pthread_cond_timedwait, pthread_cond_t *condition, pthread_mutex_t *mutex,
         time_limit deadline) {
    WAIT_UNTIL(dc_clock_of_deadline(deadline),
               REAL(pthread_cond_timedwait)(condition, mutex, deadline), result == ETIMEDOUT);
}

STAND_IN(int, pthread_cond_clockwait, pthread_cond_t *condition, pthread_mutex_t *mutex,
         clockid_t clock, time_limit deadline) {
    WAIT_UNTIL(clock, REAL(pthread_cond_clockwait)(condition, mutex, clock, deadline),
               result == ETIMEDOUT);
}

STAND_IN(int, cnd_timedwait, cnd_t *condition, mtx_t *mutex, time_limit deadline) {
    WAIT_UNTIL(CLOCK_REALTIME, REAL(cnd_timedwait)(condition, mutex, deadline),
               result == thrd_timedout);
}

STAND_IN(int, pthread_timedjoin_np, pthread_t thread, void **value, time_limit deadline) {
    WAIT_UNTIL(CLOCK_REALTIME, REAL(pthread_timedjoin_np)(thread, value, deadline),
               result == ETIMEDOUT);
}

STAND_IN(int, pthread_clockjoin_np, pthread_t thread, void **value, clockid_t clock,
         time_limit deadline) {
    WAIT_UNTIL(clock, REAL(pthread_clockjoin_np)(thread, value, clock, deadline),
               result == ETIMEDOUT);
}

#define TIMED_LOCK(name, ran_out)                                                                  \
    STAND_IN(int, name, void *lock, time_limit deadline) {                                         \
        WAIT_UNTIL(CLOCK_REALTIME, REAL(name)(lock, deadline), ran_out);                           \
    }
#define CLOCKED_LOCK(name, ran_out)                                                                \
    STAND_IN(int, name, void *lock, clockid_t clock, time_limit deadline) {                        \
        WAIT_UNTIL(clock, REAL(name)(lock, clock, deadline), ran_out);                             \
    }
TIMED_LOCK(pthread_mutex_timedlock, result == ETIMEDOUT)
TIMED_LOCK(pthread_rwlock_timedrdlock, result == ETIMEDOUT)
TIMED_LOCK(pthread_rwlock_timedwrlock, result == ETIMEDOUT)
TIMED_LOCK(mtx_timedlock, result == thrd_timedout)
TIMED_LOCK(sem_timedwait, result != 0 && errno == ETIMEDOUT)
CLOCKED_LOCK(pthread_mutex_clocklock, result == ETIMEDOUT)
CLOCKED_LOCK(pthread_rwlock_clockrdlock, result == ETIMEDOUT)
CLOCKED_LOCK(pthread_rwlock_clockwrlock, result == ETIMEDOUT)
CLOCKED_LOCK(sem_clockwait, result != 0 && errno == ETIMEDOUT)

/* The timer that this thread set last. Its wait ends when the thread reads or sets it again. */
static DC_THREAD_LOCAL struct {
    int file;
    dc_wait wait;
    int64_t interval;
} timer;

/* Returns the first wait, and makes a deadline real. Zero would disarm the timer. */
static dc_wait convert_setting(const void *caller, uintptr_t site, bool absolute,
                               struct itimerspec *setting) {
    time_limit value = &setting->it_value;
    return absolute && dc_nanoseconds(value)
               ? dc_wait_until(DC_WAIT_SLEEP_UNTIL, caller, site, dc_clock_of_deadline(value),
                               &value, &setting->it_value)
               : dc_wait_for(DC_WAIT_SLEEP_UNTIL, caller, site, value);
}

STAND_IN(int, timerfd_settime, int file, int flags, const struct itimerspec *setting,
         struct itimerspec *old) {
    if (!setting || !dc_is_program(CALLER)) {
        return REAL(timerfd_settime)(file, flags, setting, old);
    }
    struct itimerspec real = *setting;
    const dc_wait wait = convert_setting(CALLER, SITE, flags & TFD_TIMER_ABSTIME, &real);
    /* An event loop sets it for the same time again, when it wakes and finds that not yet come. */
    if (timer.file == file && wait.length == timer.wait.length && wait.start == timer.wait.start &&
        wait.real_start - timer.wait.real_start >= wait.length) {
        dc_wait_end(&timer.wait, true);
    }
    timer = (__typeof__(timer)){file, wait, dc_nanoseconds(&setting->it_interval)};
    return REAL(timerfd_settime)(file, flags, &real, old);
}

STAND_IN(int, timer_settime, timer_t id, int flags, const struct itimerspec *setting,
         struct itimerspec *old) {
    struct itimerspec real = setting ? *setting : (struct itimerspec){0};
    convert_setting(CALLER, SITE, flags & TIMER_ABSTIME, &real);
    return REAL(timer_settime)(id, flags, setting ? &real : NULL, old);
}

STAND_IN(ssize_t, read, int file, void *bytes, size_t size) {
    const ssize_t result = REAL(read)(file, bytes, size);
    if (file == timer.file && timer.wait.length && result == sizeof(uint64_t)) {
        dc_wait_end(&timer.wait, true);
        timer.wait.start += timer.wait.length;
        timer.wait.length = timer.interval;
        /* How often it expired meanwhile would tell the program how slow the driver is. */
        if (timer.interval) {
            memcpy(bytes, &(uint64_t){1}, sizeof(uint64_t));
        }
    }
    return result;
}

STAND_IN(int, close, int file) {
    if (file == timer.file) {
        timer.wait.length = 0;
    }
    return REAL(close)(file);
}
