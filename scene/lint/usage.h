/* How the calls of a frame share out an array. A call that reads the wrong place leaves a sign
 * there: two calls lie on top of each other, and just so much of the array is never read. */
#ifndef DC_SCENE_LINT_USAGE_H
#define DC_SCENE_LINT_USAGE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* One call's use of one array, in elements. */
typedef struct dc_usage {
    uint64_t array[2];     /* equal for the same array */
    uint64_t purpose[2];   /* equal where the same range is read for the same thing again */
    int64_t start, length; /* a length of 0 leaves the call out */
    int64_t capacity;

    /* dc_compare_usages sets the rest. A "pile" is the calls that start at one element. */
    bool repeat;            /* an earlier call has the same range and purpose */
    int64_t room;           /* up to the next pile, or to the array's end */
    int64_t below;          /* the lengths of the pile's earlier calls, without repeats */
    int64_t pile;           /* those of all of its calls, without repeats */
    uint32_t rank, calls;   /* how many of the pile's calls are earlier, and how many there are */
    int64_t earlier, total; /* as `below` and `pile`, for the whole array */
    int64_t covered;        /* how many of its elements some call reads */
    int64_t previous_end;   /* the farthest that lower piles reach */
} dc_usage;

/* `usages` are in draw order. */
bool dc_compare_usages(dc_usage *usages, size_t count, dc_error *error);

/* Whether the calls would fill the array exactly if they lay end to end, and yet leave gaps. */
static inline bool dc_usage_would_tile(const dc_usage *usage) {
    return usage->total == usage->capacity && usage->covered < usage->capacity;
}

#endif
