/* From a case to its name, and back. */
#include "conform/cases/case.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The API, the entry point and the mode come first, always, and with no key. */
#define UNKEYED 3U
#define LONGEST_NAME 1024U

void dc_case_print_name(dc_text *text, const char *family, const dc_case *test) {
    const dc_case plain = dc_case_default();
    dc_text_print(text, "%s", family);
    for (size_t i = 0; i < DC_PARAMETER_COUNT; i++) {
        if (i < UNKEYED) {
            dc_text_print(text, ".");
        } else if (test->values[i] != plain.values[i]) {
            dc_text_print(text, ".%s=", dc_parameter_at(i)->key);
        } else {
            continue;
        }
        dc_parameter_print(text, i, test->values[i]);
    }
}

static bool refuse_word(size_t parameter, const char *word, dc_error *error) {
    dc_text known = {0};
    int64_t value;
    for (size_t i = 0; dc_parameter_value(parameter, i, &value); i++) {
        dc_text_print(&known, i ? ", " : " ");
        dc_parameter_print(&known, parameter, value);
    }
    char *list = dc_text_take(&known, error);
    if (list) {
        dc_error_set(error, "%s is \"%s\", and must be one of%s", dc_parameter_at(parameter)->key,
                     word, list);
    }
    free(list);
    return false;
}

static bool parse_value(size_t parameter, const char *word, int64_t *value, dc_error *error) {
    const dc_parameter *row = dc_parameter_at(parameter);
    if (!row->numbers) {
        return dc_parameter_find_word(parameter, word, value) ||
               refuse_word(parameter, word, error);
    }
    char *end;
    *value = strtoll(word, &end, 10);
    return (end != word && !*end && *value >= row->least && *value <= row->most) ||
           dc_fail(error, "%s is \"%s\", and must be a whole number from %" PRId64 " to %" PRId64,
                   row->key, word, row->least, row->most);
}

static bool parse_choices(dc_case_pattern *pattern, size_t parameter, char *list, dc_error *error) {
    int64_t *choices = pattern->choices[parameter];
    size_t *count = &pattern->counts[parameter];
    if (*count) {
        return dc_fail(error, "%s is given twice", dc_parameter_at(parameter)->key);
    }
    for (const char *word; (word = strsep(&list, ","));) {
        const bool all = strcmp(word, "*") == 0;
        int64_t value;
        if (!all && !parse_value(parameter, word, &value, error)) {
            return false;
        }
        for (size_t i = 0; all ? dc_parameter_value(parameter, i, &value) : i == 0; i++) {
            if (*count == DC_MOST_CHOICES) {
                return dc_fail(error, "a list has at most %d values", DC_MOST_CHOICES);
            }
            choices[(*count)++] = value;
        }
    }
    return true;
}

static bool parse_setting(dc_case_pattern *pattern, char *setting, dc_error *error) {
    const char *key = strsep(&setting, "=");
    for (size_t i = UNKEYED; setting && i < DC_PARAMETER_COUNT; i++) {
        if (strcmp(dc_parameter_at(i)->key, key) == 0) {
            return parse_choices(pattern, i, setting, error);
        }
    }
    return dc_fail(error, "\"%s\" does not set a parameter, as \"instances=3\" does", key);
}

static bool parse_family(dc_case_pattern *pattern, const char *word, dc_error *error) {
    const size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789-");
    if (length == 0 || word[length] || length >= sizeof pattern->family) {
        return dc_fail(error, "a name starts with a short word in lower case");
    }
    memcpy(pattern->family, word, length + 1);
    return true;
}

bool dc_case_pattern_parse(const char *text, dc_case_pattern *pattern, dc_error *error) {
    char copy[LONGEST_NAME + 1] = "";
    const size_t length = strcspn(text, "\r\n");
    if (length > LONGEST_NAME) {
        return dc_fail(error, "a name has at most %u characters", LONGEST_NAME);
    }
    char *rest = memcpy(copy, text, length);
    memset(pattern->counts, 0, sizeof pattern->counts);
    bool ok = parse_family(pattern, strsep(&rest, "."), error);
    for (size_t i = 0; ok && i < UNKEYED; i++) {
        ok = rest ? parse_choices(pattern, i, strsep(&rest, "."), error)
                  : dc_fail(error, "a name is FAMILY.API.ENTRY.MODE, and then any key=value");
    }
    while (ok && rest) {
        ok = parse_setting(pattern, strsep(&rest, "."), error);
    }
    return ok;
}

bool dc_case_parse(const char *name, dc_case *test, dc_error *error) {
    dc_case_pattern pattern;
    if (!dc_case_pattern_parse(name, &pattern, error)) {
        return false;
    }
    *test = dc_case_default();
    for (size_t i = 0; i < DC_PARAMETER_COUNT; i++) {
        if (pattern.counts[i] > 1) {
            return dc_fail(error, "%s has several values", dc_parameter_at(i)->key);
        }
        test->values[i] = pattern.counts[i] ? pattern.choices[i][0] : test->values[i];
    }
    return true;
}
