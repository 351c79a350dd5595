/* The table of commands, in the order that --help lists them. */
#include "cli/command.h"

extern const dc_command dc_check_command;
extern const dc_command dc_bench_command;
extern const dc_command dc_render_command;
extern const dc_command dc_compare_command;
extern const dc_command dc_diff_command;
extern const dc_command dc_verify_command;
extern const dc_command dc_lint_command;
extern const dc_command dc_probe_command;
extern const dc_command dc_drivers_command;
extern const dc_command dc_conform_command;
extern const dc_command dc_run_command;
extern const dc_command dc_merge_command;

const dc_command *dc_command_at(size_t index) {
    static const dc_command *const commands[] = {
        &dc_check_command,
        &dc_render_command,
        &dc_compare_command,
        &dc_diff_command,
        &dc_verify_command,
        &dc_lint_command,
        &dc_probe_command,
        &dc_conform_command,
        &dc_run_command,
        &dc_merge_command,
        &dc_drivers_command,
        &dc_bench_command,
        NULL,
    };
    return commands[index];
}
