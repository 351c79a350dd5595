#include "ref/kernel/attachments.h"

#include "ref/kernel/blocks.h"
#include "ref/kernel/fragment_tests.h"

#include <math.h>

static size_t row_size_of(const dc_attached_image *image) {
    return (size_t)image->width * image->texel_size;
}

static uint8_t *first_texel(const tile *work, const dc_attached_image *image, uint32_t sample) {
    return image->texels + sample * image->sample_size + (size_t)work->top * row_size_of(image) +
           (size_t)work->left * image->texel_size;
}

/* Lanes past the target's edge stand for the last pixel before it. */
INLINE void copy_wide_texels(const tile *work, vint *blocks, uint8_t *rows, size_t row_size,
                             bool to_image) {
    for (int32_t y = 0; y < work->height; y += BLOCK_HEIGHT, rows += BLOCK_HEIGHT * row_size) {
        const vint row = min_int(block_y(), splat_int(work->height - 1 - y)) * (int32_t)row_size;
        lane_offsets inner;
        spill(&inner, (vuint)(row + block_x() * 16));
        for (int32_t x = 0; x < work->width; x += BLOCK_WIDTH) {
            const uint32_t block = (uint32_t)(pixel_place(x, y) / LANES);
            vfloat *texels = (vfloat *)blocks + (size_t)4 * block;
            uint8_t *at = rows + (size_t)x * 16;
            if (x + BLOCK_WIDTH > work->width) {
                spill(&inner,
                      (vuint)(row + min_int(block_x(), splat_int(work->width - 1 - x)) * 16));
            }
            if (!to_image) {
                gather_rows(at, &inner, texels);
            } else if (x + BLOCK_WIDTH <= work->width && y + BLOCK_HEIGHT <= work->height) {
                scatter_rows(at, &inner, texels);
            } else {
                for (uint32_t lanes = lane_bits(within_target(work, block)); lanes;) {
                    const int lane = take_lane(&lanes);
                    const int32_t texel[4] = {((vint)texels[0])[lane], ((vint)texels[1])[lane],
                                              ((vint)texels[2])[lane], ((vint)texels[3])[lane]};
                    memcpy(at + inner.at[lane], texel, sizeof texel);
                }
            }
        }
    }
}

INLINE void copy_bytes(const tile *work, vint *plane, uint8_t *rows, size_t row_size,
                       bool to_image) {
    uint32_t wide[DC_TILE_SIDE][DC_TILE_SIDE];
    if (to_image) {
        copy_plane(work, plane, (uint8_t *)wide, sizeof *wide, true);
    }
    for (int32_t y = 0; y < work->height; y++, rows += row_size) {
        for (int32_t x = 0, width = work->width; x < width; x++) {
            if (to_image) {
                rows[x] = (uint8_t)wide[y][x];
            } else {
                wide[y][x] = rows[x];
            }
        }
    }
    if (!to_image) {
        copy_plane(work, plane, (uint8_t *)wide, sizeof *wide, false);
    }
}

static vint *plane_of(tile *work, uint32_t number, uint32_t sample) {
    return number == DC_IMAGE_DEPTH ? (vint *)work->depth + (size_t)sample * TILE_BLOCKS
           : number == DC_IMAGE_STENCIL
               ? work->stencil + (size_t)sample * TILE_BLOCKS
               : color_block(work, &work->frame->canvas->images[number], sample, 0);
}

INLINE void copy_image(tile *work, uint32_t number, bool to_image) {
    const dc_attached_image *image = &work->frame->canvas->images[number];
    const size_t row_size = row_size_of(image);
    for (uint32_t sample = 0; sample < work->samples; sample++) {
        vint *plane = plane_of(work, number, sample);
        uint8_t *rows = first_texel(work, image, sample);
        if (image->texel_size * work->samples > 4 || !image->written) {
            prefetch_rows(work, rows, row_size, image->texel_size);
        }
        if (image->texel_size == 4) {
            copy_plane(work, plane, rows, row_size, to_image);
        } else if (image->texel_size == 1) {
            copy_bytes(work, plane, rows, row_size, to_image);
        } else {
            copy_wide_texels(work, plane, rows, row_size, to_image);
        }
    }
}

