/* A supervisor: a process that takes cases from the plan, has its worker run them, looks into
 * each failure, and sends the final results to the runner. It never opens a driver itself, so it
 * can always start another worker. */
#ifndef DC_RESULTS_RUNNER_SUPERVISOR_H
#define DC_RESULTS_RUNNER_SUPERVISOR_H

#include "results/runner/child.h"
#include "results/runner/plan.h"

#include <stdatomic.h>

/* In memory that all supervisors share. */
typedef struct dc_tally {
    atomic_size_t next_case; /* in the plan */
    atomic_uint explained;   /* failures that got a diagnosis */
} dc_tally;

typedef struct dc_workload {
    const dc_suite *suite;
    const dc_case_plan *plan;
    uint32_t timeout;
    dc_tally *tally;
} dc_workload;

/* Its argument is a dc_workload. It sends {"facts": ...} once, a dc_result_message for each
 * case, and {"error": ...} if it cannot go on. */
dc_child_main dc_supervise;

#endif
