#include "results/runner/supervisor.h"

#include "base/file.h"
#include "base/memory.h"
#include "results/report/baseline.h"
#include "results/runner/worker.h"

#include <stdlib.h>

/* No one reads more diagnoses than this, and each takes time. */
#define MOST_EXPLAINED 200U
/* For each supervisor. Finding the case that leaked takes several replays. */
#define MOST_LEAKS 8U

typedef struct supervision {
    const dc_workload *workload;
    int channel;
    dc_worker worker;
    bool sent_facts;
    uint32_t leaks;
    dc_error *error;
} supervision;

/* A failure, and what its process had run: the failed case is the last. */
typedef struct failed_run {
    const size_t *history;
    size_t count;
    bool explain;
} failed_run;

static bool failed(const dc_attempt *attempt) {
    return dc_status_fails(attempt->result.status);
}

/* Sends the attempt with its final status, and with `remark` above its message. */
static bool conclude(supervision *self, const dc_attempt *attempt, dc_status status,
                     const char *remark) {
    dc_result result = attempt->result;
    result.status = status;
    char *message = NULL;
    if (remark) {
        message = dc_format(self->error, "%s%s%s", remark, result.message ? "\n" : "",
                            result.message ? result.message : "");
        result.message = message;
    }
    bool ok = !remark || message;
    if (ok && self->worker.facts && !self->sent_facts) {
        ok = dc_channel_send(self->channel, json_pack("{sO}", "facts", self->worker.facts));
        self->sent_facts = true;
    }
    ok = ok && dc_channel_send(self->channel, dc_result_message(&result));
    free(message);
    return ok || dc_fail_memory(self->error);
}

/* Runs the history from `first` on in a new process. `attempt` is of the failed case. */
static bool replay(supervision *self, const failed_run *failure, size_t first,
                   dc_attempt *attempt) {
    dc_worker_retire(&self->worker);
    for (size_t i = first; i < failure->count; i++) {
        const bool explain = failure->explain && i + 1 == failure->count;
        if (!dc_worker_run(&self->worker, failure->history[i], explain, attempt, self->error)) {
            return false;
        }
    }
    return true;
}

/* The last place in the history from which a replay still fails. */
static bool find_leak(supervision *self, failed_run failure, size_t *leaker) {
    failure.explain = false;
    dc_attempt attempt = {0};
    bool ok = true;
    *leaker = 0;
    for (size_t passing = failure.count - 1; ok && passing - *leaker > 1;) {
        const size_t middle = (*leaker + passing) / 2;
        ok = replay(self, &failure, middle, &attempt);
        *(failed(&attempt) ? leaker : &passing) = middle;
    }
    json_decref(attempt.json);
    return ok;
}

static bool conclude_leak(supervision *self, const failed_run *failure, const dc_attempt *attempt,
                          dc_status expected) {
    size_t first = 0;
    if (self->leaks++ < MOST_LEAKS && !find_leak(self, *failure, &first)) {
        return false;
    }
    /* Its state is known to be spoilt. */
    dc_worker_retire(&self->worker);
    const size_t between = failure->count - 2 - first;
    const char *name = self->workload->suite->names[failure->history[first]];
    const char *const opening = "leaked state: it passes alone, and fails again when run after";
    char *remark = between ? dc_format(self->error, "%s %s and the %zu that followed it", opening,
                                       name, between)
                           : dc_format(self->error, "%s %s", opening, name);
    const bool ok = remark && conclude(self, attempt,
                                       dc_baseline_apply(expected, attempt->result.status), remark);
    free(remark);
    return ok;
}

static bool rerun(supervision *self, const failed_run *failure, const dc_attempt *first,
                  dc_status expected, dc_attempt *again) {
    if (!replay(self, failure, failure->count - 1, again)) {
        return false;
    }
    if (again->result.trouble) {
        return conclude(self, again, again->result.status, NULL);
    }
    if (again->result.status == DC_STATUS_SKIP) {
        return conclude(self, first, dc_baseline_apply(expected, first->result.status),
                        "it failed, and the driver then lacked what it takes to run it again");
    }
    if (failed(again)) {
        return conclude(self, again, dc_baseline_apply(expected, again->result.status), NULL);
    }
    if (failure->count > 1 && !replay(self, failure, 0, again)) {
        return false;
    }
    return failed(again) ? conclude_leak(self, failure, again, expected)
                         : conclude(self, first, DC_STATUS_FLAKE,
                                    "it failed once, and neither alone nor after the same cases");
}

static bool investigate(supervision *self, const dc_attempt *first, dc_status expected) {
    const size_t count = self->worker.history_count;
    size_t *history = dc_duplicate(self->worker.history, count, sizeof *history, self->error);
    const bool explain = atomic_fetch_add(&self->workload->tally->explained, 1) < MOST_EXPLAINED;
    dc_attempt again = {0};
    const bool ok =
        history && rerun(self, &(failed_run){history, count, explain}, first, expected, &again);
    if (!ok) {
        /* The run ends here, and this failure may be why. */
        const dc_error cause = *self->error;
        conclude(self, first, dc_baseline_apply(expected, first->result.status),
                 "it failed, and could not be run again");
        *self->error = cause;
    }
    json_decref(again.json);
    free(history);
    return ok;
}

static bool settle(supervision *self, const dc_attempt *attempt, dc_status expected) {
    if (attempt->result.trouble) {
        return conclude(self, attempt, attempt->result.status, NULL);
    }
    const dc_status status = dc_baseline_apply(expected, attempt->result.status);
    if (status == DC_STATUS_UNEXPECTED_IMPROVEMENT) {
        return conclude(self, attempt, status, "it passes now: take it out of the baseline");
    }
    return dc_status_fails(status) ? investigate(self, attempt, expected)
                                   : conclude(self, attempt, status, NULL);
}

static bool run_case(supervision *self, dc_planned_case planned) {
    dc_attempt attempt = {.result = {.name = "", .index = planned.index}};
    if (planned.expected == DC_STATUS_SKIP) {
        return conclude(self, &attempt, DC_STATUS_SKIP, "it is in the skip list");
    }
    const bool ok = dc_worker_run(&self->worker, planned.index, false, &attempt, self->error) &&
                    settle(self, &attempt, planned.expected);
    json_decref(attempt.json);
    return ok;
}

/* Takes the next batch of the plan: from `*first` up to `*end`. False if none is left. */
static bool take_batch(const dc_workload *workload, size_t *first, size_t *end) {
    const dc_case_plan *plan = workload->plan;
    const size_t batch = DC_MAX(workload->suite->batch, 1);
    *first = atomic_load(&workload->tally->next_case);
    do {
        *end = *first;
        while (*end < plan->count &&
               plan->cases[*end].index / batch == plan->cases[*first].index / batch) {
            ++*end;
        }
    } while (!atomic_compare_exchange_weak(&workload->tally->next_case, first, *end));
    return *first < *end;
}

void dc_supervise(void *argument, int channel) {
    const dc_workload *workload = argument;
    dc_error error;
    supervision self = {.workload = workload,
                        .channel = channel,
                        .worker = {.suite = workload->suite, .timeout = workload->timeout},
                        .error = &error};
    bool ok = true;
    for (size_t next, end; ok && take_batch(workload, &next, &end);) {
        while (ok && next < end) {
            ok = run_case(&self, workload->plan->cases[next++]);
        }
    }
    if (!ok) {
        dc_channel_send(channel, json_pack("{so}", "error", dc_json_printable(error.message)));
    }
    dc_worker_free(&self.worker);
}
