/* Files that come with the program, found from where its executable is. */
#ifndef DC_CLI_INSTALLED_H
#define DC_CLI_INSTALLED_H

#include "base/error.h"

/* The first of two paths, each relative to the executable's folder, that exists; for free().
 * `what` names it in the error. */
char *dc_find_installed(const char *what, const char *when_installed, const char *when_built,
                        dc_error *error);

#endif
