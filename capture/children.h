/* The watched program's processes: starting the first, and ending them all. */
#ifndef DC_CAPTURE_CHILDREN_H
#define DC_CAPTURE_CHILDREN_H

#include "capture/fixed_clock.h"
#include "capture/launch.h"

#include <signal.h>
#include <sys/types.h>

#define DC_MOST_CHILDREN 256

typedef struct dc_children {
    pid_t first;                       /* 0 once it has ended */
    int status;                        /* as from waitpid */
    pid_t strangers[DC_MOST_CHILDREN]; /* children that drawcheck had before, from an `exec` */
    size_t stranger_count;
    int library_file;
    dc_fixed_clock clock; /* zeroed for the real one */
    sigset_t awaited, previous_mask;
} dc_children;

/* Blocks the signals that dc_children_wait takes, until dc_children_release. */
bool dc_children_start(dc_children *children, const dc_launch *launch, int channel_file,
                       dc_error *error);
void dc_children_release(dc_children *children);

/* Sleeps that long at most, and reaps what has ended. Returns the signal, if one asks drawcheck to
 * stop, or 0. */
int dc_children_wait(dc_children *children, double seconds);

/* Signals each process that the program has left to drawcheck, and returns how many there are.
 * Signal 0 only counts. */
size_t dc_children_signal(const dc_children *children, int signal);

#endif
