/* Reads a command line by a command's table of options. */
#ifndef DC_CLI_OPTIONS_H
#define DC_CLI_OPTIONS_H

#include "cli/command.h"

dc_option_parser dc_parse_flag;     /* bool */
dc_option_parser dc_parse_text;     /* const char * */
dc_option_parser dc_parse_texts;    /* dc_words: the option may be repeated */
dc_option_parser dc_parse_number;   /* uint32_t */
dc_option_parser dc_parse_positive; /* uint32_t above 0 */
dc_option_parser dc_parse_size;     /* two uint32_t, from WxH */

/* A row's offset, in the file's own `settings` type. */
#define DC_FIELD(name) .offset = offsetof(settings, name)

/* Rows for settings that have a dc_load_options named `load`. */
// clang-format off
#define DC_SIZE_OPTION(article) \
    {"size", "WxH", dc_parse_size, DC_FIELD(load.width), "in place of " article " scene's own"}
#define DC_OUTSIDE_OPTION(article) \
    {"allow-outside", NULL, dc_parse_flag, DC_FIELD(load.allow_outside), \
     "let " article " scene read files outside its folder and this one"}
// clang-format on

/* Exactly `count` whole numbers, each parted from the next by one of `separators`. */
bool dc_parse_numbers(const char *text, const char *separators, uint32_t *numbers, size_t count);
bool dc_parse_between(uint32_t least, uint32_t most, const char *text, uint32_t *number,
                      dc_error *error);

/* argv[0] is the command's name. operands->items points into argv, and ends with a NULL. */
bool dc_options_read(const dc_command *command, int argc, char **argv, void *settings,
                     dc_words *operands, bool *wants_help, dc_error *error);

/* Frees what the parsers allocated. */
void dc_options_free(const dc_command *command, void *settings);

#endif
