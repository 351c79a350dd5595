#include "cli/help.h"

#include <string.h>

void dc_print_overview(FILE *stream) {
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

void dc_print_help(const dc_command *command) {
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
