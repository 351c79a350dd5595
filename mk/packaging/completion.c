/* Prints the bash completion, from the tables of commands, options, techniques and mistakes. */
#include "cli/command.h"
#include "gl/render.h"
#include "scene/mistakes/mistake.h"

#include <stdio.h>

static void print_values(void) {
    fputs("    case $3 in\n    --driver) words='ref osmesa egl' ;;\n    --technique) words='",
          stdout);
    for (size_t i = 0; dc_technique_at(i); i++) {
        printf(" %s", dc_technique_name(dc_technique_at(i)));
    }
    fputs("' ;;\n    --mistake) words='", stdout);
    for (size_t i = 0; dc_mistake_id_at(i); i++) {
        printf(" %s", dc_mistake_id_at(i));
    }
    puts("' ;;\n    esac");
}

static void print_options(void) {
    puts("    [[ $2 != -* ]] || case ${COMP_WORDS[1]} in");
    for (size_t i = 0; dc_command_at(i); i++) {
        printf("    %s) words='--help", dc_command_at(i)->name);
        for (const dc_option *option = dc_command_at(i)->options; option->name; option++) {
            printf(" --%s", option->name);
        }
        puts("' ;;");
    }
    puts("    esac");
}

int main(void) {
    puts("# bash completion for drawcheck. Where it offers no words, bash offers file names.\n"
         "_drawcheck() {\n    local words=");
    print_values();
    print_options();
    fputs("    ((COMP_CWORD > 1)) || words='--help --version", stdout);
    for (size_t i = 0; dc_command_at(i); i++) {
        printf(" %s", dc_command_at(i)->name);
    }
    puts("'\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
         "complete -o default -F _drawcheck drawcheck");
    return fflush(stdout) != 0 || ferror(stdout);
}
