/* Every image below one folder against the one of the same name below another. */
#ifndef DC_CLI_COMPARE_FOLDERS_H
#define DC_CLI_COMPARE_FOLDERS_H

#include "compare/diff.h"
#include "results/report/report.h"

typedef struct dc_folders {
    const char *golden, *actual;
    const char *diffs; /* NULL, or where the diff images of failures go */
    const dc_diff_options *options;
} dc_folders;

/* Adds a result for each name in either folder. */
bool dc_compare_folders(const dc_folders *folders, dc_report *report, dc_error *error);

#endif
