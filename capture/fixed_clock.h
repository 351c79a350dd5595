/* drawcheck's side of a program's fixed clock and seeds. capture/clock/ has the program's side. */
#ifndef DC_CAPTURE_FIXED_CLOCK_H
#define DC_CAPTURE_FIXED_CLOCK_H

#include "base/error.h"
#include "capture/shared/clock.h"

typedef struct dc_fixed_clock {
    char *library;
    int library_file, shared_file;
    dc_clock_header *header;
    const char **command; /* to run in place of the one given */
    char *browser_flag;
} dc_fixed_clock;

/* The clock's files lie beside the capture library. It must be closed either way. */
bool dc_fixed_clock_open(dc_fixed_clock *clock, const char *capture_library,
                         const char *const *command, dc_error *error);

/* Also takes a zeroed one. */
void dc_fixed_clock_close(dc_fixed_clock *clock);

#endif
