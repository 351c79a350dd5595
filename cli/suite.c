#include "cli/suite.h"

#include "cli/results.h"

bool dc_parse_shard(const char *text, void *field, dc_error *error) {
    uint32_t *shard = field;
    return (dc_parse_numbers(text, "/", shard, 2) && shard[0] >= 1 && shard[0] <= shard[1]) ||
           dc_fail(error, "\"%s\" is not a shard like 1/4: they count from 1/N to N/N", text);
}

static int list_cases(const dc_suite *suite, const dc_runner_options *options, dc_error *error) {
    json_t *names = dc_list_suite(suite, options, error);
    if (!names) {
        return DC_EXIT_TROUBLE;
    }
    if (options->json) {
        return dc_print_json(names, error) ? DC_EXIT_RIGHT : DC_EXIT_TROUBLE;
    }
    for (size_t i = 0; i < json_array_size(names); i++) {
        puts(json_string_value(json_array_get(names, i)));
    }
    json_decref(names);
    return DC_EXIT_RIGHT;
}

static bool print_run(const dc_suite *suite, const dc_runner_options *options,
                      dc_results_printer *print, const dc_report *report, dc_error *error) {
    dc_print_driver(options->json ? stderr : stdout, "Driver", report->facts);
    if (options->json) {
        return dc_print_report_json(report, error);
    }
    if (!report->count) {
        return true;
    }
    if (!print) {
        dc_print_failures(report);
    } else if (!print(suite->context, report, error)) {
        return false;
    }
    dc_print_totals(report);
    dc_print_report_place(options->out);
    return true;
}

int dc_suite_command(const dc_suite *suite, const dc_runner_options *options,
                     dc_results_printer *print, dc_error *error) {
    if (options->list) {
        return list_cases(suite, options, error);
    }
    dc_report report;
    const bool ok = dc_run_suite(suite, options, &report, error) &&
                    print_run(suite, options, print, &report, error);
    return dc_report_finish(&report, ok, error);
}
