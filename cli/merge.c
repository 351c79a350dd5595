#include "results/report/merge.h"
#include "base/memory.h"
#include "cli/options.h"
#include "cli/results.h"

#define MOST_PRINTED_ROWS 40U
#define COLUMN_WIDTH 14

typedef struct settings {
    const char *out;
    bool json;
} settings;

static void print_side_by_side(const json_t *table) {
    const json_t *drivers = json_object_get(table, "drivers");
    const json_t *cases = json_object_get(table, "cases");
    for (size_t i = 0; i < json_array_size(drivers); i++) {
        const json_t *facts = json_array_get(drivers, i);
        dc_print_driver(stdout, json_string_value(json_object_get(facts, "label")), facts);
    }
    putchar('\n');
    for (size_t i = 0; i < json_array_size(drivers); i++) {
        printf("%-*s ", COLUMN_WIDTH,
               json_string_value(json_object_get(json_array_get(drivers, i), "label")));
    }
    printf("cases that differ: %zu\n", json_array_size(cases));
    for (size_t i = 0; i < DC_MIN(json_array_size(cases), MOST_PRINTED_ROWS); i++) {
        const json_t *row = json_array_get(cases, i);
        for (size_t column = 1; column < json_array_size(row); column++) {
            const char *status = json_string_value(json_array_get(row, column));
            printf("%-*s ", COLUMN_WIDTH, status ? status : "-");
        }
        puts(json_string_value(json_array_get(row, 0)));
    }
    puts(json_array_size(cases) > MOST_PRINTED_ROWS ? "... and the rest in the report\n" : "");
}

static bool print_merged(const settings *chosen, const dc_report *report, dc_error *error) {
    if (chosen->json) {
        return dc_print_report_json(report, error);
    }
    if (report->side_by_side) {
        print_side_by_side(report->side_by_side);
    } else {
        dc_print_driver(stdout, "Driver", report->facts);
        dc_print_failures(report);
    }
    dc_print_totals(report);
    dc_print_report_place(chosen->out);
    return true;
}

static int run(const void *given, const dc_words *operands, dc_error *error) {
    const settings *chosen = given;
    const char *input = dc_results_among(chosen->out, operands);
    if (input) {
        dc_error_set(error, "%s would be overwritten: choose another --out", input);
        return DC_EXIT_TROUBLE;
    }
    dc_report report;
    const bool ok = dc_merge(operands, &report, error) &&
                    dc_report_save(&report, chosen->out, error) &&
                    print_merged(chosen, &report, error);
    return dc_report_finish(&report, ok, error);
}

static const dc_option options[] = {
    {"out", "DIR", dc_parse_text, DC_FIELD(out),
     "where the merged results and report go (default: " DC_DEFAULT_OUT ")"},
    {"json", NULL, dc_parse_flag, DC_FIELD(json), "print the results as JSON"},
    {0},
};

const dc_command dc_merge_command = {
    .name = "merge",
    .operands = "DIR...",
    .summary = "join the shards of a run, or set several drivers side by side",
    .details =
        "Joins the --out folders of `check` or `conform` runs. A shard that is missing or was\n"
        "cut short is exit status 2. Runs on different drivers are set side by side.",
    .examples = "drawcheck merge shard-1 shard-2 shard-3 --out all\n"
                "drawcheck merge on-llvmpipe on-target --out both",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .operands_are_results = true,
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
