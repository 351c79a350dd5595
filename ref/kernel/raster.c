/* Coverage and the per-fragment tests (GL 4.6, 14.6.1 and 17.3), block by block. */
#include "base/memory.h"
#include "ref/kernel/fragment.h"
#include "ref/kernel/occlusion.h"

/* What must happen to a fragment that passes the depth test. Each gets a loop of its own. */
typedef enum treatment {
    PLAIN,  /* DC_PASS_SORTED with no alpha test: it wins */
    TESTED, /* it wins if it passes the alpha test */
    BLENDED /* it is shaded, tested and blended */
} treatment;

INLINE vint blend(const vfloat color[4], vint old_pixel) {
    const vfloat alpha = clamp(color[3], 0, 1);
    vuint pixel = {0};
    for (int i = 0; i < 4; i++) {
        const vfloat old = to_float(old_pixel >> 8 * i & 255);
        const vfloat source = i < 3 ? clamp(color[i], 0, 1) * 255 : splat(255);
        pixel |= (vuint)round_to_int(old + (source - old) * alpha) << 8 * i;
    }
    return (vint)pixel;
}

/* Returns the lanes that are left after the alpha test. */
INLINE vmask treat_block(tile *work, const dc_draw *draw, treatment treated, int32_t place,
                         int32_t block, vfloat x, vfloat y, vmask passed) {
    const bool has_cutoff = draw->alpha_cutoff > 0;
    if (treated == TESTED && !has_cutoff) {
        return passed;
    }
    vfloat color[4];
    shade_in_triangle(work->frame->scene, draw, &work->planes[place], x, y, treated == BLENDED,
                      color);
    if (has_cutoff) {
        passed &= invert(less(color[3], splat(draw->alpha_cutoff)));
    }
    if (treated == BLENDED) {
        work->color[block] =
            choose_int(passed, blend(color, work->color[block]), work->color[block]);
    }
    return passed;
}

INLINE void rasterize(tile *work, const setups *lanes, int lane, int32_t place, const dc_draw *draw,
                      treatment treated) {
    const int32_t first_column = (int32_t)((uint32_t)lanes->columns[0][lane] / BLOCK_WIDTH);
    const int32_t last_column = (int32_t)((uint32_t)lanes->columns[1][lane] / BLOCK_WIDTH);
    const int32_t first_row = (int32_t)((uint32_t)lanes->rows[0][lane] / BLOCK_HEIGHT);
    const int32_t last_row = (int32_t)((uint32_t)lanes->rows[1][lane] / BLOCK_HEIGHT);
    work->first_row = DC_MIN(work->first_row, first_row);
    work->last_row = DC_MAX(work->last_row, last_row);
    work->blocks_since_survey +=
        (uint32_t)((last_column - first_column + 1) * (last_row - first_row + 1));

    const bool tests_depth = treated == PLAIN || draw->depth_test != DC_DEPTH_OFF;
    const bool writes_depth = treated == PLAIN || (tests_depth && !draw->depth_read_only);
    /* Of equal depths LESS keeps the earlier in draw order, whichever came first here. */
    const vint tie_rank =
        splat_int(treated != PLAIN && draw->depth_test == DC_DEPTH_LEQUAL ? -1 : place);

    const vint left = block_x() + first_column * BLOCK_WIDTH;
    const vint top = block_y() + first_row * BLOCK_HEIGHT;
    vint row_edges[3];
    for (int i = 0; i < 3; i++) {
        row_edges[i] =
            lanes->edge[i][lane] + (lanes->per_x[i][lane] * left + lanes->per_y[i][lane] * top);
    }
    vfloat y = to_float(top);
    for (int32_t row = first_row; row <= last_row; row++, y += BLOCK_HEIGHT) {
        const vfloat z_of_row = lanes->z_per_y[lane] * (y - lanes->origin[1][lane]);
        vint edges[3] = {row_edges[0], row_edges[1], row_edges[2]};
        vfloat x = to_float(left);
        for (int32_t column = first_column; column <= last_column; column++, x += BLOCK_WIDTH) {
            const int32_t block = row * BLOCK_COLUMNS + column;
            vmask passed = less_int(splat_int(-1), edges[0] | edges[1] | edges[2]);
            for (int i = 0; i < 3; i++) {
                edges[i] += lanes->per_x[i][lane] * BLOCK_WIDTH;
            }
            const vfloat z = maximum(
                lanes->z[lane] + (lanes->z_per_x[lane] * (x - lanes->origin[0][lane]) + z_of_row),
                splat(lanes->nearest[lane]));
            const vfloat old_z = work->depth[block];
            const vint old_winner = work->winner[block];
            if (tests_depth) {
                passed &= less(z, old_z) | (equal(z, old_z) & less_int(tie_rank, old_winner));
            }
            if (treated != PLAIN) {
                if (!lane_bits(passed)) {
                    continue;
                }
                passed = treat_block(work, draw, treated, place, block, x, y, passed);
            }
            if (writes_depth) {
                work->depth[block] = choose(passed, z, old_z);
            }
            work->winner[block] = choose_int(passed, splat_int(place), old_winner);
        }
        for (int i = 0; i < 3; i++) {
            row_edges[i] += lanes->per_y[i][lane] * BLOCK_HEIGHT;
        }
    }
}

