/* What drawcheck shares with the library that fixes a program's clock and seeds. */
#ifndef DC_CAPTURE_SHARED_CLOCK_H
#define DC_CAPTURE_SHARED_CLOCK_H

#include <stdatomic.h>
#include <stdint.h>

/* The environment variable that holds a path to the file: a dc_clock_header, and then noise. */
#define DC_CLOCK_VARIABLE "DRAWCHECK_CLOCK"

#define DC_CLOCK_FILE_BYTES (UINT32_C(16) << 20)
#define DC_EXECUTABLE_COUNTERS 1021U

typedef struct dc_clock_header {
    _Atomic uint32_t ended; /* a process that outlives the run gets real chance again */
    _Atomic uint32_t seeded[DC_EXECUTABLE_COUNTERS]; /* processes, by a hash of their executable */
} dc_clock_header;

/* The capture library calls these, if the clock library is loaded. */
__attribute__((weak, visibility("default"))) void drawcheck_clock_note_draw(void);
__attribute__((weak, visibility("default"))) void drawcheck_clock_end_frame(void);

#endif
