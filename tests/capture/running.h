/* What the tests of `drawcheck run` share: pieces of shell commands. */
#ifndef DC_TESTS_CAPTURE_RUNNING_H
#define DC_TESTS_CAPTURE_RUNNING_H

#include "tests/support/testing.h"

#define RUN "scripts/with-driver.sh llvmpipe $DRAWCHECK run --out $T/out "
#define PROGRAMS "$(dirname $DRAWCHECK)/tests/capture/programs"
#define GRASS PROGRAMS "/grass"
#define WAYS PROGRAMS "/ways"

#define assert_status(command, wanted)                                                             \
    do {                                                                                           \
        const shell_result ended = (command);                                                      \
        require(ended.status == (wanted), "exit status %d, not %d:\n%s%s", ended.status, wanted,   \
                ended.out, ended.err);                                                             \
    } while (0)

#endif
