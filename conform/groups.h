/* Sorts a run's failures into groups that share their parameters. */
#ifndef DC_CONFORM_GROUPS_H
#define DC_CONFORM_GROUPS_H

#include "conform/cases/case.h"
#include "results/report/report.h"

/* Makes a case that fails with this status minimal, and says whether the time sufficed. */
typedef bool dc_case_shrinker(void *context, dc_case *test, dc_status status, bool *in_time,
                              dc_error *error);

/* Adds a note for each group. A result's index is its place in `cases`. `shrink` may be NULL. */
bool dc_note_failure_groups(dc_report *report, const dc_case *cases, dc_case_shrinker *shrink,
                            void *context, dc_error *error);

#endif
