/* Some pixels, sorted into a grid whose cells hold about one each. */
#ifndef DC_REF_BOUNDS_PIXEL_SET_H
#define DC_REF_BOUNDS_PIXEL_SET_H

#include "ref/bounds/fragments.h"
#include "ref/bounds/transform.h"

typedef struct dc_pixel_entry {
    dc_pixel pixel;
    uint32_t index; /* in the list that the set was made from */
} dc_pixel_entry;

/* Columns and rows of the image, the last included. */
typedef struct dc_box {
    int32_t low[2], high[2];
} dc_box;

typedef struct dc_pixel_set {
    dc_pixel_entry *entries; /* cell by cell, in rows */
    uint32_t *starts;        /* of each cell's entries, and then their count */
    uint32_t count;
    dc_box box;
    uint32_t cell_shift, columns;
    double origin[2]; /* the first pixel's centre, from the picture's */
} dc_pixel_set;

/* `count` is at least 1. Free the set even on failure. */
bool dc_pixel_set_create(dc_pixel_set *set, const dc_tolerance *tolerance, const dc_pixel *pixels,
                         uint32_t count, dc_error *error);
void dc_pixel_set_free(dc_pixel_set *set);

/* The entries from `first` up to `end`, which lie in `box`. */
typedef struct dc_pixel_run {
    const dc_pixel_set *set;
    uint32_t first, end;
    dc_box box;
} dc_pixel_run;

dc_pixel_run dc_pixel_set_run(const dc_pixel_set *set, uint32_t first, uint32_t end);

/* The pixels of the run's box whose centres lie in a rectangle. False if there are none. A side
 * that is NaN is taken to be far away. */
static inline bool dc_pixel_run_box(const dc_pixel_run *run, const dc_rectangle *rectangle,
                                    dc_box *box) {
    for (int axis = 0; axis < 2; axis++) {
        const double first = run->box.low[axis];
        const double last = run->box.high[axis];
        double low = rectangle->low[axis] - run->set->origin[axis];
        double high = rectangle->high[axis] - run->set->origin[axis];
        low = low > first ? low : first;
        high = high < last ? high : last;
        if (low > high) {
            return false;
        }
        box->low[axis] = (int32_t)last - (int32_t)(last - low);
        box->high[axis] = (int32_t)high;
    }
    return box->low[DC_X] <= box->high[DC_X] && box->low[DC_Y] <= box->high[DC_Y];
}

static inline uint32_t dc_pixel_set_cell(const dc_pixel_set *set, int axis, int32_t coordinate) {
    return (uint32_t)(coordinate - set->box.low[axis]) >> set->cell_shift;
}

/* The run's entries in the cells of one row that a box touches; `first` may be past `end`. */
static inline void dc_pixel_run_row(const dc_pixel_run *run, const dc_box *box, uint32_t row,
                                    uint32_t *first, uint32_t *end) {
    const dc_pixel_set *set = run->set;
    const uint32_t *starts = set->starts + (size_t)row * set->columns;
    *first = starts[dc_pixel_set_cell(set, DC_X, box->low[DC_X])];
    *end = starts[dc_pixel_set_cell(set, DC_X, box->high[DC_X]) + 1];
    *first = *first > run->first ? *first : run->first;
    *end = *end < run->end ? *end : run->end;
}

static inline bool dc_box_holds(const dc_box *box, dc_pixel pixel) {
    return (pixel.x >= box->low[DC_X]) & (pixel.x <= box->high[DC_X]) &
           (pixel.y >= box->low[DC_Y]) & (pixel.y <= box->high[DC_Y]);
}

#define DC_NO_ENTRY UINT32_MAX

/* The first of the run's entries in a box, or DC_NO_ENTRY. */
uint32_t dc_pixel_run_find(const dc_pixel_run *run, const dc_box *box);

#endif
