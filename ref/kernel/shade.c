/* Shading after visibility: varyings for the triangles that won a pixel, and then each pixel once.
 */
#include "ref/kernel/fragment.h"

static void compute_visible_planes(tile *work) {
    uint8_t *restrict visible = work->visible;
    memset(visible, 0, work->count + 1);
    const vint *end = work->winner + (ptrdiff_t)(work->last_row + 1) * BLOCK_COLUMNS;
    for (const vint *block = work->winner + (ptrdiff_t)work->first_row * BLOCK_COLUMNS; block < end;
         block++) {
        if (all_same(*block)) {
            visible[(*block)[0]] = 1;
            continue;
        }
        lane_offsets places;
        spill(&places, (vuint)*block);
        for (int lane = 0; lane < LANES; lane++) {
            visible[places.at[lane]] = 1;
        }
    }
    uint32_t count = 0;
    for (uint32_t place = 1, last = work->count; place <= last; place++) {
        work->queue[count] = (int32_t)place;
        count += visible[place] > work->has_planes[place];
    }
    pad_queue(work, count);
    for (uint32_t first = 0; first < count; first += LANES) {
        compute_planes(work, work->queue + first);
    }
}

/* The blocks with pixels that are not of a flat colour, until those are shaded. */
typedef struct unshaded {
    vint samplings[TILE_BLOCKS]; /* each pixel's call's, or SHADED */
    uint32_t blocks[TILE_BLOCKS];
    uint32_t count;
} unshaded;

#define SHADED (-1)

/* Gives every pixel won its triangle's `pixel`, which finishes those of a flat colour. */
static void paint_flat_colors(tile *work, unshaded *rest) {
    uint32_t count = 0;
    const int32_t end = (work->last_row + 1) * BLOCK_COLUMNS;
    for (int32_t block = work->first_row * BLOCK_COLUMNS; block < end; block++) {
        const vint winners = work->winner[block];
        vfloat row[4];
        if (all_same(winners)) {
            row[2] = (vfloat)splat_int(work->planes[winners[0]].shading);
            row[3] = (vfloat)splat_int((int32_t)work->planes[winners[0]].pixel);
        } else {
            gather4(work->planes->origin, (vuint)winners * (uint32_t)sizeof(planes), row);
        }
        const vint shading = (vint)row[2];
        work->color[block] = choose_int(any_bit(winners), (vint)row[3], work->color[block]);
        rest->samplings[block] = choose_int(any_bit(shading), shading >> 1, splat_int(SHADED));
        rest->blocks[count] = (uint32_t)block;
        count += lane_bits(any_bit(shading)) != 0;
    }
    rest->count = count;
}

static void paint_batch(tile *work, const dc_draw *draw) {
    block_batch *batch = &work->batch;
    shade_batch(work, draw, false);
    for (uint32_t i = 0, count = batch->count; i < count; i++) {
        vfloat color[4];
        batch_color(batch, draw, i, false, color);
        vint *pixels = &work->color[batch->blocks[i]];
        *pixels = choose_int(batch->lanes[i], *pixels | pack_color(color), *pixels);
    }
    batch->count = 0;
}

/* Shades all pixels that sample as the first unshaded one does, whatever their triangles. */
static void shade_alike(tile *work, unshaded *rest) {
    const uint32_t first = rest->blocks[0];
    const int lane = __builtin_ctz(lane_bits(less_int(splat_int(SHADED), rest->samplings[first])));
    const vint sampling = splat_int(rest->samplings[first][lane]);
    const dc_draw *draw = work->frame->calls[work->planes[work->winner[first][lane]].call].draw;
    block_batch *batch = &work->batch;
    uint32_t left = 0;
    for (uint32_t i = 0; i < rest->count; i++) {
        const uint32_t block = rest->blocks[i];
        const vmask alike = equal_int(rest->samplings[block], sampling);
        rest->samplings[block] = choose_int(alike, splat_int(SHADED), rest->samplings[block]);
        rest->blocks[left] = block;
        left += lane_bits(less_int(splat_int(SHADED), rest->samplings[block])) != 0;
        batch->blocks[batch->count] = block;
        batch->lanes[batch->count] = alike;
        batch->places[batch->count] = all_same(work->winner[block]) ? work->winner[block][0] : 0;
        batch->count += lane_bits(alike) != 0;
        if (batch->count == SAMPLE_VECTORS) {
            paint_batch(work, draw);
        }
    }
    paint_batch(work, draw);
    rest->count = left;
}

void shade_winners(tile *work) {
    compute_visible_planes(work);
    unshaded rest;
    paint_flat_colors(work, &rest);
    while (rest.count) {
        shade_alike(work, &rest);
    }
}
