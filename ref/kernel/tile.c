/* A tile's life in one round: it is cleared or reloaded, drawn segment by segment, and stored. */
#include "ref/kernel/tile.h"

#include "base/memory.h"
#include "ref/kernel/fragment.h"

#include <math.h>

_Static_assert(sizeof(tile) <= DC_SCRATCH_BYTES, "a tile fits in a thread's scratch memory");

/* Where pixel (x, y) is in a tile's buffers, in 32-bit values. */
INLINE size_t pixel_place(int32_t x, int32_t y) {
    const uint32_t column = (uint32_t)x;
    const uint32_t row = (uint32_t)y;
    return (row / BLOCK_HEIGHT * BLOCK_COLUMNS + column / BLOCK_WIDTH) * LANES +
           row % BLOCK_HEIGHT * BLOCK_WIDTH + column % BLOCK_WIDTH;
}

static uint8_t *image_row(const tile *work, int32_t y) {
    return dc_image_at(work->frame->image, (uint32_t)work->left, (uint32_t)(work->top + y));
}

/* The image's rows lie too far apart for the processor to see them coming. */
static void prefetch_rows(const tile *work) {
    for (int32_t y = 0; y < work->height; y++) {
        const uint8_t *row = image_row(work, y);
        for (int32_t x = 0; x < work->width; x += 16) {
            __builtin_prefetch(row + (ptrdiff_t)4 * x, 1, 2);
        }
    }
}

/* Turns BLOCK_HEIGHT blocks that lie side by side into as many rows of a vector each, or back. */
INLINE void copy_blocks(vint *blocks, uint8_t *rows, size_t row_size, bool to_image) {
    vfloat values[BLOCK_HEIGHT];
    for (size_t i = 0; i < BLOCK_HEIGHT; i++) {
        values[i] = to_image ? (vfloat)blocks[i] : load(rows + i * row_size);
    }
    transpose_quarters(values);
    for (size_t i = 0; i < BLOCK_HEIGHT; i++) {
        store(to_image ? rows + i * row_size : (uint8_t *)&blocks[i], values[i]);
    }
}

INLINE void copy_colors(tile *work, bool to_image) {
    const size_t row_size = (size_t)work->frame->image->width * 4;
    const int32_t width = work->width;
    for (int32_t y = 0; y < work->height; y += BLOCK_HEIGHT) {
        vint *blocks = work->color + pixel_place(0, y) / LANES;
        uint8_t *rows = image_row(work, y);
        const size_t row_count = (size_t)DC_MIN(BLOCK_HEIGHT, work->height - y);
        for (int32_t x = 0; x < width; x += LANES, blocks += BLOCK_HEIGHT, rows += sizeof(vint)) {
            if (x + LANES <= width && row_count == BLOCK_HEIGHT) {
                copy_blocks(blocks, rows, row_size, to_image);
                continue;
            }
            const size_t size = (size_t)DC_MIN(LANES, width - x) * 4;
            vint at_edge[BLOCK_HEIGHT] = {0};
            for (size_t i = 0; !to_image && i < row_count; i++) {
                memcpy(&at_edge[i], rows + i * row_size, size);
            }
            copy_blocks(blocks, (uint8_t *)at_edge, sizeof(vint), to_image);
            for (size_t i = 0; to_image && i < row_count; i++) {
                memcpy(rows + i * row_size, &at_edge[i], size);
            }
        }
    }
}

static dc_pixel_id *id_at(const tile *work, int32_t x, int32_t y) {
    return work->frame->ids + (size_t)(work->top + y) * work->frame->image->width +
           (size_t)(work->left + x);
}

static void clear_colors(tile *work) {
    const float *background = work->frame->scene->background;
    const vint pixel = pack_color((vfloat[4]){splat(background[0]), splat(background[1]),
                                              splat(background[2]), splat(background[3])});
    for (int block = 0; block < TILE_BLOCKS; block++) {
        work->color[block] = pixel;
    }
    for (int32_t y = 0; work->frame->ids && y < work->height; y++) {
        for (int32_t x = 0; x < work->width; x++) {
            *id_at(work, x, y) = (dc_pixel_id){.part = DC_NO_PART};
        }
    }
}

