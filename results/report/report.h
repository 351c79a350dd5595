/* The results of a run, and the files in --out that hold them. */
#ifndef DC_RESULTS_REPORT_REPORT_H
#define DC_RESULTS_REPORT_REPORT_H

#include "base/error.h"
#include "base/words.h"

#include <jansson.h>
#include <stdint.h>

#define DC_DEFAULT_OUT "drawcheck-out"
#define DC_NOTHING_CHECKED "nothing was checked"

/* Mesa CI's statuses. */
typedef enum dc_status {
    DC_STATUS_PASS,
    DC_STATUS_FAIL,
    DC_STATUS_CRASH,
    DC_STATUS_TIMEOUT,
    DC_STATUS_SKIP,
    DC_STATUS_FLAKE,
    DC_STATUS_EXPECTED_FAIL,
    DC_STATUS_UNEXPECTED_IMPROVEMENT,
    DC_STATUS_COUNT
} dc_status;

const char *dc_status_name(dc_status status);
bool dc_status_find(const char *name, dc_status *status);

/* Whether it fails the run, and so goes into failures.csv. */
bool dc_status_fails(dc_status status);

/* Those of a result's details that summaries use. */
typedef struct dc_figures {
    bool surveyed, lacks_golden;
    double decided;
    uint64_t different_pixels;
} dc_figures;

typedef struct dc_result {
    const char *name;
    dc_status status;
    double seconds;
    const char *message; /* why it failed or was skipped; may have several lines, or be NULL */
    /* NULL, or an object. The page shows "wrong_pixels", "decided", "instances", "mistakes" and
     * "findings", each in the shape that --json has, and "commands". */
    json_t *details;
    dc_figures figures;
    json_t *pictures; /* NULL, or from dc_pictures_pack */
    bool trouble;     /* it is a Fail because the job could not be done: exit status 2 */
    size_t index;     /* the caller's number for the case */
    uint32_t group;   /* its place among the report's groups, from 1; or 0 */
} dc_result;

/* Failures that most likely have one cause. */
typedef struct dc_group {
    char *summary;     /* a line; a note says the same */
    dc_result minimal; /* the simplest case that fails alike; its name is NULL if none is known */
} dc_group;

/* Starts as zeros, with `command` set. */
typedef struct dc_report {
    const char *command; /* "check" */
    dc_result *results;
    size_t count, capacity;
    json_t *facts; /* NULL, or an object: "driver", "renderer", "version", "limits", ... */
    json_t *notes; /* NULL, or an array of lines that sum the run up */
    dc_group *groups;
    size_t group_count, group_capacity;

    dc_error problem; /* if not empty, why the run could not be done in full */

    /* The runner and `merge` set these. */
    uint32_t shard[2];  /* I and N; zeros for a whole run */
    uint64_t case_list; /* a hash of the names of all shards' cases */
    size_t unfinished;  /* cases that were chosen and never run */
    const char *baseline;
    json_t *side_by_side; /* of a merge of several drivers: see merge.h */

    json_t *pngs; /* what the results' pictures refer to, each once */
    size_t png_bytes;
} dc_report;

/* The name that a case has in every output, for free(). It needs no quoting in a CSV file. */
char *dc_case_name(const char *text, dc_error *error);

/* A JSON string from any bytes, by dc_printable. */
json_t *dc_json_printable(const char *text);

/* Copies the strings, made safe for every output, and takes its own references to the JSON. */
bool dc_report_add(dc_report *report, const dc_result *result, dc_error *error);

/* Copies as dc_report_add does. `minimal` may be NULL. */
bool dc_report_add_group(dc_report *report, const char *summary, const dc_result *minimal,
                         dc_error *error);

/* Adds {"purpose", "command"} to the "commands" of `*details`, which may be NULL. Takes over
 * `command`, and takes NULL for a failed allocation. */
bool dc_details_add_command(json_t **details, const char *purpose, char *command, dc_error *error);

/* Takes over `text`, and takes NULL for a failed allocation. */
bool dc_report_note(dc_report *report, char *text, dc_error *error);
size_t dc_report_count(const dc_report *report, dc_status status);
size_t dc_report_failures(const dc_report *report);

/* False once the page is large enough: dc_report_add then drops pictures. */
bool dc_report_wants_pictures(const dc_report *report);

/* False, with the reason, if some of the job could not be done or nothing was checked. */
bool dc_report_is_whole(const dc_report *report, dc_error *error);

void dc_report_sort(dc_report *report);
void dc_report_free(dc_report *report);

/* Sorts the results by name and writes results.csv, failures.csv, junit.xml, run.json and
 * report.html. `folder` is created, and NULL means DC_DEFAULT_OUT. Refuses to replace a file
 * that drawcheck did not write, and leaves alone one that is the run's baseline. */
bool dc_report_save(dc_report *report, const char *folder, dc_error *error);

/* For a run that could not be done, whose `report` has only the problem: it takes the place of the
 * folder's results if they say "pass". Earlier failures stay, since they may have taken long to
 * find. A file that cannot be written anew is removed. */
void dc_report_withdraw_pass(const dc_report *report, const char *folder);

/* The first of the paths that is the folder or one of its result files, or NULL. */
const char *dc_results_among(const char *folder, const dc_words *paths);

/* Whether it is a run.json that drawcheck wrote, or the findings.json beside one. */
bool dc_is_result_json(const char *path);

#endif
