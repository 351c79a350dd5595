#include "base/output.h"
#include "results/report/formats.h"

#include <stdlib.h>
#include <string.h>

/* The report's strings have been through dc_printable, so only markup is left to escape. */
static void escape(dc_text *xml, const char *text, size_t size) {
    for (size_t i = 0; i < size; i++) {
        const char *entity = text[i] == '<'   ? "&lt;"
                             : text[i] == '>' ? "&gt;"
                             : text[i] == '&' ? "&amp;"
                             : text[i] == '"' ? "&quot;"
                                              : NULL;
        dc_text_append(xml, entity ? entity : &text[i], entity ? strlen(entity) : 1);
    }
}

/* Only the first line: a reader would fold the rest into it. */
static void attribute(dc_text *xml, const char *name, const char *value) {
    dc_text_print(xml, " %s=\"", name);
    escape(xml, value, strcspn(value, "\n"));
    dc_text_print(xml, "\"");
}

/* NULL for a case that counts as passed. */
static const char *element_of(const dc_result *result) {
    if (result->trouble || result->status == DC_STATUS_CRASH ||
        result->status == DC_STATUS_TIMEOUT) {
        return "error";
    }
    if (dc_status_fails(result->status)) {
        return "failure";
    }
    return result->status == DC_STATUS_PASS ? NULL : "skipped";
}

static void write_case(dc_text *xml, const char *command, const dc_result *result) {
    dc_text_print(xml, "<testcase classname=\"drawcheck.%s\"", command);
    attribute(xml, "name", result->name);
    const char *element = element_of(result);
    dc_text_print(xml, " time=\"%.6f\"%s>", result->seconds, element ? "" : "/");
    if (element) {
        const char *message = result->message ? result->message : dc_status_name(result->status);
        dc_text_print(xml, "<%s type=\"%s\"", element, dc_status_name(result->status));
        attribute(xml, "message", message);
        dc_text_print(xml, ">");
        escape(xml, message, strlen(message));
        dc_text_print(xml, "</%s></testcase>", element);
    }
    dc_text_print(xml, "\n");
}

static void write_properties(dc_text *xml, json_t *facts) {
    dc_text_print(xml, "<properties>");
    const char *name;
    json_t *value;
    json_object_foreach(facts, name, value) {
        if (json_is_string(value)) {
            dc_text_print(xml, "<property");
            attribute(xml, "name", name);
            attribute(xml, "value", json_string_value(value));
            dc_text_print(xml, "/>");
        }
    }
    dc_text_print(xml, "</properties>\n");
}

static size_t count_elements(const dc_report *report, const char *element) {
    size_t count = 0;
    for (size_t i = 0; i < report->count; i++) {
        const char *own = element_of(&report->results[i]);
        count += own && !strcmp(own, element);
    }
    return count;
}

void dc_format_junit(const dc_report *report, dc_text *text) {
    /* A run that was cut short must not look green to a CI system that reads only this file. */
    dc_error error;
    const bool whole = dc_report_is_whole(report, &error);
    char *problem = whole ? NULL : dc_printable(error.message, "", &error);
    text->failed |= !whole && !problem;
    double seconds = 0;
    for (size_t i = 0; i < report->count; i++) {
        seconds += report->results[i].seconds;
    }
    dc_text_print(text,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" DC_JUNIT_MARK ">\n"
                  "<testsuite name=\"drawcheck %s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
                  "skipped=\"%zu\" time=\"%.6f\">\n",
                  report->command, report->count + !whole, count_elements(report, "failure"),
                  count_elements(report, "error") + !whole, count_elements(report, "skipped"),
                  seconds);
    write_properties(text, report->facts);
    for (size_t i = 0; i < report->count; i++) {
        write_case(text, report->command, &report->results[i]);
    }
    if (problem) {
        const dc_result run = {
            .name = "(the run)", .status = DC_STATUS_FAIL, .message = problem, .trouble = true};
        write_case(text, report->command, &run);
    }
    dc_text_print(text, "</testsuite>\n</testsuites>\n");
    free(problem);
}
