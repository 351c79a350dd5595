/* For "did you mean" messages. */
#ifndef DC_BASE_NEAREST_H
#define DC_BASE_NEAREST_H

#include <stddef.h>

/* Starts as {.word = ...}. `name` stays NULL until one is offered. */
typedef struct dc_nearest {
    const char *word;
    const char *name; /* of those offered, the first that takes the fewest edits */
    size_t distance;
} dc_nearest;

void dc_nearest_offer(dc_nearest *nearest, const char *name);

#endif
