/* Commands that are shown to the user, to be pasted into a shell. */
#ifndef DC_BASE_SHELL_H
#define DC_BASE_SHELL_H

#include "base/error.h"

/* `start` as it is, and then the words up to a NULL, each quoted where a shell would read it as
 * anything else, and after "./" where it would pass for an option. For free(). */
char *dc_shell_command(dc_error *error, const char *start, ...) __attribute__((sentinel));

#endif
