#include "ref/bounds/pixel_set.h"

#include "base/memory.h"

#include <stdlib.h>

#define CELLS_A_PIXEL 2
/* So that a few pixels in one corner and one far away do not all share a cell. */
#define SPARE_CELLS 1024

static const dc_box EMPTY = {{UINT16_MAX, UINT16_MAX}, {0, 0}};

static void include(dc_box *box, dc_pixel pixel) {
    box->first[DC_X] = DC_MIN(box->first[DC_X], pixel.x);
    box->first[DC_Y] = DC_MIN(box->first[DC_Y], pixel.y);
    box->end[DC_X] = (uint16_t)DC_MAX(box->end[DC_X], pixel.x + 1);
    box->end[DC_Y] = (uint16_t)DC_MAX(box->end[DC_Y], pixel.y + 1);
}

static size_t cell_of(const dc_pixel_set *set, dc_pixel pixel) {
    return (size_t)dc_pixel_set_cell(set, DC_Y, pixel.y) * set->columns +
           dc_pixel_set_cell(set, DC_X, pixel.x);
}

/* Returns the number of cells. */
static size_t choose_cells(dc_pixel_set *set) {
    for (;; set->cell_shift++) {
        set->columns = dc_pixel_set_cell(set, DC_X, set->box.end[DC_X] - 1) + 1;
        const size_t cells =
            (size_t)set->columns * (dc_pixel_set_cell(set, DC_Y, set->box.end[DC_Y] - 1) + 1);
        if (cells <= (size_t)set->count * CELLS_A_PIXEL + SPARE_CELLS) {
            return cells;
        }
    }
}

bool dc_pixel_set_create(dc_pixel_set *set, const dc_pixel *pixels, uint32_t count,
                         dc_error *error) {
    *set = (dc_pixel_set){.count = count, .box = EMPTY};
    for (uint32_t i = 0; i < count; i++) {
        include(&set->box, pixels[i]);
    }
    const size_t cells = choose_cells(set);
    set->entries = dc_allocate(count, sizeof *set->entries, error);
    set->starts = dc_allocate(cells + 1, sizeof *set->starts, error);
    if (!set->entries || !set->starts) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        set->starts[cell_of(set, pixels[i])]++;
    }
    for (size_t cell = 1; cell <= cells; cell++) {
        set->starts[cell] += set->starts[cell - 1];
    }
    for (uint32_t i = count; i-- > 0;) {
        set->entries[--set->starts[cell_of(set, pixels[i])]] = (dc_pixel_entry){pixels[i], i};
    }
    return true;
}

void dc_pixel_set_free(dc_pixel_set *set) {
    free(set->entries);
    free(set->starts);
    *set = (dc_pixel_set){0};
}

dc_pixel_run dc_pixel_set_run(const dc_pixel_set *set, uint32_t first, uint32_t end) {
    dc_pixel_run run = {set, first, end, EMPTY};
    for (uint32_t i = first; i < end; i++) {
        include(&run.box, set->entries[i].pixel);
    }
    return run;
}
