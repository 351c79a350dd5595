/* A command is one file that defines a dc_command, and a row of the table in commands.c. */
#ifndef DC_CLI_COMMAND_H
#define DC_CLI_COMMAND_H

#include "base/error.h"
#include "base/words.h"

enum {
    DC_EXIT_RIGHT = 0,
    DC_EXIT_DIFFERENCE = 1,
    DC_EXIT_TROUBLE = 2
};

/* Converts an option's text, which is NULL for a flag, and stores it in `field`. */
typedef bool dc_option_parser(const char *text, void *field, dc_error *error);

typedef struct dc_option {
    const char *name;  /* NULL ends a table */
    const char *value; /* what --help calls the value; NULL for a flag */
    dc_option_parser *parse;
    size_t offset; /* of the field, in the command's settings */
    const char *help;
    char letter;
} dc_option;

typedef struct dc_command {
    const char *name;
    const char *operands; /* as the usage line shows them */
    const char *summary;  /* one line */
    const char *details;
    const char *examples; /* a command a line */
    size_t least_operands, most_operands;
    bool operands_end_options; /* the operands are another program's command line */
    bool operands_are_results; /* of earlier runs, which --out must leave as they are */
    const dc_option *options;
    size_t settings_size; /* the settings start as zeros, so zero must mean each default */
    /* Returns the exit status. With DC_EXIT_TROUBLE, the message in `error` is printed. */
    int (*run)(const void *settings, const dc_words *operands, dc_error *error);
} dc_command;

/* NULL past the last. */
const dc_command *dc_command_at(size_t index);

#endif
