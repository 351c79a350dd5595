#include "base/file.h"
#include "base/memory.h"
#include "base/output.h"
#include "results/report/formats.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct report_file {
    const char *name;
    dc_report_format *format;
    dc_output_kind kind;
} report_file;

/* run.json is last: `merge` trusts it, so it says that a run is whole only after the rest do. */
static const report_file files[] = {
    {"junit.xml", dc_format_junit, DC_OUTPUT_JUNIT},
    {"results.csv", dc_format_results_csv, DC_OUTPUT_CSV},
    {"failures.csv", dc_format_failures_csv, DC_OUTPUT_CSV},
    {"report.html", dc_format_html, DC_OUTPUT_PAGE},
    {"run.json", dc_format_run_json, DC_OUTPUT_RUN_JSON},
};

bool dc_is_result_json(const char *path) {
    const char *name = basename(path);
    return (!strcmp(name, "run.json") && dc_output_is_ours(path, DC_OUTPUT_RUN_JSON)) ||
           (!strcmp(name, "findings.json") && dc_output_is_ours(path, DC_OUTPUT_FINDINGS));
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

static bool is_baseline(const dc_report *report, const char *path) {
    return report->baseline && dc_same_file(report->baseline, path);
}

static bool write_files(const dc_report *report, char *const paths[], dc_error *error) {
    for (size_t i = 0; i < DC_COUNT(files); i++) {
        if (!is_baseline(report, paths[i]) &&
            !dc_output_may_replace(paths[i], files[i].kind, NULL, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < DC_COUNT(files); i++) {
        if (is_baseline(report, paths[i])) {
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
