/* A list of strings that it does not own. */
#ifndef DC_BASE_WORDS_H
#define DC_BASE_WORDS_H

#include <stdbool.h>
#include <string.h>

typedef struct dc_words {
    const char **items;
    size_t count, capacity;
} dc_words;

static inline bool dc_words_have(const dc_words *words, const char *word) {
    for (size_t i = 0; i < words->count; i++) {
        if (!strcmp(words->items[i], word)) {
            return true;
        }
    }
    return false;
}

#endif
