/* What C++'s futures, Rust and LuaJIT ask of the kernel by number. */
#include "capture/clock/chance.h"
#include "capture/clock/stand_in.h"
#include "capture/clock/waits.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>

STAND_IN(long, syscall, long number, long a, long b, long c, long d, long e, long f) {
    if (number == SYS_getrandom && dc_chance_fill(CALLER, (void *)a, (size_t)b)) {
        return b;
    }
    if (number == SYS_clock_gettime && b && dc_clock_origin((clockid_t)a) >= 0 &&
        dc_is_program(CALLER)) {
        *(struct timespec *)b = dc_timespec(dc_clock_origin((clockid_t)a) + dc_timeline_read(SITE));
        return 0;
    }
    const int operation = (int)b & FUTEX_CMD_MASK;
    if (number != SYS_futex || !d || (operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET)) {
        return REAL(syscall)(number, a, b, c, d, e, f);
    }
    const struct timespec *limit = (const struct timespec *)d;
    const clockid_t clock = b & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    struct timespec real;
    const dc_wait wait =
        operation == FUTEX_WAIT
            ? dc_wait_for(DC_WAIT_FOR_THREAD, CALLER, SITE, limit)
            : dc_wait_until(DC_WAIT_FOR_THREAD, CALLER, SITE, clock, &limit, &real);
    const long result = REAL(syscall)(number, a, b, c, (long)limit, e, f);
    dc_wait_end(&wait, result != 0 && errno == ETIMEDOUT);
    return result;
}
