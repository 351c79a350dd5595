/* Files of one entry a line, as editors and spreadsheets save them. */
#ifndef DC_RESULTS_REPORT_LINES_H
#define DC_RESULTS_REPORT_LINES_H

#include "base/error.h"

/* `line` is trimmed, and may be changed. */
typedef bool dc_line_reader(void *context, char *line, dc_error *error);

/* Passes over blank lines and those that start with '#'. An error names the file and line. */
bool dc_lines_read(const char *path, dc_line_reader *read, void *context, dc_error *error);

/* Without spaces and tabs at either end. */
char *dc_trim(char *text);

#endif
