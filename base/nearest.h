/* Matching a word that a person typed to known names. Case does not matter, nor '-' for '_'. */
#ifndef DC_BASE_NEAREST_H
#define DC_BASE_NEAREST_H

#include "base/error.h"

/* For "did you mean". Starts as {.word = ...}. `name` stays NULL until one is offered. */
typedef struct dc_nearest {
    const char *word;
    const char *name; /* of those offered, the first that takes the fewest edits */
    size_t distance;
} dc_nearest;

/* True if it is the very word. */
bool dc_nearest_offer(dc_nearest *nearest, const char *name);

/* The word's position in a list that ends with NULL. The error lists them all. */
bool dc_choose(const char *word, const char *const *names, unsigned *choice, dc_error *error);

#endif
