/* A list of strings that it does not own. */
#ifndef DC_BASE_WORDS_H
#define DC_BASE_WORDS_H

#include <stddef.h>

typedef struct dc_words {
    const char **items;
    size_t count, capacity;
} dc_words;

#endif
