#include "base/memory.h"
#include "cli/invocation.h"
#include "cli/options.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void print_overview(FILE *stream) {
    fputs("drawcheck checks instanced OpenGL drawing against a reference rasterizer.\n\n"
          "Usage: drawcheck COMMAND [OPTIONS] ...\n\n",
          stream);
    for (size_t i = 0; dc_command_at(i); i++) {
        fprintf(stream, "  %-9s %s\n", dc_command_at(i)->name, dc_command_at(i)->summary);
    }
    fputs("\n`drawcheck COMMAND --help` has options and examples; --version has the version.\n"
          "Exit status: 0 all is right, 1 a difference or finding, 2 the job could not be done.\n",
          stream);
}

static void print_help(const dc_command *command) {
    printf("Usage: drawcheck %s [OPTIONS] %s\n\n%s\n\nOptions:\n", command->name, command->operands,
           command->details);
    for (const dc_option *option = command->options; option->name; option++) {
        const char letter[] = {'-', option->letter, ',', ' ', '\0'};
        char usage[64];
        snprintf(usage, sizeof usage, "%s--%s %s", option->letter ? letter : "", option->name,
                 option->value ? option->value : "");
        printf("  %-24s %s\n", usage, option->help);
    }
    puts("\nExamples:");
    for (const char *line = command->examples; *line;) {
        const size_t length = strcspn(line, "\n");
        printf("  %.*s\n", (int)length, line);
        line += length + (line[length] != '\0');
    }
}

/* For allocate_for_json, to which jansson passes no context. */
static dc_command_line invocation;
static pid_t first_process;

static int run_command(const dc_command *command, int argc, char **argv, dc_error *error) {
    void *settings = dc_allocate(1, command->settings_size, error);
    if (!settings) {
        return DC_EXIT_TROUBLE;
    }
    invocation = (dc_command_line){.command = command, .settings = settings};
    bool wants_help = false;
    const bool understood =
        dc_options_read(command, argc, argv, settings, &invocation.operands, &wants_help, error);
    if (wants_help) {
        print_help(command);
        return DC_EXIT_RIGHT;
    }
    return dc_command_line_begin(&invocation, error) && understood
               ? command->run(settings, &invocation.operands, error)
               : DC_EXIT_TROUBLE;
}

static int dispatch(int argc, char **argv, dc_error *error) {
    if (argc < 2) {
        print_overview(stderr);
        return DC_EXIT_TROUBLE;
    }
    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
        print_overview(stdout);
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
        json_set_alloc_funcs(malloc, free);
        dc_error_set(&error, "out of memory");
        _Exit(dc_command_line_end(getpid() == first_process ? &invocation : &(dc_command_line){0},
                                  DC_EXIT_TROUBLE, &error));
    }
    return memory;
}

int main(int argc, char **argv) {
    first_process = getpid();
    json_set_alloc_funcs(allocate_for_json, free);
    dc_error error = {0};
    const int status = dc_command_line_end(&invocation, dispatch(argc, argv, &error), &error);
    if (invocation.command) {
        dc_options_free(invocation.command, invocation.settings);
        free(invocation.settings);
    }
    return status;
}
