/* The records of several runs as one report: shards joined, and drivers side by side. */
#ifndef DC_RESULTS_REPORT_MERGE_H
#define DC_RESULTS_REPORT_MERGE_H

#include "base/words.h"
#include "results/report/report.h"

/* Each of `places` is a run's --out folder, or a file in it. A shard that is missing or was cut
 * short becomes the report's `problem`.
 *
 * With several drivers, a case is named LABEL/NAME, and report->side_by_side has "drivers", the
 * facts and "label" of each, and "cases": [name, status, ...] wherever their statuses differ. */
bool dc_merge(const dc_words *places, dc_report *report, dc_error *error);

#endif
