#include "ref/kernel/occlusion.h"

#define BUCKET_BITS 7

void queue_near_first(tile *work, uint32_t first, uint32_t count) {
    const dc_entry *entries = work->entries + first;
    uint32_t nearest = 0;
    uint32_t farthest = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        nearest = DC_MAX(nearest, dc_entry_nearness(entries[i]));
        farthest = DC_MIN(farthest, dc_entry_nearness(entries[i]));
    }
    uint32_t shift = 0;
    while ((nearest - farthest) >> shift >> BUCKET_BITS) {
        shift++;
    }
    uint32_t starts[(1 << BUCKET_BITS) + 1] = {0};
    for (uint32_t i = 0; i < count; i++) {
        starts[((nearest - dc_entry_nearness(entries[i])) >> shift) + 1]++;
    }
    for (int bucket = 1; bucket < 1 << BUCKET_BITS; bucket++) {
        starts[bucket] += starts[bucket - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        work->queue[starts[(nearest - dc_entry_nearness(entries[i])) >> shift]++] =
            (int32_t)(first + i) + 1;
    }
}

void survey_depths(tile *work) {
    enum {
        COLUMNS = BLOCK_COLUMNS / 4,
        ROWS = BLOCK_ROWS / 4,
        ZONES = 16
    };
    vfloat lane_farthest[ZONES];
    for (int zone = 0; zone < ZONES; zone++) {
        const vfloat *first = &work->depth[zone / 4 * ROWS * BLOCK_COLUMNS + zone % 4 * COLUMNS];
        vfloat farthest = *first;
        for (uint32_t sample = 0; sample < work->samples; sample++, first += TILE_BLOCKS) {
            for (int row = 0; row < ROWS; row++) {
                for (int column = 0; column < COLUMNS; column++) {
                    farthest = maximum(farthest, first[row * BLOCK_COLUMNS + column]);
                }
            }
        }
        lane_farthest[zone] = farthest;
    }
    /* Transposed, so that each lane finishes one zone. */
    for (uint32_t first = 0; first < ZONES; first += LANES) {
        lane_offsets zones;
        spill(&zones, ((vuint)lane_numbers() + first) * (uint32_t)sizeof(vfloat));
        vfloat farthest = splat(-1);
        for (int lane = 0; lane < LANES; lane += 4) {
            vfloat four[4];
            gather_rows((const float *)lane_farthest + lane, &zones, four);
            farthest =
                maximum(farthest, maximum(maximum(four[0], four[1]), maximum(four[2], four[3])));
        }
        store(work->zone_farthest + first, farthest);
    }
    float farthest = -1;
    for (int zone = 0; zone < ZONES; zone++) {
        farthest = DC_MAX(farthest, work->zone_farthest[zone]);
    }
    work->farthest = farthest;
    work->blocks_since_survey = 0;
}
