#include "cli/options.h"

#include "base/image.h"
#include "base/memory.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_OPTIONS = 48,
    FIRST_OPTION_CODE = 256
};

bool dc_parse_flag(const char *text, void *field, dc_error *error) {
    (void)text;
    (void)error;
    *(bool *)field = true;
    return true;
}

bool dc_parse_text(const char *text, void *field, dc_error *error) {
    *(const char **)field = text;
    return *text || dc_fail(error, "the value is empty");
}

bool dc_parse_texts(const char *text, void *field, dc_error *error) {
    dc_words *words = field;
    return DC_RESERVE(words->items, words->capacity, words->count + 1, error) &&
           dc_parse_text(text, &words->items[words->count++], error);
}

bool dc_parse_numbers(const char *text, const char *separators, uint32_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        text += strspn(text, " ");
        char *end;
        const unsigned long long number = strtoull(text, &end, 10);
        const bool ends_well = i + 1 == count ? !*end : *end && strchr(separators, *end);
        if (!isdigit((unsigned char)*text) || number > UINT32_MAX || !ends_well) {
            return false;
        }
        numbers[i] = (uint32_t)number;
        text = end + 1;
    }
    return true;
}

bool dc_parse_between(uint32_t least, uint32_t most, const char *text, uint32_t *number,
                      dc_error *error) {
    return (dc_parse_numbers(text, "", number, 1) && *number >= least && *number <= most) ||
           dc_fail(error, "\"%s\" is not a whole number from %u to %u", text, least, most);
}

bool dc_parse_number(const char *text, void *field, dc_error *error) {
    return dc_parse_between(0, UINT32_MAX, text, field, error);
}

bool dc_parse_positive(const char *text, void *field, dc_error *error) {
    return dc_parse_between(1, UINT32_MAX, text, field, error);
}

bool dc_parse_size(const char *text, void *field, dc_error *error) {
    uint32_t *size = field;
    return dc_parse_numbers(text, "xX", size, 2)
               ? dc_image_check_size(size[0], size[1], error)
               : dc_fail(error, "\"%s\" is not a size like 1920x1080", text);
}

static const dc_option *find_option(const dc_command *command, int code) {
    for (const dc_option *option = command->options; option->name; option++) {
        if (code == option->letter || code == FIRST_OPTION_CODE + (option - command->options)) {
            return option;
        }
    }
    return NULL;
}

static void describe_for_getopt(const dc_command *command, struct option *names, char *letters) {
    letters = stpcpy(letters, command->operands_end_options ? "+:h" : ":h");
    *names++ = (struct option){"help", no_argument, NULL, 'h'};
    for (int i = 0; i < MOST_OPTIONS && command->options[i].name; i++) {
        const dc_option *option = &command->options[i];
        *names++ = (struct option){option->name, option->value ? required_argument : no_argument,
                                   NULL, FIRST_OPTION_CODE + i};
        if (option->letter) {
            *letters++ = option->letter;
            letters = stpcpy(letters, option->value ? ":" : "");
        }
    }
}

static bool read_option(const dc_command *command, int code, const char *word, void *settings,
                        dc_error *error) {
    const dc_option *option = find_option(command, code);
    if (!option) {
        return dc_fail(error, "%s %s; see `drawcheck %s --help`", word,
                       code == ':' ? "needs a value" : "is not an option", command->name);
    }
    return option->parse(optarg, (char *)settings + option->offset, error) ||
           dc_fail_in(error, "--%s", option->name);
}

bool dc_options_read(const dc_command *command, int argc, char **argv, void *settings,
                     dc_words *operands, bool *wants_help, dc_error *error) {
    struct option names[MOST_OPTIONS + 2] = {0};
    char letters[2 * MOST_OPTIONS + 4];
    describe_for_getopt(command, names, letters);
    bool ok = true;
    for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        if (code == 'h' && ok) {
            *wants_help = true;
            return true;
        }
        /* The options after a bad one still say where the error is to be reported. */
        ok = read_option(command, code, argv[optind - 1], settings, ok ? error : &(dc_error){0}) &&
             ok;
    }
    *operands = (dc_words){.items = (const char **)argv + optind, .count = (size_t)(argc - optind)};
    if (!ok) {
        return false;
    }
    if (operands->count < command->least_operands || operands->count > command->most_operands) {
        return dc_fail(error, "too %s arguments; usage: drawcheck %s [OPTIONS] %s",
                       operands->count < command->least_operands ? "few" : "many", command->name,
                       command->operands);
    }
    return true;
}

void dc_options_free(const dc_command *command, void *settings) {
    for (const dc_option *option = command->options; option->name; option++) {
        if (option->parse == dc_parse_texts) {
            free(((dc_words *)(void *)((char *)settings + option->offset))->items);
        }
    }
}
