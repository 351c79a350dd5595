#include "ref/kernel/raster_small.h"

/* The widest that is small, in blocks. */
#define SMALL_COLUMNS (16 / BLOCK_WIDTH)

/* One row of blocks of each triangle: item column * LANES + lane. */
typedef struct block_list {
    _Alignas(4 * LANES) int32_t edges[3][SMALL_COLUMNS * LANES];
    uint32_t blocks[SMALL_COLUMNS * LANES];
    float dx[SMALL_COLUMNS * LANES], dy[LANES];
} block_list;

/* Returns a bit for each item that is in its triangle's box and not wholly outside an edge. */
INLINE uint64_t list_blocks(const setups *lanes, vint first_column, vint last_column, vint row,
                            uint32_t wanted, block_list *list) {
    uint64_t listed = 0;
    for (int32_t step = 0; step < SMALL_COLUMNS; step++) {
        const size_t first = (size_t)step * LANES;
        const vint column = first_column + step;
        vint outside = last_column - column;
        for (int i = 0; i < 3; i++) {
            const vint edge = lanes->edge[i] + lanes->per_x[i] * (first_column * BLOCK_WIDTH) +
                              lanes->per_x[i] * (step * BLOCK_WIDTH) +
                              lanes->per_y[i] * (row * BLOCK_HEIGHT);
            store_int(list->edges[i] + first, edge);
            outside |= edge + (max_int(lanes->per_x[i], splat_int(0)) * (BLOCK_WIDTH - 1) +
                               max_int(lanes->per_y[i], splat_int(0)) * (BLOCK_HEIGHT - 1));
        }
        store_int(list->blocks + first, row * BLOCK_COLUMNS + column);
        store(list->dx + first, to_float(column * BLOCK_WIDTH) - lanes->origin[0]);
        listed |= (uint64_t)(wanted & lane_bits(less_int(splat_int(-1), outside))) << first;
    }
    store(list->dy, to_float(row * BLOCK_HEIGHT) - lanes->origin[1]);
    return listed;
}

INLINE void draw_block(tile *work, const setups *lanes, const block_list *list, size_t item,
                       int32_t place, bool in_pass, float steps) {
    const size_t lane = item % LANES;
    vint outside = {0};
    for (int i = 0; i < 3; i++) {
        outside |= list->edges[i][item] +
                   (lanes->per_x[i][lane] * block_x() + lanes->per_y[i][lane] * block_y());
    }
    const vfloat dx = list->dx[item] + to_float(block_x());
    const vfloat dy = list->dy[lane] + to_float(block_y());
    const vfloat z =
        in_pass ? pass_depth_at(lanes, lane, dx, dy, steps) : depth_at(lanes, lane, dx, dy);
    const uint32_t block = list->blocks[item];
    const vmask passed =
        less_int(splat_int(-1), outside) & nearer(work, block, z, splat_int(place));
    win(work, block, passed, z, true, splat_int(place));
}

INLINE uint32_t draw_small(tile *work, const setups *restrict lanes, const int32_t *places,
                           uint32_t candidates, bool in_pass) {
    const float steps = in_pass ? work->frame->canvas->depth_steps : 0;
    const vint first_column = (vint)((vuint)lanes->columns[0] / BLOCK_WIDTH);
    const vint last_column = (vint)((vuint)lanes->columns[1] / BLOCK_WIDTH);
    const vint last_row = (vint)((vuint)lanes->rows[1] / BLOCK_HEIGHT);
    const uint32_t small =
        candidates & lane_bits(any_bit(lanes->flags & DC_TRIANGLE_PLAIN) &
                               less_int(last_column - first_column, splat_int(SMALL_COLUMNS)));
    vint row = (vint)((vuint)lanes->rows[0] / BLOCK_HEIGHT);
    uint32_t drawn = 0;
    for (uint32_t left = small; left; row += 1) {
        block_list list;
        for (uint64_t items = list_blocks(lanes, first_column, last_column, row, left, &list);
             items; items &= items - 1, drawn++) {
            const size_t item = (size_t)__builtin_ctzll(items);
            draw_block(work, lanes, &list, item,
                       in_pass ? lanes->rank[item % LANES] : places[item % LANES], in_pass, steps);
        }
        left &= lane_bits(less_int(row, last_row));
    }
    if (drawn) {
        work->blocks_since_survey += drawn;
        work->first_row = 0;
        work->last_row = BLOCK_ROWS - 1;
    }
    return small;
}

uint32_t rasterize_small(tile *work, const setups *restrict lanes, const int32_t *places,
                         uint32_t candidates) {
    return work->frame->canvas ? draw_small(work, lanes, places, candidates, true)
                               : draw_small(work, lanes, places, candidates, false);
}
