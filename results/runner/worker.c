#include "results/runner/worker.h"

#include "base/clock.h"
#include "base/memory.h"
#include "results/report/record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

/* Opening a driver is not a case, so a short --timeout does not hurry it. */
#define LEAST_SECONDS_TO_START 60U
/* For a driver to close, and so to finish writing its shader cache. */
#define SECONDS_TO_STOP 5.0

json_t *dc_result_message(const dc_result *result) {
    json_t *pictures = json_copy(result->pictures);
    json_object_del(pictures, "pngs");
    return json_pack("{so sI so* sO*}", "result", dc_result_to_json(result), "index",
                     (json_int_t)result->index, "pictures", pictures, "attachments",
                     json_object_get(result->pictures, "pngs"));
}

bool dc_result_of_message(json_t *message, dc_result *result, dc_error *error) {
    if (!dc_result_from_json(json_object_get(message, "result"), result, error)) {
        return false;
    }
    result->index = (size_t)json_integer_value(json_object_get(message, "index"));
    result->pictures = json_object_get(message, "pictures");
    return !result->pictures ||
           json_object_set(result->pictures, "pngs", json_object_get(message, "attachments")) ==
               0 ||
           dc_fail_memory(error);
}

void dc_case_outcome_free(dc_case_outcome *outcome) {
    free(outcome->message);
    json_decref(outcome->details);
    json_decref(outcome->pictures);
}

void dc_case_allow_time(const dc_case_outcome *outcome, double seconds) {
    dc_channel_send(outcome->channel, json_pack("{sf}", "allow", seconds));
}

static bool answer(const dc_suite *suite, json_t *order, int channel) {
    const size_t index = (size_t)json_integer_value(json_object_get(order, "index"));
    const bool explain = json_is_true(json_object_get(order, "explain"));
    dc_case_outcome outcome = {.channel = channel};
    dc_error error = {0};
    const double start = dc_clock();
    const bool done = suite->run(suite->context, index, explain, &outcome, &error);
    dc_result result = {.name = "",
                        .status = done ? outcome.status : DC_STATUS_FAIL,
                        .seconds = dc_clock() - start,
                        .message = done ? outcome.message : error.message,
                        .details = outcome.details,
                        .pictures = outcome.pictures,
                        .trouble = !done,
                        .index = index};
    const bool sent = dc_channel_send(channel, dc_result_message(&result));
    dc_case_outcome_free(&outcome);
    /* Or else it would look like the driver's crash. */
    return sent || dc_channel_send(channel, json_pack("{ss}", "error", "out of memory"));
}

static void serve(void *argument, int channel) {
    const dc_worker *worker = argument;
    const dc_suite *suite = worker->suite;
    const char *chosen = json_string_value(json_object_get(worker->facts, "driver"));
    dc_error error = {"out of memory"};
    json_t *facts = json_object();
    if (!facts || !suite->start(suite->context, chosen, facts, &error)) {
        dc_channel_send(channel, json_pack("{so}", "error", dc_json_printable(error.message)));
        return;
    }
    bool listening = dc_channel_send(channel, json_pack("{so}", "facts", facts));
    for (json_t *order;
         listening && dc_channel_receive(channel, INFINITY, &order) == DC_RECEIVED;) {
        listening = answer(suite, order, channel);
        json_decref(order);
    }
    if (suite->stop) {
        suite->stop(suite->context);
    }
}

/* Waits for the worker's answer. With none, ends the process and says why in `error`. */
static dc_receipt await(dc_worker *worker, double seconds, json_t **message, dc_error *error) {
    dc_receipt receipt;
    while ((receipt = dc_channel_receive(worker->process.channel, seconds, message)) ==
               DC_RECEIVED &&
           json_object_get(*message, "allow")) {
        seconds = json_number_value(json_object_get(*message, "allow"));
        json_decref(*message);
    }
    if (receipt == DC_RECEIVED) {
        return receipt;
    }
    const int status = dc_child_end(&worker->process, 0);
    if (receipt == DC_LATE) {
        dc_error_set(error, "no answer in %.0f s (--timeout gives more time)", seconds);
    } else if (receipt == DC_NO_MEMORY) {
        dc_error_set(error, "out of memory");
    } else if (WIFSIGNALED(status)) {
        dc_error_set(error, "the process died of signal %d (%s)", WTERMSIG(status),
                     strsignal(WTERMSIG(status)));
    } else {
        dc_error_set(error, "the process exited with status %d", WEXITSTATUS(status));
    }
    return receipt;
}

