#include "base/nearest.h"

#include "base/memory.h"

#include <string.h>

enum {
    COMPARED_LENGTH = 48,
    CASE_BIT = 0x20
};

/* The letters to insert and delete, whatever their case. */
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
            const bool same = (word[i] | CASE_BIT) == (name[j - 1] | CASE_BIT);
            row[j] = same ? diagonal : DC_MIN(above, row[j - 1]) + 1;
            diagonal = above;
        }
    }
    return row[name_length];
}

void dc_nearest_offer(dc_nearest *nearest, const char *name) {
    const size_t distance = edit_distance(nearest->word, name);
    if (!nearest->name || distance < nearest->distance) {
        nearest->name = name;
        nearest->distance = distance;
    }
}