static __attribute__((noinline)) void rasterize_tested(tile *work, const setups *restrict lanes,
                                                       int lane, int32_t place,
                                                       const dc_draw *draw) {
    rasterize(work, lanes, lane, place, draw, TESTED);
}

static __attribute__((noinline)) void rasterize_blended(tile *work, const setups *restrict lanes,
                                                        int lane, int32_t place,
                                                        const dc_draw *draw) {
    rasterize(work, lanes, lane, place, draw, BLENDED);
}

static void rasterize_vector(tile *work, dc_pass pass, const int32_t *places, uint32_t present) {
    setups set_up;
    uint32_t lanes = present & set_up_triangles(work, places, &set_up);
    if (pass == DC_PASS_SORTED) {
        refresh_survey(work);
        lanes &= ~hidden_lanes(work, &set_up);
    }
    const setups own = set_up; /* a copy that no store to the tile can alias */
    bool has_planes = false;
    while (lanes) {
        const int lane = take_lane(&lanes);
        const dc_draw *draw = work->frame->calls[own.call[lane]].draw;
        refresh_survey(work);
        if (own.nearest_here[lane] > work->farthest && draw->depth_test != DC_DEPTH_OFF) {
            continue;
        }
        if (pass == DC_PASS_SORTED && !(draw->alpha_cutoff > 0)) {
            rasterize(work, &own, lane, places[lane], draw, PLAIN);
            continue;
        }
        if (!has_planes) {
            compute_planes(work, places);
            has_planes = true;
        }
        work->has_planes[places[lane]] = 1;
        (pass == DC_PASS_BLENDED ? rasterize_blended : rasterize_tested)(work, &set_up, lane,
                                                                         places[lane], draw);
    }
}

void rasterize_segment(tile *work, dc_pass pass) {
    const uint32_t count = work->count;
    if (pass == DC_PASS_SORTED && count > 2) {
        queue_near_first(work);
    } else {
        for (uint32_t i = 0; i < count; i++) {
            work->queue[i] = (int32_t)i + 1;
        }
    }
    pad_queue(work, count);
    for (uint32_t first = 0; first < count; first += LANES) {
        for (uint32_t ahead = first + LANES; ahead < DC_MIN(first + 2 * LANES, count); ahead++) {
            __builtin_prefetch((const char *)work->frame->triangles +
                               work->records[work->queue[ahead]]);
        }
        rasterize_vector(work, pass, work->queue + first, lane_bits(first_lanes(count - first)));
    }
}
