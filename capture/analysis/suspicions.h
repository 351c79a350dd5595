/* Weighs patterns over all frames. A count that changes will fit a rule now and then; a mistake
 * fits it whenever the same source draws. A source is a call site with its program and buffers. */
#ifndef DC_CAPTURE_ANALYSIS_SUSPICIONS_H
#define DC_CAPTURE_ANALYSIS_SUSPICIONS_H

#include "base/table.h"
#include "capture/analysis/log.h"

/* Starts as zeros. */
typedef struct dc_suspicions {
    dc_table keys;
    struct dc_tally *tallies; /* of each key */
    uint32_t *touched;        /* the tallies of the latest frame */
    struct dc_suspicion *items;
    size_t tally_capacity, touched_count, touched_capacity, count, capacity;
    uint64_t frames;
} dc_suspicions;

/* Starts on a frame, by noting the source of each of its draws. */
bool dc_suspicions_start(dc_suspicions *suspicions, const dc_frame *frame, dc_error *error);

/* A pattern in that frame. With `may_change`, it is in data that later frames may rewrite. */
bool dc_suspicions_add(dc_suspicions *suspicions, const dc_frame *frame, const dc_finding *finding,
                       const dc_site *site, bool may_change, dc_error *error);

/* For a frame that equals the last. */
void dc_suspicions_repeat(dc_suspicions *suspicions, uint32_t frame);

/* Whether the frames so far make a finding of some pattern that is not allowed. */
bool dc_suspicions_has_finding(const dc_suspicions *suspicions, const dc_log *log);

/* Logs each pattern as a finding, as a hint or not at all. */
bool dc_suspicions_conclude(const dc_suspicions *suspicions, dc_log *log, dc_error *error);

void dc_suspicions_free(dc_suspicions *suspicions);

#endif
