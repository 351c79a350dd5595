#include "results/report/formats.h"

void dc_format_results_csv(const dc_report *report, dc_text *text) {
    for (size_t i = 0; i < report->count; i++) {
        const dc_result *result = &report->results[i];
        dc_text_print(text, "%s,%s,%.6f\n", result->name, dc_status_name(result->status),
                      result->seconds);
    }
}

void dc_format_failures_csv(const dc_report *report, dc_text *text) {
    for (size_t i = 0; i < report->count; i++) {
        const dc_result *result = &report->results[i];
        if (dc_status_fails(result->status)) {
            dc_text_print(text, "%s,%s\n", result->name, dc_status_name(result->status));
        }
    }
}
