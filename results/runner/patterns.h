/* Sets of POSIX extended regular expressions, which match anywhere in a name. */
#ifndef DC_RESULTS_RUNNER_PATTERNS_H
#define DC_RESULTS_RUNNER_PATTERNS_H

#include "base/error.h"
#include "base/words.h"

#include <regex.h>

/* Starts as zeros. */
typedef struct dc_patterns {
    regex_t *items;
    size_t count, capacity;
} dc_patterns;

bool dc_patterns_add(dc_patterns *patterns, const char *expression, dc_error *error);

/* Adds each line of each file. */
bool dc_patterns_read(dc_patterns *patterns, const dc_words *paths, dc_error *error);

bool dc_patterns_match(const dc_patterns *patterns, const char *name);
void dc_patterns_free(dc_patterns *patterns);

#endif
