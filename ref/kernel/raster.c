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

/* With no `batched` draw, the triangle is plain: its fragments win if they are nearer. */
INLINE void rasterize(tile *work, const setups *restrict lanes, int lane, int32_t place,
                      const dc_draw *batched) {
    const uint32_t first_column = (uint32_t)lanes->columns[0][lane] / BLOCK_WIDTH;
    const uint32_t last_column = (uint32_t)lanes->columns[1][lane] / BLOCK_WIDTH;
    const uint32_t first_row = (uint32_t)lanes->rows[0][lane] / BLOCK_HEIGHT;
    const uint32_t last_row = (uint32_t)lanes->rows[1][lane] / BLOCK_HEIGHT;
    work->first_row = DC_MIN(work->first_row, (int32_t)first_row);
    work->last_row = DC_MAX(work->last_row, (int32_t)last_row);
    if (!batched || !batched->depth_read_only) {
        work->blocks_since_survey += (last_column - first_column + 1) * (last_row - first_row + 1);
    }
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
        const uint32_t last_block = row * BLOCK_COLUMNS + last_column;
        for (uint32_t block = row * BLOCK_COLUMNS + first_column; block <= last_block;
             block++, dx += BLOCK_WIDTH) {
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
