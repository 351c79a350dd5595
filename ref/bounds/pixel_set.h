/* Some pixels, sorted into a grid whose cells hold about one each. */
#ifndef DC_REF_BOUNDS_PIXEL_SET_H
#define DC_REF_BOUNDS_PIXEL_SET_H

#include "ref/bounds/window.h"

typedef struct dc_pixel_entry {
    dc_pixel pixel;
    uint32_t index; /* in the list that the set was made from */
} dc_pixel_entry;

typedef struct dc_pixel_set {
    dc_pixel_entry *entries; /* cell by cell, in rows */
    uint32_t *starts;        /* of each cell's entries, and then their count */
    uint32_t count;
    dc_box box;
    uint32_t cell_shift, columns;
} dc_pixel_set;

/* `count` is at least 1. Free the set even on failure. */
bool dc_pixel_set_create(dc_pixel_set *set, const dc_pixel *pixels, uint32_t count,
                         dc_error *error);
void dc_pixel_set_free(dc_pixel_set *set);

/* The entries from `first` up to `end`, which lie in `box`. */
typedef struct dc_pixel_run {
    const dc_pixel_set *set;
    uint32_t first, end;
    dc_box box;
} dc_pixel_run;

dc_pixel_run dc_pixel_set_run(const dc_pixel_set *set, uint32_t first, uint32_t end);

static inline uint32_t dc_pixel_set_cell(const dc_pixel_set *set, int axis, int32_t coordinate) {
    return (uint32_t)(coordinate - set->box.first[axis]) >> set->cell_shift;
}

/* From here on, a box is not empty and lies within the run's. */

static inline uint32_t dc_pixel_run_first_row(const dc_pixel_run *run, const dc_box *box) {
    return dc_pixel_set_cell(run->set, DC_Y, box->first[DC_Y]);
}

static inline uint32_t dc_pixel_run_last_row(const dc_pixel_run *run, const dc_box *box) {
    return dc_pixel_set_cell(run->set, DC_Y, box->end[DC_Y] - 1);
}

/* The run's entries in the cells of one row that a box touches; `first` may be past `end`. */
static inline void dc_pixel_run_row(const dc_pixel_run *run, const dc_box *box, uint32_t row,
                                    uint32_t *first, uint32_t *end) {
    const dc_pixel_set *set = run->set;
    const uint32_t *starts = set->starts + (size_t)row * set->columns;
    *first = DC_MAX(starts[dc_pixel_set_cell(set, DC_X, box->first[DC_X])], run->first);
    *end = DC_MIN(starts[dc_pixel_set_cell(set, DC_X, box->end[DC_X] - 1) + 1], run->end);
}

#define DC_NO_ENTRY UINT32_MAX

/* The first of the run's entries in a box, or DC_NO_ENTRY. If there are `limits`, one for each of
 * the run's entries, those whose limit is below `nearest` are passed over. */
static inline uint32_t dc_pixel_run_find(const dc_pixel_run *run, const dc_box *box,
                                         const float *limits, float nearest) {
    const uint32_t last_row = dc_pixel_run_last_row(run, box);
    for (uint32_t row = dc_pixel_run_first_row(run, box); row <= last_row; row++) {
        uint32_t entry;
        uint32_t end;
        for (dc_pixel_run_row(run, box, row, &entry, &end); entry < end; entry++) {
            if (dc_box_holds(box, run->set->entries[entry].pixel) &
                !(limits && limits[entry - run->first] < nearest)) {
                return entry;
            }
        }
    }
    return DC_NO_ENTRY;
}

#endif
