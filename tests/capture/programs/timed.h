/* Small programs that use the clock and chance. Each prints what it saw, or fails. */
#ifndef DC_TESTS_CAPTURE_TIMED_H
#define DC_TESTS_CAPTURE_TIMED_H

#include <stdint.h>
#include <time.h>

#define MILLISECOND INT64_C(1000000)
#define SECOND (1000 * MILLISECOND)

int64_t read_clock(clockid_t clock);
void draw_frame(void);

/* Each way to wait must last about as long as was asked, on the real clock and on the program's. */
void try_every_wait(void);

#endif
