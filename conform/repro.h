/* A case as a C program that needs only EGL. */
#ifndef DC_CONFORM_REPRO_H
#define DC_CONFORM_REPRO_H

#include "conform/cases/case.h"

/* The source, for free(). The case is legal, and `name` is as dc_case_print_name has it. */
char *dc_repro_source(const char *name, const dc_case *test, dc_error *error);

#endif
