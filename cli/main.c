#include "base/memory.h"
#include "cli/help.h"
#include "cli/options.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static int run_command(const dc_command *command, int argc, char **argv, dc_error *error) {
    void *settings = dc_allocate(1, command->settings_size, error);
    if (!settings) {
        return DC_EXIT_TROUBLE;
    }
    dc_words operands;
    bool wants_help = false;
    int status = DC_EXIT_RIGHT;
    if (!dc_options_read(command, argc, argv, settings, &operands, &wants_help, error)) {
        status = DC_EXIT_TROUBLE;
    } else if (wants_help) {
        dc_print_help(command);
    } else {
        status = command->run(settings, &operands, error);
    }
    dc_options_free(command, settings);
    free(settings);
    return status;
}

static int dispatch(int argc, char **argv, dc_error *error) {
    if (argc < 2) {
        dc_print_overview(stderr);
        return DC_EXIT_TROUBLE;
    }
    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
        dc_print_overview(stdout);
        return DC_EXIT_RIGHT;
    }
    if (!strcmp(argv[1], "--version")) {
        puts("drawcheck " DC_VERSION);
        return DC_EXIT_RIGHT;
    }
    for (size_t i = 0; dc_command_at(i); i++) {
        if (!strcmp(argv[1], dc_command_at(i)->name)) {
            return run_command(dc_command_at(i), argc - 1, argv + 1, error);
        }
    }
    dc_error_set(error, "\"%s\" is not a command; see `drawcheck --help`", argv[1]);
    return DC_EXIT_TROUBLE;
}

/* Where an allocation fails, jansson's parser drops characters from a token and carries on. */
static void *allocate_for_json(size_t size) {
    dc_error error;
    void *memory = dc_allocate_to_fill(size, &error);
    if (!memory) {
        fputs("drawcheck: out of memory\n", stderr);
        _Exit(DC_EXIT_TROUBLE);
    }
    return memory;
}

int main(int argc, char **argv) {
    json_set_alloc_funcs(allocate_for_json, free);
    dc_error error = {0};
    int status = dispatch(argc, argv, &error);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        dc_error_set(&error, "cannot write standard output: %s", strerror(errno));
        status = DC_EXIT_TROUBLE;
    }
    if (status == DC_EXIT_TROUBLE && error.message[0]) {
        fprintf(stderr, "drawcheck: %s\n", error.message);
    }
    return status;
}
