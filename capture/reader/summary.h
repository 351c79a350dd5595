/* A few numbers that stand for the clip positions of up to 192 entries of one instance. Any change
 * of a vertex, or of their order, changes them; rounding errors do not add up in them.
 * Goldens store these numbers, so nothing about them may change without a new golden version. */
#ifndef DC_CAPTURE_READER_SUMMARY_H
#define DC_CAPTURE_READER_SUMMARY_H

#include "capture/shared/span.h"

#define DC_SUMMARY_ENTRIES 192U
#define DC_SUMMARY_CENTRE 4U /* the mean clip position comes first */
#define DC_SUMMARY_VALUES 7U /* then sums of the positions about it, with fixed random weights */
#define DC_MAX_SUMMARIES (UINT32_C(1) << 25)

typedef struct dc_summary {
    float values[DC_SUMMARY_VALUES];
    float tolerance; /* by how much two drivers may differ in each; not stored */
} dc_summary;

typedef struct dc_shaded_call {
    const dc_record_draw *draw;
    const uint8_t *indices;
    uint32_t entry_count; /* those inside the element buffer */
    const dc_record_positions *layout;
    double precision, largest_term;
} dc_shaded_call;

/* For each instance of a call with so many entries. */
static inline size_t dc_summary_count(uint32_t entry_count) {
    return ((size_t)entry_count + DC_SUMMARY_ENTRIES - 1) / DC_SUMMARY_ENTRIES;
}

/* Which of an instance's positions belongs to an entry, and its vertex. False for a restart. */
bool dc_shaded_position(const dc_shaded_call *call, uint32_t entry, uint32_t *position,
                        int64_t *vertex);

/* Writes dc_summary_count summaries for each of the layout's instances. */
void dc_summarize(const dc_shaded_call *call, const uint8_t *positions, dc_summary *summaries);

/* False only if every primitive is out of view, culled, not finite or without area. */
bool dc_shaded_call_may_show(const dc_shaded_call *call, const uint8_t *positions);

#endif
