/* Baselines, and the records of runs that `merge` reads, through to the text of every report. */
#include "results/report/baseline.h"
#include "results/report/formats.h"
#include "results/report/merge.h"
#include "tests/fuzz/shared/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void format_all(dc_report *report) {
    dc_report_format *const formats[] = {dc_format_results_csv, dc_format_failures_csv,
                                         dc_format_junit,       dc_format_run_json,
                                         dc_format_html,        NULL};
    dc_report_sort(report);
    for (size_t i = 0; formats[i]; i++) {
        dc_text text = {0};
        formats[i](report, &text);
        free(text.data);
    }
    dc_report_free(report);
}

static void exercise_baseline(const char *path) {
    dc_error error;
    json_t *baseline = dc_baseline_read(path, &error);
    dc_report report = {.command = "fuzz"};
    for (void *entry = json_object_iter(baseline); entry;
         entry = json_object_iter_next(baseline, entry)) {
        const char *name = json_object_iter_key(entry);
        const dc_status status =
            dc_baseline_apply(dc_baseline_expects(baseline, name), DC_STATUS_FAIL);
        if (!dc_report_add(&report, &(dc_result){.name = name, .status = status}, &error) ||
            dc_baseline_expects(baseline, report.results[report.count - 1].name) ==
                DC_STATUS_PASS) {
            abort(); /* a name must mean the same when it is written again */
        }
    }
    format_all(&report);
    json_decref(baseline);
}

static void exercise_merge(const char *path, size_t copies) {
    const char *places[] = {path, path};
    dc_error error;
    dc_report report;
    dc_merge(&(dc_words){.items = places, .count = copies}, &report, &error);
    format_all(&report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const int file = memfd_create("input", 0);
    if (file < 0 || write(file, data, size) != (ssize_t)size) {
        abort();
    }
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    exercise_baseline(path);
    exercise_merge(path, 1);
    exercise_merge(path, 2);
    close(file);
    return 0;
}
