/* --help, from the tables of commands and options. */
#ifndef DC_CLI_HELP_H
#define DC_CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

void dc_print_overview(FILE *stream);
void dc_print_help(const dc_command *command);

#endif
