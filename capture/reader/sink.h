/* Where the readers of all a program's processes put what they read. */
#ifndef DC_CAPTURE_READER_SINK_H
#define DC_CAPTURE_READER_SINK_H

#include "capture/reader/frame.h"

/* A place in the program that calls GL. */
typedef struct dc_caller {
    dc_record_caller record;
    char *module;
    bool looked_up;
    /* Fit to show, once it has been looked up; NULL where unknown. */
    char *call, *function, *module_name, *file;
    uint32_t line;
} dc_caller;

#define DC_MAX_GAPS 32

/* Starts as zeros, with the first four fields set. */
typedef struct dc_sink {
    /* The frame is valid only during the call, which may take its screenshot. */
    bool (*take_frame)(void *context, dc_frame *frame, dc_error *error);
    void *context;
    bool wants_summaries, wants_positions;

    uint64_t frames, calls, unseen_calls;
    bool limit_reached;
    dc_shader_cache shaders;
    dc_caller *callers;
    size_t caller_count, caller_capacity;
    char *unseen[DC_MAX_GAPS], *unshaded[DC_MAX_GAPS]; /* reasons, each once; then NULL */
} dc_sink;

/* Returns the list's own copy of the reason. */
const char *dc_sink_note(char *reasons[DC_MAX_GAPS], const char *reason, dc_error *error);

void dc_caller_look_up(dc_caller *caller);

void dc_sink_free(dc_sink *sink);

#endif
