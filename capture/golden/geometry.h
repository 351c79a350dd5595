/* Where every instance of every call of a run ended up, by the driver's transform feedback. */
#ifndef DC_CAPTURE_GOLDEN_GEOMETRY_H
#define DC_CAPTURE_GOLDEN_GEOMETRY_H

#include "capture/reader/frame.h"

typedef enum dc_call_standing {
    DC_CALL_SHADED,
    DC_CALL_UNSHADED, /* its positions are unknown */
    DC_CALL_UNSTABLE, /* it differs between runs */
    DC_CALL_STANDING_COUNT
} dc_call_standing;

typedef struct dc_geometry_call {
    /* Stored, in this order. */
    uint32_t draw, part; /* the part is DC_ALL in a draw of one call */
    uint32_t mode, count, instance_count, state, standing;
    /* A bit, chosen by its name, for each input that is fed so. Drivers differ in which unused
     * inputs they keep, so only a bit that moves from one set to the other is a change. */
    uint32_t per_vertex_inputs, per_instance_inputs;

    uint32_t caller, width, height; /* only in a live run */
    size_t first_summary;
} dc_geometry_call;

#define DC_STORED_CALL_FIELDS 9
#define DC_INPUT_BITS 32

/* Frames that are the same share one. */
typedef struct dc_geometry_body {
    dc_geometry_call *calls;
    dc_summary *summaries;
    size_t call_count, summary_count, call_capacity, summary_capacity;
} dc_geometry_body;

typedef struct dc_geometry_frame {
    uint64_t stream; /* its process and context; once sorted, counted from 0 */
    uint32_t number, body;
    bool open; /* more pieces of it are to come */
} dc_geometry_frame;

/* Starts as zeros. */
typedef struct dc_geometry {
    uint32_t frame_limit;
    uint32_t first_frame; /* earlier ones are not added or compared; not stored */
    dc_geometry_frame *frames;
    dc_geometry_body *bodies;
    size_t frame_count, body_count, frame_capacity, body_capacity;
    size_t summary_count;                            /* in all bodies */
    bool shows_anything;                             /* only in a live run */
    char input_names[DC_INPUT_BITS][DC_RECORD_NAME]; /* of each bit; only in a live run */
} dc_geometry;

bool dc_geometry_add(dc_geometry *geometry, const dc_frame *frame, dc_error *error);

/* By stream, then number: the order in which processes and threads happened to run is dropped. */
void dc_geometry_sort(dc_geometry *geometry);

/* Compares two dc_geometry_frame in that order, as for qsort. */
int dc_geometry_frame_order(const void *left, const void *right);

/* How many summaries a call has. */
static inline uint64_t dc_geometry_call_size(const dc_geometry_call *call) {
    return call->standing == DC_CALL_SHADED
               ? (uint64_t)dc_summary_count(call->count) * call->instance_count
               : 0;
}

/* Over all frames. */
uint64_t dc_geometry_count_calls(const dc_geometry *geometry, dc_call_standing standing);

void dc_geometry_free(dc_geometry *geometry);

#endif
