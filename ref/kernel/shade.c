/* Shading after visibility: varyings for the triangles that won a pixel, and then each pixel once.
 */
#include "ref/kernel/fragment.h"

void sample_overlay(const dc_scene *scene, const dc_draw *draw, const footprint *at,
                    vfloat overlay[4]) {
    sample(&scene->textures[draw->overlay.texture], &draw->overlay, at, overlay);
}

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

static vint shade_whole_block(const dc_frame *frame, const planes *triangle, vfloat x, vfloat y) {
    const vint pixel = splat_int((int32_t)triangle->pixel);
    if (!triangle->shading) {
        return pixel;
    }
    vfloat color[4];
    shade_in_triangle(frame->scene, frame->calls[triangle->call].draw, triangle, x, y, true, color);
    return pixel | pack_color(color);
}

/* Lanes of different triangles share one texture read, if they sample alike. */
static vint shade_mixed_block(const tile *work, vint winners, vfloat x, vfloat y) {
    lane_offsets offsets;
    spill(&offsets, (vuint)winners * (uint32_t)sizeof(planes));
    fragments block = locate_fragments((plane_source){work->planes, &offsets}, x, y);
    const vmask shaded = any_bit(block.shading);
    if (!lane_bits(shaded)) {
        return block.pixel;
    }
    find_perspective(&block);
    vfloat color[4];
    interpolate_color(&block, lane_bits(any_bit(block.shading & SHADING_SMOOTH)), color);
    const vint sampling = block.shading >> 1;
    for (uint32_t left = lane_bits(any_bit(sampling)); left;) {
        const int lane = __builtin_ctz(left);
        const vmask alike = equal_int(sampling, splat_int(sampling[lane]));
        vfloat texel[4];
        texture_color(work->frame->scene, work->frame->calls[block.call[lane]].draw, &block, true,
                      texel);
        for (int i = 0; i < 4; i++) {
            color[i] = choose(alike, color[i] * texel[i], color[i]);
        }
        left &= ~lane_bits(alike);
    }
    return choose_int(shaded, block.pixel | pack_color(color), block.pixel);
}

void shade_winners(tile *work) {
    compute_visible_planes(work);
    for (int32_t row = work->first_row; row <= work->last_row; row++) {
        const vfloat y = to_float(block_y() + row * BLOCK_HEIGHT);
        for (int32_t column = 0; column < BLOCK_COLUMNS; column++) {
            const int32_t block = row * BLOCK_COLUMNS + column;
            const vint winners = work->winner[block];
            const vfloat x = to_float(block_x() + column * BLOCK_WIDTH);
            if (!all_same(winners)) {
                work->color[block] = choose_int(
                    any_bit(winners), shade_mixed_block(work, winners, x, y), work->color[block]);
            } else if (winners[0]) {
                work->color[block] =
                    shade_whole_block(work->frame, &work->planes[winners[0]], x, y);
            }
        }
    }
}