/* Pixels past the image's edge are nearer than anything, so that they hide nothing from a zone. */
static void clear_depths(tile *work) {
    for (int32_t row = 0; row < BLOCK_ROWS; row++) {
        const vmask row_inside = less_int(block_y(), splat_int(work->height - row * BLOCK_HEIGHT));
        for (int32_t column = 0; column < BLOCK_COLUMNS; column++) {
            const vmask inside =
                row_inside & less_int(block_x(), splat_int(work->width - column * BLOCK_WIDTH));
            work->depth[row * BLOCK_COLUMNS + column] = choose(inside, splat(1), splat(-INFINITY));
        }
    }
}

static void write_ids(const tile *work) {
    const int32_t end = DC_MIN((work->last_row + 1) * BLOCK_HEIGHT, work->height);
    for (int32_t y = work->first_row * BLOCK_HEIGHT; y < end; y++) {
        for (int32_t x = 0; x < work->width; x++) {
            const size_t pixel = pixel_place(x, y);
            const int32_t place = work->winner[pixel / LANES][pixel % LANES];
            if (place) {
                const dc_triangle *triangle =
                    &work->frame->triangles[work->records[place] / sizeof *triangle];
                *id_at(work, x, y) =
                    (dc_pixel_id){triangle->call, triangle->instance, triangle->primitive};
            }
        }
    }
}

static void draw_segment(tile *work) {
    for (uint32_t i = 0; i < work->count; i++) {
        work->records[i + 1] = dc_entry_record(work->entries[i]) * (uint32_t)sizeof(dc_triangle);
    }
    memset(work->has_planes, 0, work->count + 1);
    work->first_row = BLOCK_ROWS;
    work->last_row = -1;
    const dc_pass pass = dc_entry_pass(work->entries[0]);
    rasterize_segment(work, pass);
    if (pass != DC_PASS_BLENDED) {
        shade_winners(work);
    }
    if (work->frame->ids) {
        write_ids(work);
    }
}

static void draw_queue(tile *work, dc_tile_queue *queue) {
    work->farthest = 1;
    for (size_t zone = 0; zone < DC_COUNT(work->zone_farthest); zone++) {
        work->zone_farthest[zone] = 1;
    }
    work->first_row = 0;
    work->last_row = BLOCK_ROWS - 1;
    work->planes[0] = (planes){0};
    work->batch.count = 0;
    work->batch.draw = NULL;
    while ((work->count = dc_tile_queue_take(queue, work->entries, SEGMENT_TRIANGLES))) {
        for (int32_t block = work->first_row * BLOCK_COLUMNS;
             block < (work->last_row + 1) * BLOCK_COLUMNS; block++) {
            work->winner[block] = splat_int(0);
        }
        draw_segment(work);
    }
}

void KERNEL(draw_tile)(const dc_rendering *frame, uint32_t tile_number, void *scratch) {
    dc_tile_queue queue;
    dc_tile_queue_open(&queue, frame->bins, frame->thread_count, &frame->grid, tile_number);
    if (!queue.run_count && !frame->first_round) {
        return;
    }
    tile *work = scratch;
    work->frame = frame;
    work->left = (int32_t)(tile_number % frame->grid.columns[0]) * DC_TILE_SIDE;
    work->top = (int32_t)(tile_number / frame->grid.columns[0]) * DC_TILE_SIDE;
    work->width = DC_MIN(DC_TILE_SIDE, (int32_t)frame->image->width - work->left);
    work->height = DC_MIN(DC_TILE_SIDE, (int32_t)frame->image->height - work->top);
    prefetch_rows(work);
    if (frame->first_round) {
        clear_colors(work);
    } else {
        copy_colors(work, false);
    }
    if (queue.run_count) {
        const size_t first_depth = (size_t)tile_number * DC_TILE_SIDE * DC_TILE_SIDE;
        const bool reloaded = !frame->first_round && frame->depths_stored[tile_number];
        if (reloaded) {
            memcpy(work->depth, frame->depths + first_depth, sizeof work->depth);
        } else {
            clear_depths(work);
        }
        work->blocks_since_survey = reloaded ? UINT16_MAX : 0;
        draw_queue(work, &queue);
        if (!frame->last_round) {
            memcpy(frame->depths + first_depth, work->depth, sizeof work->depth);
            frame->depths_stored[tile_number] = true;
        }
    }
    copy_colors(work, true);
}
