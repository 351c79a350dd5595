/* Coverage (GL 4.6, 14.6.1) and the first depth test, block by block. */
#include "base/memory.h"
#include "ref/kernel/merge.h"
#include "ref/kernel/occlusion.h"
#include "ref/kernel/raster_small.h"

/* Adds a block to the batch if it has any fragment, with no branch to mispredict. */
INLINE uint32_t batch_block(tile *work, uint32_t count, uint32_t block, vmask lanes, vfloat z,
                            int32_t place) {
    block_batch *batch = &work->batch;
    batch->blocks[count] = block;
    batch->lanes[count] = lanes;
    batch->depths[count] = z;
    batch->places[count] = place;
    count += lane_bits(lanes) != 0;
    if (__builtin_expect(count == SAMPLE_VECTORS, 0)) {
        batch->count = count;
        merge_batch(work);
        return 0;
    }
    return count;
}

/* From so many columns of blocks on, it pays to work out which of them each row needs. */
#define WIDE_COLUMNS 4U

/* In each row of blocks from the triangle's first, the columns outside which it covers nothing. */
typedef struct spans {
    _Alignas(4 * LANES) int32_t first[BLOCK_ROWS], last[BLOCK_ROWS];
} spans;

INLINE void find_spans(const setups *lanes, int lane, uint32_t first_row, uint32_t last_row,
                       spans *found) {
    /* In pixels: far more than rounding can add to a crossing that lies in the tile. */
    const float margin = 1.0F / 64;
    for (uint32_t done = 0; first_row + done <= last_row; done += LANES) {
        const vint top = (lane_numbers() + (int32_t)(first_row + done)) * BLOCK_HEIGHT;
        vfloat left = splat((float)lanes->columns[0][lane]);
        vfloat right = splat((float)lanes->columns[1][lane]);
        for (int i = 0; i < 3; i++) {
            const int32_t per_x = lanes->per_x[i][lane];
            const int32_t per_y = lanes->per_y[i][lane];
            const vint most =
                top * per_y + (lanes->edge[i][lane] + DC_MAX(per_y, 0) * (BLOCK_HEIGHT - 1));
            const vfloat crossing = to_float(most) / (float)-per_x;
            left = choose(less_int(splat_int(0), splat_int(per_x)),
                          maximum(crossing - margin, left), left);
            right = choose(less_int(splat_int(per_x), splat_int(0)),
                           minimum(crossing + margin, right), right);
        }
        store_int(found->first + done,
                  truncate_to_int(minimum(left, splat(DC_TILE_SIDE))) >> BLOCK_WIDTH_BITS);
        store_int(found->last + done,
                  truncate_to_int(maximum(right, splat(-1))) >> BLOCK_WIDTH_BITS);
    }
}

