#include "capture/reader/summary.h"

#include "base/memory.h"

#include <math.h>

#define SHAPE_VALUES (DC_SUMMARY_VALUES - DC_SUMMARY_CENTRE)

/* A few roundings of a float, which is what cancellation leaves of the largest term. */
#define CANCELLATION_ERROR 0x1p-20

/* The entries of one summary, which are the same for each instance. */
typedef struct run {
    uint32_t count;
    uint32_t positions[DC_SUMMARY_ENTRIES];
    float weights[DC_SUMMARY_ENTRIES][SHAPE_VALUES][4];
} run;

/* Between 0.25 and 0.75 in size, so that every coordinate counts. */
static float weight(uint32_t entry, uint32_t value, uint32_t coordinate) {
    uint32_t bits = ((entry * SHAPE_VALUES + value) * 4 + coordinate + 1) * 0x9e3779b1U;
    bits = (bits ^ bits >> 15) * 0x85ebca6bU;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    const float size = 0.25F + (float)(bits >> 16 & 0x7fff) * 0x1p-16F;
    return bits >> 31 ? -size : size;
}

bool dc_shaded_position(const dc_shaded_call *call, uint32_t entry, uint32_t *position,
                        int64_t *vertex) {
    if (entry >= call->entry_count || !dc_draw_vertex(call->draw, call->indices, entry, vertex)) {
        return false;
    }
    const uint64_t index =
        call->layout->by_entry ? entry : (uint64_t)*vertex - (uint64_t)call->layout->first_vertex;
    *position = (uint32_t)index;
    return index < call->layout->vertex_count;
}

static void find_run(const dc_shaded_call *call, uint32_t first_entry, run *entries) {
    entries->count = 0;
    for (uint32_t i = 0; i < DC_SUMMARY_ENTRIES && i < call->draw->count - first_entry; i++) {
        int64_t vertex;
        if (!dc_shaded_position(call, first_entry + i, &entries->positions[entries->count],
                                &vertex)) {
            continue;
        }
        for (uint32_t j = 0; j < SHAPE_VALUES * 4; j++) {
            entries->weights[entries->count][j / 4][j % 4] = weight(i, j / 4, j % 4);
        }
        entries->count++;
    }
}

static dc_summary summarize_run(const dc_shaded_call *call, const run *entries,
                                const uint8_t *positions) {
    float points[DC_SUMMARY_ENTRIES][4], largest = 0, shape[SHAPE_VALUES][4] = {{0}};
    double total[4] = {0};
    for (uint32_t i = 0; i < entries->count; i++) {
        memcpy(points[i], positions + entries->positions[i] * sizeof *points, sizeof *points);
        for (uint32_t c = 0; c < 4; c++) {
            total[c] += points[i][c];
            largest = DC_MAX(largest, fabsf(points[i][c]));
        }
    }
    dc_summary summary = {
        .tolerance = (float)(largest * call->precision + call->largest_term * CANCELLATION_ERROR)};
    const double count = DC_MAX(entries->count, 1);
    for (uint32_t c = 0; c < 4; c++) {
        summary.values[c] = (float)(total[c] / count);
    }
    for (uint32_t i = 0; i < entries->count; i++) {
        for (uint32_t value = 0; value < SHAPE_VALUES; value++) {
            for (uint32_t c = 0; c < 4; c++) {
                shape[value][c] +=
                    entries->weights[i][value][c] * (points[i][c] - summary.values[c]);
            }
        }
    }
    /* Scaled so, independent errors of the vertices add up to about one vertex's. */
    for (uint32_t value = 0; value < SHAPE_VALUES; value++) {
        const float *sums = shape[value];
        summary.values[DC_SUMMARY_CENTRE + value] =
            (float)((sums[0] + sums[1] + sums[2] + sums[3]) / sqrt(count));
    }
    return summary;
}

void dc_summarize(const dc_shaded_call *call, const uint8_t *positions, dc_summary *summaries) {
    const size_t each = dc_summary_count(call->draw->count);
    const size_t instance_bytes = call->layout->vertex_count * sizeof(float[4]);
    run entries;
    for (size_t i = 0; i < each; i++) {
        find_run(call, (uint32_t)i * DC_SUMMARY_ENTRIES, &entries);
        for (size_t instance = 0; instance < call->layout->instance_count; instance++) {
            summaries[instance * each + i] =
                summarize_run(call, &entries, positions + instance * instance_bytes);
        }
    }
}
