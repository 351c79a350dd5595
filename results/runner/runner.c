/* The process that the user started: it gathers results from the supervisors, and saves them. */
#include "results/runner/runner.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/pool.h"
#include "results/runner/progress.h"
#include "results/runner/supervisor.h"
#include "results/runner/worker.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <unistd.h>

#define MOST_JOBS DC_MAX_THREADS
/* So that results outlive a driver that takes the whole machine down. */
#define SECONDS_BETWEEN_SAVES 15.0
#define POLL_MILLISECONDS 250

typedef struct run {
    const dc_suite *suite;
    const dc_runner_options *options;
    dc_case_plan plan;
    dc_report *report;
    dc_child supervisors[MOST_JOBS];
    uint32_t started, running;
    size_t failures;
    bool interrupted;
} run;

static bool save_so_far(run *self, dc_error *error) {
    dc_report *report = self->report;
    report->unfinished = self->plan.count - report->count;
    dc_error_set(&report->problem, "the run has not finished: %zu of %zu cases have a result",
                 report->count, self->plan.count);
    const bool ok = dc_report_save(report, self->options->out, error);
    report->problem = (dc_error){0};
    return ok;
}

static bool accept_message(run *self, json_t *message, dc_error *error) {
    if (json_object_get(message, "error")) {
        return dc_fail(error, "%s", json_string_value(json_object_get(message, "error")));
    }
    json_t *facts = json_object_get(message, "facts");
    if (facts) {
        self->report->facts = self->report->facts ? self->report->facts : json_incref(facts);
        return dc_facts_agree(self->report->facts, facts, error);
    }
    dc_result result;
    if (!dc_result_of_message(message, &result, error)) {
        return false;
    }
    result.name = self->suite->names[result.index];
    self->failures += dc_status_fails(result.status);
    return dc_report_add(self->report, &result, error);
}

static bool receive(run *self, dc_child *supervisor, dc_error *error) {
    json_t *message;
    const dc_receipt receipt = dc_channel_receive(supervisor->channel, INFINITY, &message);
    if (receipt == DC_CLOSED) {
        dc_child_end(supervisor, 0);
        self->running--;
        return true;
    }
    const bool ok = message ? accept_message(self, message, error) : dc_fail_memory(error);
    json_decref(message);
    return ok;
}

static bool stops_early(const run *self) {
    return self->options->fail_fast && self->failures;
}

/* The results that they have sent are still there to be read. */
static void interrupt(run *self) {
    self->interrupted = true;
    for (uint32_t i = 0; i < self->started; i++) {
        if (self->supervisors[i].id) {
            kill(self->supervisors[i].id, SIGKILL);
        }
    }
}

static bool gather_once(run *self, int signals, dc_error *error) {
    struct pollfd watched[MOST_JOBS + 1] = {{.fd = signals, .events = POLLIN}};
    for (uint32_t i = 0; i < self->started; i++) {
        const dc_child *supervisor = &self->supervisors[i];
        watched[i + 1] =
            (struct pollfd){.fd = supervisor->id ? supervisor->channel : -1, .events = POLLIN};
    }
    const bool quiet = poll(watched, self->started + 1, POLL_MILLISECONDS) == 0;
    for (uint32_t i = 0; i < self->started && !stops_early(self); i++) {
        if (watched[i + 1].revents && !receive(self, &self->supervisors[i], error)) {
            return false;
        }
    }
    struct signalfd_siginfo signal;
    if (watched[0].revents && read(signals, &signal, sizeof signal) > 0) {
        interrupt(self);
    }
    return !self->interrupted || (self->running && !quiet) ||
           dc_fail(error, "interrupted after %zu of %zu cases, whose results are saved",
                   self->report->count, self->plan.count);
}

