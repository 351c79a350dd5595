#include "base/nearest.h"

#include "base/memory.h"

#include <string.h>

enum {
    COMPARED_LENGTH = 48
};

static int fold(char letter) {
    return letter == '-' ? '_' : letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* The letters to insert and delete. */
static size_t edit_distance(const char *word, const char *name) {
    const size_t name_length = strnlen(name, COMPARED_LENGTH);
    size_t row[COMPARED_LENGTH + 1];
    for (size_t j = 0; j <= name_length; j++) {
        row[j] = j;
    }
    for (size_t i = 0; word[i] && i < COMPARED_LENGTH; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= name_length; j++) {
            const size_t above = row[j];
            const bool same = fold(word[i]) == fold(name[j - 1]);
            row[j] = same ? diagonal : DC_MIN(above, row[j - 1]) + 1;
            diagonal = above;
        }
    }
    return row[name_length];
}

bool dc_nearest_offer(dc_nearest *nearest, const char *name) {
    const size_t distance = edit_distance(nearest->word, name);
    if (!nearest->name || distance < nearest->distance) {
        nearest->name = name;
        nearest->distance = distance;
    }
    return !strcmp(nearest->word, name);
}

static bool same_word(const char *left, const char *right) {
    for (; *left && fold(*left) == fold(*right); left++) {
        right++;
    }
    return !*left && !*right;
}

bool dc_choose(const char *word, const char *const *names, unsigned *choice, dc_error *error) {
    for (unsigned i = 0; names[i]; i++) {
        if (same_word(word, names[i])) {
            *choice = i;
            return true;
        }
    }
    dc_error_set(error, "\"%.80s\" is not one of", word);
    for (unsigned i = 0; names[i]; i++) {
        dc_error_append(error, "%s %s", i ? "," : ":", names[i]);
    }
    return false;
}
