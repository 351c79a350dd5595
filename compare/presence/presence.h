/* Bounds are worst cases, so they may admit an image that lacks what the reference plainly shows.
 * These tests look for that in an image that passed. They prove no fault: they only refuse to call
 * the image verified. */
#ifndef DC_COMPARE_PRESENCE_PRESENCE_H
#define DC_COMPARE_PRESENCE_PRESENCE_H

#include "compare/evidence/failure.h"

/* In levels: the least difference that counts as plain. */
#define DC_PLAIN_CONTRAST 16U

typedef struct dc_absence {
    bool found;
    size_t at; /* a pixel at which the reference shows what the image lacks */
} dc_absence;

/* Looks for instances in whose place the image shows what lies behind them. */
bool dc_find_absent_colors(const dc_failure *passed, dc_absence *absence);

/* For a verdict on coverage alone, which cannot see one surface in front of another: looks for
 * instances whose outlines against other draws have left no step in the image. */
bool dc_find_absent_outlines(const dc_failure *passed, dc_absence *absence);

#endif
