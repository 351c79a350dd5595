/* What the commands that run a suite have in common: options, output and exit status. */
#ifndef DC_CLI_SUITE_H
#define DC_CLI_SUITE_H

#include "cli/options.h"
#include "results/runner/runner.h"

dc_option_parser dc_parse_shard; /* two uint32_t, from I/N */

/* Rows for a table of options, whose settings have a dc_runner_options named `runner`. */
// clang-format off
#define DC_RUNNER_OPTIONS(settings) \
    {"filter", "REGEX", dc_parse_texts, offsetof(settings, runner.filters), \
     "only cases whose name matches; may be repeated", 0}, \
    {"list", NULL, dc_parse_flag, offsetof(settings, runner.list), \
     "print the cases' names and run nothing", 0}, \
    {"shard", "I/N", dc_parse_shard, offsetof(settings, runner.shard), \
     "only share I of N, counted from 1; see `merge`", 0}, \
    {"baseline", "FILE", dc_parse_text, offsetof(settings, runner.baseline), \
     "an earlier failures.csv: those failures are expected", 0}, \
    {"skips", "FILE", dc_parse_texts, offsetof(settings, runner.skip_files), \
     "cases not to run, a regular expression a line", 0}, \
    {"flakes", "FILE", dc_parse_texts, offsetof(settings, runner.flake_files), \
     "cases whose failures are only Flake, likewise", 0}, \
    {"fail-fast", NULL, dc_parse_flag, offsetof(settings, runner.fail_fast), \
     "stop at the first failure", 0}, \
    {"jobs", "N", dc_parse_positive, offsetof(settings, runner.jobs), \
     "worker processes (default: one for each core)", 'j'}, \
    {"timeout", "SECONDS", dc_parse_positive, offsetof(settings, runner.timeout), \
     "the time for one case (default: 20)", 0}, \
    {"out", "DIR", dc_parse_text, offsetof(settings, runner.out), \
     "where results and the report go (default: " DC_DEFAULT_OUT ")", 0}, \
    {"json", NULL, dc_parse_flag, offsetof(settings, runner.json), \
     "print the results as JSON", 0}
// clang-format on

/* Prints the cases that need a look, on standard output. */
typedef bool dc_results_printer(void *context, const dc_report *report, dc_error *error);

/* Lists or runs the suite, prints the results, notes and totals, and returns the exit status.
 * `print` may be NULL, for a plain list of the first failures. */
int dc_suite_command(const dc_suite *suite, const dc_runner_options *options,
                     dc_results_printer *print, dc_error *error);

#endif
