/* Sets the calls of a run beside those of a golden, or of another run. */
#ifndef DC_CAPTURE_GOLDEN_MATCH_H
#define DC_CAPTURE_GOLDEN_MATCH_H

#include "capture/analysis/log.h"
#include "capture/golden/geometry.h"

typedef enum dc_change_kind {
    DC_CHANGE_FRAME_MISSING,
    DC_CHANGE_FRAME_ADDED,
    DC_CHANGE_CALL_MISSING,
    DC_CHANGE_CALL_ADDED,
    DC_CHANGE_PRIMITIVES, /* the mode or the count */
    DC_CHANGE_INSTANCE_COUNT,
    DC_CHANGE_STATE,
    DC_CHANGE_DIVISOR_SET,
    DC_CHANGE_DIVISOR_LOST,
    DC_CHANGE_POSITIONS
} dc_change_kind;

typedef struct dc_change {
    dc_change_kind kind;
    uint32_t frame; /* its number */
    uint32_t call;  /* in the frame of `actual`, or else of `expected` */
    dc_geometry_call *expected;
    const dc_geometry_call *actual; /* either may be NULL */
    const char *input;              /* whose divisor changed */
    /* Of positions: */
    uint32_t instance_count, instances[DC_LISTED_INSTANCES]; /* the first so many are listed */
    bool moved;    /* the first one's centre did; otherwise only its shape or vertex order */
    double pixels; /* how far; negative if it is behind the camera */
} dc_change;

typedef struct dc_match {
    bool (*take_change)(void *context, const dc_change *change, dc_error *error);
    void *context;
    uint64_t compared_calls, skipped_calls; /* by their positions */
    uint64_t lost_calls;                    /* skipped, though the golden has their positions */
    uint64_t frames_past_golden;
} dc_match;

/* Both are sorted. Frames past either's frame limit are not compared. */
bool dc_geometry_match(dc_geometry *expected, const dc_geometry *actual, dc_match *match,
                       dc_error *error);

/* Fails if a call that the golden checks has no positions now. */
bool dc_match_lost_nothing(const dc_match *match, dc_error *error);

#endif