static void clear_image(tile *work, uint32_t number) {
    const dc_canvas *canvas = work->frame->canvas;
    const dc_attached_image *image = &canvas->images[number];
    const dc_action_clear *clear = image->clear;
    vint texel[4] = {splat_int(clear->stencil)};
    if (number == DC_IMAGE_DEPTH) {
        texel[0] = (vint)held_depth(clamp(splat(clear->depth), 0, 1), canvas->depth_steps);
    } else if (number != DC_IMAGE_STENCIL) {
        const vuint color[4] = {splat_uint(clear->color[0]), splat_uint(clear->color[1]),
                                splat_uint(clear->color[2]), splat_uint(clear->color[3])};
        const color_write write = {.color = {&color[0], &color[1], &color[2], &color[3]},
                                   .texels = texel,
                                   .lanes = first_lanes(LANES)};
        write_colors(image->format, &canvas->replacing[clear->encodes_srgb], number, &write, 1);
    }
    if (image->texel_size < 16) {
        texel[1] = texel[2] = texel[3] = texel[0];
    }
    vint *plane = plane_of(work, number, 0);
    const size_t count = (size_t)work->samples * TILE_BLOCKS * DC_MAX(image->texel_size / 4, 1);
    for (size_t i = 0; i < count; i += 4) {
        for (size_t j = 0; j < 4; j++) {
            plane[i + j] = texel[j];
        }
    }
}

static bool is_cleared(const tile *work, uint32_t number) {
    return work->frame->first_round && work->frame->canvas->images[number].clear;
}

/* Pixels past the target's edge are nearer than anything: see clear_depths in tile.c. */
static void prepare_depths(tile *work, bool loaded) {
    const float steps = work->frame->canvas->depth_steps;
    const uint32_t count = work->samples * TILE_BLOCKS;
    for (uint32_t i = 0; loaded && steps > 0 && i < count; i++) {
        work->depth[i] = held_depth(work->depth[i], steps);
    }
    for (uint32_t i = 0; work->width * work->height < DC_TILE_SIDE * DC_TILE_SIDE && i < count;
         i++) {
        work->depth[i] =
            choose(within_target(work, i % TILE_BLOCKS), work->depth[i], splat(-INFINITY));
    }
    work->blocks_since_survey = loaded ? UINT16_MAX : 0;
}

void load_images(tile *work, uint32_t images) {
    for (uint32_t left = images & ~work->held; left;) {
        const uint32_t number = (uint32_t)take_lane(&left);
        if (is_cleared(work, number)) {
            clear_image(work, number);
        } else {
            copy_image(work, number, false);
        }
        if (number == DC_IMAGE_DEPTH) {
            prepare_depths(work, !is_cleared(work, number));
        }
    }
    work->held |= images;
}

void prefetch_images(const tile *work) {
    const dc_attached_image *images = work->frame->canvas->images;
    for (const dc_attached_image *image = images; image < images + DC_IMAGE_COUNT; image++) {
        /* Any more would push the tile itself out of the cache. */
        if (image->written && image->outlasts && image->texel_size * work->samples <= 4) {
            prefetch_rows(work, first_texel(work, image, 0), row_size_of(image), image->texel_size);
        }
    }
}

void store_images(tile *work) {
    const dc_canvas *canvas = work->frame->canvas;
    for (uint32_t number = 0; number < DC_IMAGE_COUNT; number++) {
        const dc_attached_image *image = &canvas->images[number];
        const bool changed =
            is_cleared(work, number) || (image->written && work->held >> number & 1);
        if (!changed || (work->frame->last_round && !image->outlasts)) {
            continue;
        }
        load_images(work, 1U << number);
        const float steps = number == DC_IMAGE_DEPTH ? canvas->depth_steps : 0;
        for (uint32_t i = 0, count = work->samples * TILE_BLOCKS; steps > 0 && i < count; i++) {
            work->depth[i] /= steps;
        }
        copy_image(work, number, true);
    }
}