static bool is_no_error(const json_t *message, dc_error *error) {
    const char *text = json_string_value(json_object_get(message, "error"));
    return !text || dc_fail(error, "%s", text);
}

static const char *fact(const json_t *facts, const char *name) {
    const char *value = json_string_value(json_object_get(facts, name));
    return value ? value : "";
}

bool dc_facts_agree(const json_t *first, const json_t *later, dc_error *error) {
    static const char *const names[] = {"renderer", "version", "vendor", "driver"};
    for (size_t i = 0; first && i < DC_COUNT(names); i++) {
        if (strcmp(fact(first, names[i]), fact(later, names[i])) != 0) {
            return dc_fail(error, "the %s changed during the run, from \"%s\" to \"%s\"", names[i],
                           fact(first, names[i]), fact(later, names[i]));
        }
    }
    return true;
}

static bool start(dc_worker *worker, dc_error *error) {
    worker->history_count = 0;
    if (!dc_child_start(&worker->process, serve, worker, error)) {
        return false;
    }
    json_t *message;
    const double seconds = DC_MAX(worker->timeout, LEAST_SECONDS_TO_START);
    if (await(worker, seconds, &message, error) != DC_RECEIVED) {
        return dc_fail_in(error, "while opening the driver");
    }
    json_t *facts = json_object_get(message, "facts");
    const bool ok = (is_no_error(message, error) ||
                     (worker->facts && dc_fail_in(error, "the driver no longer opens"))) &&
                    dc_facts_agree(worker->facts, facts, error);
    worker->facts = worker->facts ? worker->facts : json_incref(facts);
    json_decref(message);
    return ok;
}

bool dc_worker_run(dc_worker *worker, size_t index, bool explain, dc_attempt *attempt,
                   dc_error *error) {
    json_decref(attempt->json);
    *attempt = (dc_attempt){0};
    if ((!worker->process.id && !start(worker, error)) ||
        !DC_RESERVE(worker->history, worker->history_capacity, worker->history_count + 1, error)) {
        return false;
    }
    worker->history[worker->history_count++] = index;
    json_t *order = json_pack("{sI sb}", "index", (json_int_t)index, "explain", explain);
    if (!order) {
        return dc_fail_memory(error);
    }
    const double begun = dc_clock();
    dc_channel_send(worker->process.channel, order);
    const dc_receipt receipt = await(worker, worker->timeout ? worker->timeout : DC_DEFAULT_TIMEOUT,
                                     &attempt->json, error);
    if (receipt == DC_CLOSED || receipt == DC_LATE) {
        attempt->json = dc_result_message(
            &(dc_result){.name = "",
                         .status = receipt == DC_LATE ? DC_STATUS_TIMEOUT : DC_STATUS_CRASH,
                         .seconds = dc_clock() - begun,
                         .message = error->message,
                         .index = index});
    }
    if (!attempt->json) {
        return dc_fail_memory(error);
    }
    return is_no_error(attempt->json, error) &&
           dc_result_of_message(attempt->json, &attempt->result, error);
}

void dc_worker_retire(dc_worker *worker) {
    dc_child_end(&worker->process, SECONDS_TO_STOP);
}

void dc_worker_free(dc_worker *worker) {
    dc_worker_retire(worker);
    json_decref(worker->facts);
    free(worker->history);
}

bool dc_run_alone(const dc_suite *suite, json_t *facts, size_t index, dc_attempt *attempt,
                  dc_error *error) {
    dc_worker worker = {.suite = suite, .facts = json_incref(facts)};
    const bool ok = dc_worker_run(&worker, index, true, attempt, error) &&
                    (!attempt->result.trouble || dc_fail(error, "%s", attempt->result.message));
    dc_worker_free(&worker);
    return ok;
}