static bool gather(run *self, int signals, dc_error *error) {
    dc_progress progress = dc_progress_start(self->plan.count);
    double saved = dc_clock();
    bool ok = true;
    while (ok && self->running && !stops_early(self)) {
        ok = gather_once(self, signals, error);
        dc_progress_show(&progress, self->report->count, self->failures);
        if (ok && dc_clock() - saved > SECONDS_BETWEEN_SAVES) {
            ok = save_so_far(self, error);
            saved = dc_clock();
        }
    }
    dc_progress_erase(&progress);
    const size_t lost = self->plan.count - self->report->count;
    return ok && (!lost || stops_early(self) ||
                  dc_fail(error, "a process was killed, and %zu cases have no result", lost));
}

static bool supervise_all(run *self, int signals, dc_error *error) {
    dc_tally *tally =
        mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (tally == MAP_FAILED) {
        return dc_fail_memory(error);
    }
    dc_workload workload = {self->suite, &self->plan, self->options->timeout, tally};
    const size_t jobs = self->options->jobs ? self->options->jobs : dc_core_count();
    bool ok = true;
    while (ok && self->started < DC_MIN(DC_MIN(jobs, MOST_JOBS), self->plan.count)) {
        ok = dc_child_start(&self->supervisors[self->started], dc_supervise, &workload, error);
        self->started += ok;
    }
    self->running = self->started;
    ok = ok && gather(self, signals, error);
    for (uint32_t i = 0; i < self->started; i++) {
        dc_child_end(&self->supervisors[i], 0);
    }
    munmap(tally, sizeof *tally);
    return ok;
}

/* Ctrl-C and its like are held back, in the children too, and arrive as input instead. */
static bool run_interruptibly(run *self, dc_error *error) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < DC_COUNT(endings); i++) {
        struct sigaction action;
        sigaction(endings[i], NULL, &action);
        if (endings[i] != SIGHUP || action.sa_handler != SIG_IGN) { /* as under nohup */
            sigaddset(&held, endings[i]);
        }
    }
    const int signals = signalfd(-1, &held, SFD_CLOEXEC);
    if (signals < 0) {
        return dc_fail(error, "cannot watch for signals: %s", strerror(errno));
    }
    sigset_t before;
    sigprocmask(SIG_BLOCK, &held, &before);
    dc_error problem = {0};
    if (!supervise_all(self, signals, &problem)) {
        self->report->problem = problem;
    }
    self->report->unfinished = self->plan.count - self->report->count;
    /* Now, since the summary may take a while and may itself be interrupted. */
    const bool ok = dc_report_save(self->report, self->options->out, error);
    sigprocmask(SIG_SETMASK, &before, NULL);
    close(signals);
    return ok;
}

static bool note(run *self, size_t count, const char *what, dc_error *error) {
    return !count || dc_report_note(self->report, dc_format(error, "%s: %zu", what, count), error);
}

static bool finish(run *self, dc_error *error) {
    const dc_suite *suite = self->suite;
    return (!suite->summarize || self->interrupted ||
            suite->summarize(suite->context, self->report, error)) &&
           note(self, stops_early(self) ? self->report->unfinished : 0,
                "cases left out by --fail-fast", error) &&
           note(self, self->plan.strangers, "names in the baseline that no case has", error) &&
           dc_report_save(self->report, self->options->out, error);
}

bool dc_run_suite(const dc_suite *suite, const dc_runner_options *options, dc_report *report,
                  dc_error *error) {
    assert(suite->command && suite->start && suite->run);
    *report = (dc_report){.command = suite->command,
                          .shard = {options->shard[0], options->shard[1]},
                          .baseline = options->baseline};
    run self = {.suite = suite, .options = options, .report = report};
    bool ok = dc_case_plan_create(suite, options, &self.plan, error);
    report->case_list = self.plan.case_list;
    /* The first save tries the folder, and replaces results that could pass for this run's. */
    ok = ok && save_so_far(&self, error) && run_interruptibly(&self, error) && finish(&self, error);
    free(self.plan.cases);
    return ok;
}
