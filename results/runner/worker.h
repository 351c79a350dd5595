/* A worker: the process that opens the driver and runs cases, one after another. */
#ifndef DC_RESULTS_RUNNER_WORKER_H
#define DC_RESULTS_RUNNER_WORKER_H

#include "results/runner/child.h"
#include "results/runner/runner.h"

/* Starts as zeros, with the first two set. */
typedef struct dc_worker {
    const dc_suite *suite;
    uint32_t timeout; /* 0: DC_DEFAULT_TIMEOUT */
    dc_child process;
    json_t *facts;   /* from the first start: every later one must agree */
    size_t *history; /* the cases that the process has run, or had when it died */
    size_t history_count, history_capacity;
} dc_worker;

/* A result, and the JSON that it points into. */
typedef struct dc_attempt {
    dc_result result;
    json_t *json;
} dc_attempt;

/* Starts a process first if none is running. A crash or a hang is a result, which ends the
 * process. attempt->json is NULL or an earlier attempt's, and is the caller's to release. */
bool dc_worker_run(dc_worker *worker, size_t index, bool explain, dc_attempt *attempt,
                   dc_error *error);

/* Ends the process, so that the next case runs in a new one. */
void dc_worker_retire(dc_worker *worker);
void dc_worker_free(dc_worker *worker);

/* One case in a new worker, which sees the suite's `context` as it is now, on the driver that
 * `facts` describes: for a case that may crash or hang. `names` is not used. */
bool dc_run_alone(const dc_suite *suite, json_t *facts, size_t index, dc_attempt *attempt,
                  dc_error *error);

/* Whether two workers drew with the same driver. `first` may be NULL. */
bool dc_facts_agree(const json_t *first, const json_t *later, dc_error *error);

/* The message that carries a result, pictures and all. NULL if memory ran out. */
json_t *dc_result_message(const dc_result *result);
bool dc_result_of_message(json_t *message, dc_result *result, dc_error *error);

#endif
