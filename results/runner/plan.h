/* Which cases a run takes, and what it expects of each. */
#ifndef DC_RESULTS_RUNNER_PLAN_H
#define DC_RESULTS_RUNNER_PLAN_H

#include "results/runner/runner.h"

typedef struct dc_planned_case {
    size_t index;       /* in the suite */
    dc_status expected; /* for dc_baseline_apply, or Skip for a case in a skip list */
} dc_planned_case;

typedef struct dc_case_plan {
    dc_planned_case *cases;
    size_t count;
    uint64_t case_list;
    size_t strangers; /* names in the baseline that no case of the suite has */
} dc_case_plan;

/* plan->cases is for free(), even on failure. A plan with no case is an error. */
bool dc_case_plan_create(const dc_suite *suite, const dc_runner_options *options,
                         dc_case_plan *plan, dc_error *error);

#endif
