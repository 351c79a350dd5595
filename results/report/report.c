#include "results/report/report.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Pictures are kept until they fill 24 MiB of the page, in base64. */
#define MOST_PICTURE_BYTES (18U << 20)
/* Of one result. A mistake can put a million at fault, by each technique. */
#define MOST_INSTANCES 1000U

const char *dc_status_name(dc_status status) {
    static const char *const names[DC_STATUS_COUNT] = {
        "Pass", "Fail",  "Crash",        "Timeout",
        "Skip", "Flake", "ExpectedFail", "UnexpectedImprovement",
    };
    return names[status];
}

bool dc_status_find(const char *name, dc_status *status) {
    for (*status = 0; *status < DC_STATUS_COUNT; ++*status) {
        if (!strcasecmp(name, dc_status_name(*status))) {
            return true;
        }
    }
    return false;
}

bool dc_status_fails(dc_status status) {
    return status == DC_STATUS_FAIL || status == DC_STATUS_CRASH || status == DC_STATUS_TIMEOUT ||
           status == DC_STATUS_UNEXPECTED_IMPROVEMENT;
}

char *dc_case_name(const char *text, dc_error *error) {
    /* A spreadsheet would run a name that starts so as a formula, or a baseline would drop it. */
    const bool bad_start = *text && strchr("=+-@# ", *text);
    const bool bad_end = dc_path_has_extension(text, " ");
    char *name = dc_printable(text + bad_start, bad_end ? " ,;\"\n" : ",;\"\n", error);
    if (!name || !bad_start) {
        return name;
    }
    char *whole = dc_format(error, "%%%02X%s", (unsigned char)*text, name);
    free(name);
    return whole;
}

json_t *dc_json_printable(const char *text) {
    dc_error error;
    char *printable = dc_printable(text, "", &error);
    json_t *string = json_string(printable);
    free(printable);
    return string;
}

/* Returns its number among the report's PNGs. Techniques often fail with the same picture. */
static json_t *keep_png(dc_report *report, json_t *png) {
    size_t number = 0;
    while (number < json_array_size(report->pngs) &&
           !json_equal(json_array_get(report->pngs, number), png)) {
        number++;
    }
    if (number == json_array_size(report->pngs)) {
        report->pngs = report->pngs ? report->pngs : json_array();
        if (json_array_append(report->pngs, png) != 0) {
            return NULL;
        }
        report->png_bytes += json_string_length(png);
    }
    return json_integer((json_int_t)number);
}

static bool keep_pictures(dc_report *report, json_t *pictures, json_t **kept, dc_error *error) {
    if (!pictures) {
        return true;
    }
    *kept = json_object();
    bool ok = json_object_update(*kept, pictures) == 0 && json_object_del(*kept, "pngs") == 0;
    const char *role;
    json_t *png;
    json_object_foreach(json_object_get(pictures, "pngs"), role, png) {
        ok = ok && json_object_set_new(*kept, role, keep_png(report, png)) == 0;
    }
    return ok || dc_fail_memory(error);
}

static bool keep_details(json_t *details, json_t **kept, dc_error *error) {
    const json_t *instances = json_object_get(details, "instances");
    if (json_array_size(instances) <= MOST_INSTANCES) {
        *kept = json_incref(details);
        return true;
    }
    json_t *first = json_array();
    *kept = json_pack("{so sI}", "instances", first, "instances_left_out",
                      (json_int_t)(json_array_size(instances) - MOST_INSTANCES));
    bool ok = json_object_update_missing(*kept, details) == 0;
    for (size_t i = 0; ok && i < MOST_INSTANCES; i++) {
        ok = json_array_append(first, json_array_get(instances, i)) == 0;
    }
    return ok || dc_fail_memory(error);
}

bool dc_report_wants_pictures(const dc_report *report) {
    return report->png_bytes < MOST_PICTURE_BYTES;
}

static void free_result(dc_result *result) {
    free((char *)result->name);
    free((char *)result->message);
    json_decref(result->details);
    json_decref(result->pictures);
}

