/* A sorted report as the text of each of its files. */
#ifndef DC_RESULTS_REPORT_FORMATS_H
#define DC_RESULTS_REPORT_FORMATS_H

#include "base/text.h"
#include "results/report/report.h"

typedef void dc_report_format(const dc_report *report, dc_text *text);

dc_report_format dc_format_results_csv, dc_format_failures_csv;
dc_report_format dc_format_junit;
dc_report_format dc_format_run_json;
dc_report_format dc_format_html;

#endif