/* With no `batched` draw, the triangle is plain: its fragments win if they are nearer. */
INLINE void rasterize(tile *work, const setups *restrict lanes, int lane, int32_t place,
                      const dc_draw *batched) {
    const uint32_t first_column = (uint32_t)lanes->columns[0][lane] / BLOCK_WIDTH;
    const uint32_t last_column = (uint32_t)lanes->columns[1][lane] / BLOCK_WIDTH;
    const uint32_t first_row = (uint32_t)lanes->rows[0][lane] / BLOCK_HEIGHT;
    const uint32_t last_row = (uint32_t)lanes->rows[1][lane] / BLOCK_HEIGHT;
    work->first_row = DC_MIN(work->first_row, (int32_t)first_row);
    work->last_row = DC_MAX(work->last_row, (int32_t)last_row);
    const bool wide = last_column - first_column >= WIDE_COLUMNS;
    spans covered;
    if (wide) {
        find_spans(lanes, lane, first_row, last_row, &covered);
    }
    uint32_t visited = 0;
    const bool tests_depth = !batched || batched->depth_test != DC_DEPTH_OFF;
    const vint rank = splat_int(batched ? tie_rank(batched, place) : place);
    uint32_t count = work->batch.count;

    const vint left = block_x() + (int32_t)first_column * BLOCK_WIDTH;
    const vint top = block_y() + (int32_t)first_row * BLOCK_HEIGHT;
    vint row_edges[3];
    vint column_steps[3];
    for (int i = 0; i < 3; i++) {
        row_edges[i] =
            lanes->edge[i][lane] + (lanes->per_x[i][lane] * left + lanes->per_y[i][lane] * top);
        column_steps[i] = splat_int(lanes->per_x[i][lane]) * BLOCK_WIDTH;
    }
    /* These sums are exact, so stepping them gives the bits that any other order would. */
    const vfloat first_dx = to_float(left) - lanes->origin[0][lane];
    vfloat dy = to_float(top) - lanes->origin[1][lane];
    for (uint32_t row = first_row; row <= last_row; row++, dy += BLOCK_HEIGHT) {

        vint edges[3] = {row_edges[0], row_edges[1], row_edges[2]};
        vfloat dx = first_dx;
        int32_t column = (int32_t)first_column;
        int32_t last = (int32_t)last_column;
        if (wide) {
            const vint skipped = splat_int(covered.first[row - first_row]) - column;
            for (int i = 0; i < 3; i++) {
                edges[i] += column_steps[i] * skipped;
            }
            dx += to_float(skipped) * BLOCK_WIDTH;
            column = covered.first[row - first_row];
            last = covered.last[row - first_row];
        }
        for (; column <= last; column++, visited++, dx += BLOCK_WIDTH) {
            const uint32_t block = row * BLOCK_COLUMNS + (uint32_t)column;
            const vfloat z = depth_at(lanes, (size_t)lane, dx, dy);
            vmask passed = less_int(splat_int(-1), edges[0] | edges[1] | edges[2]);
            if (tests_depth) {
                passed &= nearer(work, block, z, rank);
            }
            if (batched) {
                count = batch_block(work, count, block, passed, z, place);
            } else {
                win(work, block, passed, z, true, rank);
            }
            for (int i = 0; i < 3; i++) {
                edges[i] += column_steps[i];
            }
        }
        for (int i = 0; i < 3; i++) {
            row_edges[i] += splat_int(lanes->per_y[i][lane]) * BLOCK_HEIGHT;
        }
    }
    if (batched) {
        work->batch.count = count;
    }
    if (!batched || !batched->depth_read_only) {
        work->blocks_since_survey += visited;
    }
}

static __attribute__((noinline, nonnull)) void rasterize_batched(tile *work,
                                                                 const setups *restrict lanes,
                                                                 int lane, int32_t place,
                                                                 const dc_draw *draw) {
    if (work->batch.draw != draw) {
        merge_batch(work);
        work->batch.draw = draw;
    }
    rasterize(work, lanes, lane, place, draw);
}

static void rasterize_vector(tile *work, dc_pass pass, const int32_t *places, uint32_t present) {
    setups set_up;
    uint32_t lanes = present & set_up_triangles(work, places, &set_up);
    if (pass == DC_PASS_SORTED) {
        refresh_survey(work);
        lanes &= ~hidden_lanes(work, &set_up);
        lanes &= ~rasterize_small(work, &set_up, places, lanes);
    }
    bool has_planes = false;
    while (lanes) {
        const int lane = take_lane(&lanes);
        const dc_draw *draw = work->frame->calls[set_up.call[lane]].draw;
        refresh_survey(work);
        if (set_up.nearest_here[lane] > work->farthest && draw->depth_test != DC_DEPTH_OFF) {
            continue;
        }
        if (set_up.flags[lane] & DC_TRIANGLE_PLAIN) {
            rasterize(work, &set_up, lane, places[lane], NULL);
            continue;
        }
        if (!has_planes && (draw->alpha_cutoff > 0 || pass == DC_PASS_BLENDED)) {
            compute_planes(work, places);
            has_planes = true;
        }
        work->has_planes[places[lane]] = has_planes;
        rasterize_batched(work, &set_up, lane, places[lane], draw);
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
    merge_batch(work);
}
