/* Makes a failing case as simple as it can be while it still fails. */
#ifndef DC_CONFORM_SHRINK_H
#define DC_CONFORM_SHRINK_H

#include "conform/cases/case.h"
#include "results/report/report.h"

/* Whether a legal case fails. */
typedef bool dc_case_test(void *context, const dc_case *test);

/* Afterwards no parameter can go back to its default or to an earlier word, and no number can be
 * one nearer to its default, without the case passing. */
void dc_shrink(dc_case *test, dc_case_test *fails, void *context);

typedef struct dc_shrinking {
    const char *driver;
    dc_status status; /* how the case fails: Fail, Crash or Timeout */
    double deadline;  /* by dc_clock: the case is then left as far as it has come */
} dc_shrinking;

/* In other processes, each try in a new context. */
bool dc_shrink_on_driver(dc_case *test, const dc_shrinking *shrinking, dc_error *error);

#endif
