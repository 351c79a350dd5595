/* Sorts a run's failures into groups that share their parameters. */
#ifndef DC_CONFORM_GROUPS_H
#define DC_CONFORM_GROUPS_H

#include "conform/cases/case.h"
#include "results/report/report.h"

/* Makes a case that fails with this status minimal, and says whether the time sufficed. */
typedef bool dc_case_shrinker(void *context, dc_case *test, dc_status status, bool *in_time,
                              dc_error *error);

/* Takes a group, whose members have their number already. `minimal` is NULL for the failures that
 * were not shrunk, which come last. `member` is one of them. */
typedef bool dc_group_receiver(void *context, const char *summary, const dc_case *minimal,
                               const dc_result *member, dc_error *error);

typedef struct dc_grouper {
    dc_case_shrinker *shrink; /* may be NULL */
    dc_group_receiver *receive;
    void *context;
} dc_grouper;

/* Sets each failure's `group`. A result's index is its place in `cases`. */
bool dc_group_failures(dc_report *report, const dc_case *cases, const dc_grouper *grouper,
                       dc_error *error);

#endif
