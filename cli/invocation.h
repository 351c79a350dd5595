/* What exit status 2 leaves behind, whichever command and whatever stage it comes from: JSON that
 * says so, and no result file that says "pass". It goes by the options named "json" and "out". */
#ifndef DC_CLI_INVOCATION_H
#define DC_CLI_INVOCATION_H

#include "cli/command.h"

#include <stdio.h>

/* Starts as zeros, with the first two set. */
typedef struct dc_command_line {
    const dc_command *command;
    void *settings;
    dc_words operands;

    FILE *output; /* the real standard output, while JSON is held back */
    char *json;
    size_t json_size;
} dc_command_line;

/* With --json, keeps what the command prints until its exit status is known. */
bool dc_command_line_begin(dc_command_line *self, dc_error *error);

/* Prints the JSON and the error, and returns the final exit status. */
int dc_command_line_end(dc_command_line *self, int status, dc_error *error);

#endif
