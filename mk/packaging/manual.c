/* Prints the man page, from the tables of commands and options. */
#include "cli/command.h"

#include <stdio.h>

/* Plain text, in which nothing is a request or an escape. */
static void print_text(const char *text) {
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (*text == '\n') {
            fputs("\n\\&", stdout);
        } else if (*text == '-' || *text == '\\' || *text == '\'' || *text == '`') {
            fputs(*text == '-'    ? "\\-"
                  : *text == '\\' ? "\\e"
                  : *text == '`'  ? "\\(ga"
                                  : "\\(aq",
                  stdout);
        } else {
            putchar(*text);
        }
    }
}

static void print_option(const dc_option *option) {
    fputs("\n.TP\n\\fB", stdout);
    if (option->letter) {
        printf("\\-%c, ", option->letter);
    }
    fputs("\\-\\-", stdout);
    print_text(option->name);
    fputs(" \\fI", stdout);
    print_text(option->value ? option->value : "");
    fputs("\\fR\n", stdout);
    print_text(option->help);
}

static void print_command(const dc_command *command) {
    printf(".SS drawcheck %s [OPTIONS] ", command->name);
    print_text(command->operands);
    fputs("\n.nf\n", stdout);
    print_text(command->details);
    fputs("\n.fi", stdout);
    for (const dc_option *option = command->options; option->name; option++) {
        print_option(option);
    }
    fputs("\n.PP\n.EX\n", stdout);
    print_text(command->examples);
    puts("\n.EE");
}

int main(void) {
    puts(".TH DRAWCHECK 1 \"\" \"drawcheck " DC_VERSION "\"\n"
         ".SH NAME\ndrawcheck \\- check instanced OpenGL drawing against a reference rasterizer\n"
         ".SH SYNOPSIS\n.B drawcheck\nCOMMAND [OPTIONS] ...\n"
         ".SH DESCRIPTION\nA SCENE is a .json scene, a .gltf or a .glb.");
    for (size_t i = 0; dc_command_at(i); i++) {
        printf(".TP\n.B %s\n", dc_command_at(i)->name);
        print_text(dc_command_at(i)->summary);
        putchar('\n');
    }
    puts(".SH COMMANDS");
    for (size_t i = 0; dc_command_at(i); i++) {
        print_command(dc_command_at(i));
    }
    puts(".SH EXIT STATUS\n0 if all is right, 1 for a difference or a finding, and 2 if the job "
         "could "
         "not be done.\n.SH SEE ALSO\nThe guides in share/doc/drawcheck, under the installation "
         "prefix.");
    return fflush(stdout) != 0 || ferror(stdout);
}
