/* The whole job of `drawcheck run`: watch, lint, compare with or write a golden, save a frame. */
#ifndef DC_CAPTURE_SESSION_H
#define DC_CAPTURE_SESSION_H

#include "capture/analysis/analysis.h"
#include "capture/golden/geometry.h"
#include "capture/launch.h"
#include "capture/save/save.h"

typedef struct dc_session_options {
    dc_launch launch;
    const char *golden, *save; /* folders, or NULL */
    bool update, strict;
    dc_words allowed;
} dc_session_options;

typedef struct dc_session {
    const dc_session_options *options;
    dc_sink sink;
    dc_log log;
    dc_analysis analysis;
    dc_geometry geometry, golden;
    dc_saved_frame saved;
    bool saved_has_finding;
    uint64_t redrawn_calls; /* by the reference */
    dc_error trouble;       /* why the job could not be done, or empty; there may be findings too */
} dc_session;

/* Fails only if there is nothing to report. The session must be freed either way. */
bool dc_session_run(dc_session *session, const dc_session_options *options, dc_error *error);
void dc_session_free(dc_session *session);

/* The first step of dc_session_run, for a caller that feeds the sink itself. */
void dc_session_start(dc_session *session, const dc_session_options *options);

/* Fails, naming the nearest, unless a run can report this id. */
bool dc_session_check_id(const char *id, dc_error *error);

/* Writes the golden, or compares with it. It runs the program again where that tells more. */
bool dc_session_use_golden(dc_session *session, const dc_launch *launch, dc_error *error);

#endif
