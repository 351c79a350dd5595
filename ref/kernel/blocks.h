/* Copies between a tile's blocks and the rows of an image of 32-bit pixels. */
#ifndef DC_REF_KERNEL_BLOCKS_H
#define DC_REF_KERNEL_BLOCKS_H

#include "base/memory.h"
#include "ref/kernel/tile.h"

/* Where pixel (x, y) is in a tile's buffers, in 32-bit values. */
INLINE size_t pixel_place(int32_t x, int32_t y) {
    const uint32_t column = (uint32_t)x;
    const uint32_t row = (uint32_t)y;
    return (row / BLOCK_HEIGHT * BLOCK_COLUMNS + column / BLOCK_WIDTH) * LANES +
           row % BLOCK_HEIGHT * BLOCK_WIDTH + column % BLOCK_WIDTH;
}

/* The rows lie too far apart for the processor to see them coming. */
INLINE void prefetch_rows(const tile *work, const uint8_t *first, size_t row_size,
                          size_t pixel_size) {
    for (int32_t y = 0; y < work->height; y++, first += row_size) {
        for (size_t x = 0; x < (size_t)work->width * pixel_size; x += 64) {
            __builtin_prefetch(first + x, 1, 2);
        }
    }
}

/* Turns BLOCK_HEIGHT blocks that lie side by side into as many rows of a vector each, or back. */
INLINE void copy_blocks(vint *blocks, uint8_t *rows, size_t row_size, bool to_image) {
    vfloat values[BLOCK_HEIGHT];
    for (size_t i = 0; i < BLOCK_HEIGHT; i++) {
        values[i] = to_image ? (vfloat)blocks[i] : load(rows + i * row_size);
    }
#if LANES == 4
    const vfloat first = values[0];
    values[0] = __builtin_shufflevector(first, values[1], 0, 1, 4, 5);
    values[1] = __builtin_shufflevector(first, values[1], 2, 3, 6, 7);
#else
    transpose_quarters(values);
#endif
    for (size_t i = 0; i < BLOCK_HEIGHT; i++) {
        store(to_image ? rows + i * row_size : (uint8_t *)&blocks[i], values[i]);
    }
}

/* `rows` starts at the tile's first pixel. */
INLINE void copy_plane(const tile *work, vint *plane, uint8_t *rows, size_t row_size,
                       bool to_image) {
    const int32_t width = work->width;
    for (int32_t y = 0; y < work->height; y += BLOCK_HEIGHT, rows += BLOCK_HEIGHT * row_size) {
        vint *blocks = plane + pixel_place(0, y) / LANES;
        uint8_t *at = rows;
        const size_t row_count = (size_t)DC_MIN(BLOCK_HEIGHT, work->height - y);
        for (int32_t x = 0; x < width; x += LANES, blocks += BLOCK_HEIGHT, at += sizeof(vint)) {
            if (x + LANES <= width && row_count == BLOCK_HEIGHT) {
                copy_blocks(blocks, at, row_size, to_image);
                continue;
            }
            const size_t size = (size_t)DC_MIN(LANES, width - x) * 4;
            vint at_edge[BLOCK_HEIGHT] = {0};
            for (size_t i = 0; !to_image && i < row_count; i++) {
                memcpy(&at_edge[i], at + i * row_size, size);
            }
            copy_blocks(blocks, (uint8_t *)at_edge, sizeof(vint), to_image);
            for (size_t i = 0; to_image && i < row_count; i++) {
                memcpy(at + i * row_size, &at_edge[i], size);
            }
        }
    }
}

/* The lanes of a block that lie within the target. */
INLINE vmask within_target(const tile *work, uint32_t block) {
    return less_int(block_x(),
                    splat_int(work->width - (int32_t)(block % BLOCK_COLUMNS) * BLOCK_WIDTH)) &
           less_int(block_y(),
                    splat_int(work->height - (int32_t)(block / BLOCK_COLUMNS) * BLOCK_HEIGHT));
}

#endif
