#include "cli/results.h"

#include "cli/command.h"
#include "results/report/formats.h"
#include "results/report/record.h"

#include <string.h>

#define MOST_PRINTED 20U

void dc_print_indented(const char *text, int indent) {
    while (text && *text) {
        const size_t length = strcspn(text, "\n");
        printf("%*s%.*s\n", indent, "", (int)length, text);
        text += length + (text[length] != '\0');
    }
}

void dc_print_commands(const json_t *details, int indent) {
    const json_t *commands = json_object_get(details, "commands");
    for (size_t i = 0; i < json_array_size(commands); i++) {
        const char *purpose;
        const char *command;
        if (json_unpack(json_array_get(commands, i), "{ss ss}", "purpose", &purpose, "command",
                        &command) == 0) {
            printf("%*s%s: %s\n", indent, "", purpose, command);
        }
    }
}

void dc_print_driver(FILE *stream, const char *heading, const json_t *facts) {
    const char *driver = json_string_value(json_object_get(facts, "driver"));
    const char *renderer = json_string_value(json_object_get(facts, "renderer"));
    const char *version = json_string_value(json_object_get(facts, "version"));
    if (driver) {
        fprintf(stream, "%s: %s%s%s%s%s\n", heading, driver, renderer ? ", " : "",
                renderer ? renderer : "", version ? ", " : "", version ? version : "");
    }
}

static void print_results(const dc_report *report, bool flakes) {
    size_t count = 0;
    for (size_t i = 0; i < report->count; i++) {
        const dc_result *result = &report->results[i];
        if ((flakes ? result->status == DC_STATUS_FLAKE : dc_status_fails(result->status)) &&
            count++ < MOST_PRINTED) {
            printf("%s: %s\n", dc_status_name(result->status), result->name);
            dc_print_indented(result->message, 4);
            /* A group's commands are for its minimal case, and are among the notes. */
            dc_print_commands(result->group ? NULL : result->details, 4);
        }
    }
    if (count > MOST_PRINTED) {
        printf("... and %zu more in %s\n", count - MOST_PRINTED,
               flakes ? "results.csv" : "failures.csv");
    }
}

void dc_print_failures(const dc_report *report) {
    print_results(report, false);
    print_results(report, true);
}

void dc_print_totals(const dc_report *report) {
    for (size_t i = 0; i < json_array_size(report->notes); i++) {
        dc_print_indented(json_string_value(json_array_get(report->notes, i)), 0);
    }
    printf("%zu case%s:", report->count, dc_plural(report->count));
    const char *separator = " ";
    for (dc_status status = 0; status < DC_STATUS_COUNT; status++) {
        const size_t count = dc_report_count(report, status);
        if (count || status == DC_STATUS_PASS) {
            printf("%s%zu %s", separator, count, dc_status_name(status));
            separator = ", ";
        }
    }
    putchar('\n');
}

void dc_print_report_place(const char *out) {
    printf("Report: %s/report.html\n", out ? out : DC_DEFAULT_OUT);
}

bool dc_print_json(json_t *json, dc_error *error) {
    dc_text text = {.stream = stdout};
    dc_text_take_json(&text, json);
    dc_text_print(&text, "\n");
    return !text.failed || dc_fail_memory(error);
}

bool dc_print_report_json(const dc_report *report, dc_error *error) {
    dc_text text = {.stream = stdout};
    dc_format_run_json(report, &text);
    return !text.failed || dc_fail_memory(error);
}

int dc_report_finish(dc_report *report, bool ok, dc_error *error) {
    const bool whole = ok && dc_report_is_whole(report, error);
    const bool failed = dc_report_failures(report);
    dc_report_free(report);
    return !whole ? DC_EXIT_TROUBLE : failed ? DC_EXIT_DIFFERENCE : DC_EXIT_RIGHT;
}
