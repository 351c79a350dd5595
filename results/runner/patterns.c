#include "results/runner/patterns.h"

#include "base/memory.h"
#include "results/report/lines.h"

#include <stdlib.h>
#include <string.h>

bool dc_patterns_add(dc_patterns *patterns, const char *expression, dc_error *error) {
    /* Mesa's lists have it, and regcomp would take it for the letter. */
    if (strstr(expression, "\\d")) {
        return dc_fail(error, "\"%s\": write [0-9] for \\d", expression);
    }
    if (!DC_RESERVE(patterns->items, patterns->capacity, patterns->count + 1, error)) {
        return false;
    }
    regex_t *pattern = &patterns->items[patterns->count];
    const int status = regcomp(pattern, expression, REG_EXTENDED | REG_NOSUB);
    if (status != 0) {
        char cause[128];
        regerror(status, pattern, cause, sizeof cause);
        return dc_fail(error, "\"%s\" is not a regular expression: %s", expression, cause);
    }
    patterns->count++;
    return true;
}

static bool add_line(void *patterns, char *line, dc_error *error) {
    return dc_patterns_add(patterns, line, error);
}

bool dc_patterns_read(dc_patterns *patterns, const dc_words *paths, dc_error *error) {
    for (size_t i = 0; i < paths->count; i++) {
        if (!dc_lines_read(paths->items[i], add_line, patterns, error)) {
            return false;
        }
    }
    return true;
}

bool dc_patterns_match(const dc_patterns *patterns, const char *name) {
    for (size_t i = 0; i < patterns->count; i++) {
        if (regexec(&patterns->items[i], name, 0, NULL, 0) == 0) {
            return true;
        }
    }
    return false;
}

void dc_patterns_free(dc_patterns *patterns) {
    for (size_t i = 0; i < patterns->count; i++) {
        regfree(&patterns->items[i]);
    }
    free(patterns->items);
    *patterns = (dc_patterns){0};
}
