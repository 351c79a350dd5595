#include "base/file.h"
#include "base/memory.h"
#include "base/output.h"
#include "results/report/formats.h"
#include "results/report/record.h"

#include <fcntl.h>
#include <limits.h>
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

static bool write_file(const dc_report *report, dc_report_format *format, const char *path,
                       dc_error *error) {
    const dc_file_source source = {fill, &(formatting){report, format}, .disposable = true};
    return is_baseline(report, path) || dc_file_write_from(path, &source, error);
}

static bool write_files(const dc_report *report, char *const paths[], dc_error *error) {
    for (size_t i = 0; i < DC_COUNT(files); i++) {
        if (!is_baseline(report, paths[i]) &&
            !dc_output_may_replace(paths[i], files[i].kind, NULL, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < DC_COUNT(files); i++) {
        if (!write_file(report, files[i].format, paths[i], error)) {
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

static const char *path_in(char path[PATH_MAX], const char *folder, const char *name) {
    snprintf(path, PATH_MAX, "%s/%s", folder ? folder : DC_DEFAULT_OUT, name);
    return path;
}

/* The first "pass" in run.json and in findings.json is the run's. */
static bool says_failed(const char *path, dc_output_kind kind) {
    dc_bytes file;
    if (!dc_output_is_ours(path, kind) || !dc_file_read(path, &file, &(dc_error){0})) {
        return false;
    }
    const char *passed = strstr((const char *)file.data, "\"pass\": true");
    const char *failed = strstr((const char *)file.data, "\"pass\": false");
    const bool found = failed && (!passed || failed < passed);
    free(file.data);
    return found;
}

static void format_no_findings(const dc_report *report, dc_text *text) {
    dc_text_take_json(text,
                      json_pack("{sb so s[] s[]}", "pass", false, "problem",
                                dc_json_printable(report->problem.message), "findings", "hints"));
    dc_text_print(text, "\n");
}

static void withdraw(const dc_report *report, const char *folder, const report_file *file) {
    char path[PATH_MAX];
    if (dc_output_is_ours(path_in(path, folder, file->name), file->kind) &&
        !write_file(report, file->format, path, &(dc_error){0})) {
        unlink(path);
    }
}

void dc_report_withdraw_pass(const dc_report *report, const char *folder) {
    static const report_file findings = {"findings.json", format_no_findings, DC_OUTPUT_FINDINGS};
    char path[PATH_MAX];
    if (!says_failed(path_in(path, folder, findings.name), findings.kind)) {
        withdraw(report, folder, &findings);
    }
    if (!says_failed(path_in(path, folder, "run.json"), DC_OUTPUT_RUN_JSON)) {
        for (size_t i = 0; i < DC_COUNT(files); i++) {
            withdraw(report, folder, &files[i]);
        }
    }
}

const char *dc_results_among(const char *folder, const dc_words *paths) {
    char path[PATH_MAX];
    for (size_t i = 0; i < paths->count; i++) {
        for (size_t file = 0; file <= DC_COUNT(files); file++) {
            const char *name = file < DC_COUNT(files) ? files[file].name : ".";
            if (dc_same_file(paths->items[i], path_in(path, folder, name))) {
                return paths->items[i];
            }
        }
    }
    return NULL;
}
