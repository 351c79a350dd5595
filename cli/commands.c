/* The table of commands, in the order that --help lists them. */
#include "cli/command.h"

const dc_command *dc_command_at(size_t index) {
    static const dc_command *const commands[] = {
        NULL,
    };
    return commands[index];
}
