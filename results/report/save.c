#include "base/file.h"
#include "base/memory.h"
#include "results/report/formats.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct report_file {
    const char *name;
    dc_report_format *format;
    const char *mark; /* NULL: its lines are a name and a status */
} report_file;

/* run.json is last: `merge` trusts it, so it says that a run is whole only after the rest do. */
static const report_file files[] = {
    {"results.csv", dc_format_results_csv, NULL},
    {"failures.csv", dc_format_failures_csv, NULL},
    {"junit.xml", dc_format_junit, DC_JUNIT_MARK},
    {"report.html", dc_format_html, DC_HTML_MARK},
    {"run.json", dc_format_run_json, DC_RUN_JSON_MARK},
};

static bool starts_with_result(char *text) {
    char *field = text + strcspn(text, ",\n");
    if (*field++ != ',') {
        return false;
    }
    field[strcspn(field, ",\n")] = '\0';
    dc_status status;
    return dc_status_find(field, &status);
}

static bool may_replace(const char *path, const char *mark) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) {
        return true;
    }
    char start[8192] = {0};
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    const bool was_read = read(file, start, sizeof start - 1) > 0;
    close(file);
    return was_read && (mark ? strstr(start, mark) != NULL : starts_with_result(start));
}

bool dc_is_result_json(const char *path) {
    const char *name = basename(path);
    char record[PATH_MAX];
    snprintf(record, sizeof record, "%.*srun.json", (int)(name - path), path);
    return (!strcmp(name, "run.json") || !strcmp(name, "findings.json")) &&
           access(record, F_OK) == 0 && may_replace(record, DC_RUN_JSON_MARK);
}

typedef struct formatting {
    const dc_report *report;
    dc_report_format *format;
} formatting;

static bool fill(const void *context, FILE *stream) {
    const formatting *self = context;
    dc_text text = {.stream = stream};
    self->format(self->report, &text);
    return !text.failed;
}

static bool write_files(const dc_report *report, char *const paths[], dc_error *error) {
    for (size_t i = 0; i < DC_COUNT(files); i++) {
        if (!may_replace(paths[i], files[i].mark)) {
            return dc_fail(error, "%s" DC_IN_THE_WAY, paths[i]);
        }
    }
    for (size_t i = 0; i < DC_COUNT(files); i++) {
        if (report->baseline && dc_same_file(report->baseline, paths[i])) {
            continue;
        }
        const dc_file_source source = {fill, &(formatting){report, files[i].format},
                                       .disposable = true};
        if (!dc_file_write_from(paths[i], &source, error)) {
            return false;
        }
    }
    return true;
}

bool dc_report_save(dc_report *report, const char *folder, dc_error *error) {
    assert(report->command);
    folder = folder ? folder : DC_DEFAULT_OUT;
    dc_report_sort(report);
    bool ok = dc_folder_create(folder, error);
    char *paths[DC_COUNT(files)] = {0};
    for (size_t i = 0; ok && i < DC_COUNT(files); i++) {
        paths[i] = dc_format(error, "%s/%s", folder, files[i].name);
        ok = paths[i] != NULL;
    }
    /* Keeps two runs from mixing their files. Without locks, each file is still whole. */
    const int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0) {
        flock(lock, LOCK_EX);
    }
    ok = ok && write_files(report, paths, error);
    if (lock >= 0) {
        close(lock);
    }
    for (size_t i = 0; i < DC_COUNT(files); i++) {
        free(paths[i]);
    }
    return ok;
}