static bool copy_result(dc_report *report, const dc_result *result, dc_result *copy,
                        dc_error *error) {
    *copy = *result;
    copy->name = dc_case_name(result->name, error);
    copy->message = result->message ? dc_printable(result->message, "", error) : NULL;
    copy->details = copy->pictures = NULL;
    if (!copy->name || (result->message && !copy->message) ||
        !keep_details(result->details, &copy->details, error) ||
        !keep_pictures(report, result->pictures, &copy->pictures, error)) {
        free_result(copy);
        return false;
    }
    return true;
}

bool dc_report_add(dc_report *report, const dc_result *result, dc_error *error) {
    dc_result wanted = *result;
    wanted.pictures = dc_report_wants_pictures(report) ? result->pictures : NULL;
    const bool ok = DC_RESERVE(report->results, report->capacity, report->count + 1, error) &&
                    copy_result(report, &wanted, &report->results[report->count], error);
    report->count += ok;
    return ok;
}

bool dc_report_add_group(dc_report *report, const char *summary, const dc_result *minimal,
                         dc_error *error) {
    dc_group group = {.summary = dc_printable(summary, "", error)};
    if (!group.summary ||
        !DC_RESERVE(report->groups, report->group_capacity, report->group_count + 1, error) ||
        (minimal && !copy_result(report, minimal, &group.minimal, error))) {
        free(group.summary);
        return false;
    }
    report->groups[report->group_count++] = group;
    return true;
}

bool dc_details_add_command(json_t **details, const char *purpose, char *command, dc_error *error) {
    *details = *details ? *details : json_object();
    if (!json_object_get(*details, "commands")) {
        json_object_set_new(*details, "commands", json_array());
    }
    json_t *entry =
        command ? json_pack("{ss so}", "purpose", purpose, "command", dc_json_printable(command))
                : NULL;
    free(command);
    return json_array_append_new(json_object_get(*details, "commands"), entry) == 0 ||
           dc_fail_memory(error);
}

bool dc_report_note(dc_report *report, char *text, dc_error *error) {
    report->notes = report->notes ? report->notes : json_array();
    const bool ok = text && json_array_append_new(report->notes, dc_json_printable(text)) == 0;
    free(text);
    return ok || dc_fail_memory(error);
}

size_t dc_report_count(const dc_report *report, dc_status status) {
    size_t count = 0;
    for (size_t i = 0; i < report->count; i++) {
        count += report->results[i].status == status;
    }
    return count;
}

size_t dc_report_failures(const dc_report *report) {
    size_t count = 0;
    for (size_t i = 0; i < report->count; i++) {
        count += dc_status_fails(report->results[i].status);
    }
    return count;
}

bool dc_report_is_whole(const dc_report *report, dc_error *error) {
    if (report->problem.message[0]) {
        *error = report->problem;
        return false;
    }
    size_t troubles = 0;
    for (size_t i = report->count; i-- > 0;) {
        const dc_result *result = &report->results[i];
        /* All of a scene's cases have the same trouble. */
        if (result->trouble && !(troubles && !strcmp(result->message, error->message))) {
            dc_error_set(error, "%s", result->message);
            troubles++;
        }
    }
    if (troubles) {
        return troubles == 1
                   ? false
                   : dc_fail_in(error, "%zu things could not be checked; the first", troubles);
    }
    return dc_report_count(report, DC_STATUS_SKIP) < report->count ||
           dc_fail(error, DC_NOTHING_CHECKED ": %s",
                   report->count ? "every case was skipped" : "there is no case");
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const dc_result *)left)->name, ((const dc_result *)right)->name);
}

void dc_report_sort(dc_report *report) {
    if (report->count) {
        qsort(report->results, report->count, sizeof *report->results, by_name);
    }
}

void dc_report_free(dc_report *report) {
    for (size_t i = 0; i < report->count; i++) {
        free_result(&report->results[i]);
    }
    for (size_t i = 0; i < report->group_count; i++) {
        free(report->groups[i].summary);
        free_result(&report->groups[i].minimal);
    }
    free(report->groups);
    free(report->results);
    json_decref(report->facts);
    json_decref(report->notes);
    json_decref(report->side_by_side);
    json_decref(report->pngs);
    *report = (dc_report){0};
}
