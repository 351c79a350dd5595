/* A report as JSON: what --json prints, run.json holds and `merge` reads. */
#ifndef DC_RESULTS_REPORT_RECORD_H
#define DC_RESULTS_REPORT_RECORD_H

#include "base/text.h"
#include "results/report/report.h"

/* Without its pictures. NULL if memory ran out. */
json_t *dc_result_to_json(const dc_result *result);

/* `result` points into `json`. */
bool dc_result_from_json(json_t *json, dc_result *result, dc_error *error);

/* All but the results. NULL if memory ran out. */
json_t *dc_report_summary(const dc_report *report);

/* Reads a run.json. `report` points into `*json`, and both are the caller's to free. */
bool dc_report_load(const char *path, dc_report *report, json_t **json, dc_error *error);

/* Appends the value on one line, and releases it. NULL counts as a failed allocation. */
void dc_text_take_json(dc_text *text, json_t *json);

#endif
