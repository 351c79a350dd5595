#include "results/report/record.h"

#include "base/file.h"
#include "base/json.h"
#include "results/report/formats.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define RECORD_VERSION 1

json_t *dc_result_to_json(const dc_result *result) {
    return json_pack("{ss ss sf so* so* so* sO*}", "name", result->name, "status",
                     dc_status_name(result->status), "seconds", result->seconds, "message",
                     result->message ? dc_json_printable(result->message) : NULL, "trouble",
                     result->trouble ? json_true() : NULL, "group",
                     dc_json_unless(result->group, 0), "details", result->details);
}

bool dc_result_from_json(json_t *json, dc_result *result, dc_error *error) {
    *result = (dc_result){0};
    const char *status;
    int trouble = 0;
    json_error_t cause;
    if (json_unpack_ex(json, &cause, 0, "{ss ss sF s?s s?b s?o}", "name", &result->name, "status",
                       &status, "seconds", &result->seconds, "message", &result->message, "trouble",
                       &trouble, "details", &result->details) != 0) {
        return dc_fail(error, "%s", cause.text);
    }
    const json_t *decided = json_object_get(result->details, "decided");
    result->figures =
        (dc_figures){.surveyed = decided != NULL,
                     .decided = json_number_value(decided),
                     .lacks_golden = json_is_false(json_object_get(result->details, "has_golden"))};
    result->trouble = trouble && result->message;
    return dc_status_find(status, &result->status) ||
           dc_fail(error, "\"%s\" is not a status", status);
}

static json_t *count_statuses(const dc_report *report) {
    json_t *counts = json_object();
    for (dc_status status = 0; status < DC_STATUS_COUNT; status++) {
        const json_int_t count = (json_int_t)dc_report_count(report, status);
        counts = dc_json_with(counts, dc_status_name(status), json_integer(count));
    }
    return counts;
}

json_t *dc_report_summary(const dc_report *report) {
    dc_error problem;
    const bool whole = dc_report_is_whole(report, &problem);
    const bool sharded = report->shard[1] != 0;
    return json_pack(
        "{ss si ss sb so s[II] so sI so so sO* so}", "generator", "drawcheck " DC_VERSION,
        "version", RECORD_VERSION, "command", report->command, "pass",
        whole && !dc_report_failures(report), "problem",
        whole ? json_null() : dc_json_printable(problem.message), "shard",
        (json_int_t)(sharded ? report->shard[0] : 1), (json_int_t)(sharded ? report->shard[1] : 1),
        "case_list", json_sprintf("%016" PRIx64, report->case_list), "unfinished",
        (json_int_t)report->unfinished, "counts", count_statuses(report), "facts",
        report->facts ? json_incref(report->facts) : json_object(), "side_by_side",
        report->side_by_side, "notes", report->notes ? json_incref(report->notes) : json_array());
}

static int append_piece(const char *bytes, size_t size, void *text) {
    dc_text_append(text, bytes, size);
    return 0;
}

static void take_json(dc_text *text, json_t *json, size_t flags) {
    flags |= JSON_ENCODE_ANY | JSON_REAL_PRECISION(6);
    const bool failed = !json || json_dump_callback(json, append_piece, text, flags) != 0;
    text->failed |= failed;
    json_decref(json);
}

void dc_text_take_json(dc_text *text, json_t *json) {
    take_json(text, json, 0);
}

/* A result a line, for grep and diff. */
void dc_format_run_json(const dc_report *report, dc_text *text) {
    dc_text_print(text, "{");
    take_json(text, dc_report_summary(report), JSON_EMBED);
    dc_text_print(text, ",\n\"results\": [");
    for (size_t i = 0; i < report->count; i++) {
        dc_text_print(text, "%s\n", i ? "," : "");
        dc_text_take_json(text, dc_result_to_json(&report->results[i]));
    }
    dc_text_print(text, "\n]}\n");
}

static bool read_results(json_t *results, dc_report *report, dc_error *error) {
    for (size_t i = 0; i < json_array_size(results); i++) {
        dc_result result;
        if (!dc_result_from_json(json_array_get(results, i), &result, error) ||
            !dc_report_add(report, &result, error)) {
            return dc_fail_in(error, "results[%zu]", i);
        }
    }
    return true;
}

static bool read_record(json_t *json, dc_report *report, dc_error *error) {
    if (json_integer_value(json_object_get(json, "version")) > RECORD_VERSION) {
        return dc_fail(error, "written by a newer drawcheck");
    }
    json_int_t shard[2];
    json_int_t unfinished;
    const char *case_list;
    json_t *results;
    json_error_t cause;
    if (json_unpack_ex(json, &cause, 0, "{ss s[II] ss sI so sO sO}", "command", &report->command,
                       "shard", &shard[0], &shard[1], "case_list", &case_list, "unfinished",
                       &unfinished, "results", &results, "facts", &report->facts, "notes",
                       &report->notes) != 0) {
        return dc_fail(error, "not a record of a run: %s", cause.text);
    }
    if (shard[0] < 1 || shard[0] > shard[1] || shard[1] > UINT32_MAX || unfinished < 0 ||
        !json_is_object(report->facts) || !json_is_array(results)) {
        return dc_fail(error, "not a record of a run");
    }
    report->shard[0] = (uint32_t)shard[0];
    report->shard[1] = (uint32_t)shard[1];
    report->case_list = strtoull(case_list, NULL, 16);
    report->unfinished = (size_t)unfinished;
    return read_results(results, report, error);
}

bool dc_report_load(const char *path, dc_report *report, json_t **json, dc_error *error) {
    *report = (dc_report){0};
    *json = NULL;
    dc_bytes file;
    if (!dc_file_read(path, &file, error)) {
        return false;
    }
    json_error_t cause;
    *json = json_loadb((const char *)file.data, file.size, 0, &cause);
    free(file.data);
    if (!*json) {
        return dc_fail(error, "%s: line %d: %s", path, cause.line, cause.text);
    }
    return read_record(*json, report, error) || dc_fail_in(error, "%s", path);
}
