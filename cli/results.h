/* A report on the terminal, and its exit status. */
#ifndef DC_CLI_RESULTS_H
#define DC_CLI_RESULTS_H

#include "results/report/report.h"

#include <stdio.h>

/* Each line of `text`, which may be NULL, after so many spaces. */
void dc_print_indented(const char *text, int indent);

/* A line for each of a result's "commands". */
void dc_print_commands(const json_t *details, int indent);

/* One line on who drew, if `facts` says. */
void dc_print_driver(FILE *stream, const char *heading, const json_t *facts);

/* The first failures and flakes, each with its message. */
void dc_print_failures(const dc_report *report);

/* The notes, and the count of each status. */
void dc_print_totals(const dc_report *report);

/* `out` may be NULL. */
void dc_print_report_place(const char *out);

/* On one line. Releases the value, and takes NULL for a failed allocation. */
bool dc_print_json(json_t *json, dc_error *error);

/* As run.json has it. */
bool dc_print_report_json(const dc_report *report, dc_error *error);

/* Frees the report, and returns the exit status. */
int dc_report_finish(dc_report *report, bool ok, dc_error *error);

#endif
