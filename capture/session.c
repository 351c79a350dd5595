#include "capture/session.h"

#include "base/memory.h"
#include "base/nearest.h"
#include "capture/analysis/rules.h"
#include "capture/golden/changes.h"
#include "capture/golden/file.h"
#include "capture/save/save.h"
#include "scene/mistakes/mistake.h"

#define DEFAULT_TIMEOUT_SECONDS 60U

bool dc_session_check_id(const char *id, dc_error *error) {
    static const char *(*const lists[])(size_t) = {dc_lint_id_at, dc_rule_id_at, dc_change_id_at,
                                                   dc_mistake_id_at};
    dc_nearest nearest = {.word = id};
    for (size_t list = 0; list < DC_COUNT(lists); list++) {
        for (size_t i = 0; lists[list](i); i++) {
            if (dc_nearest_offer(&nearest, lists[list](i))) {
                return true;
            }
        }
    }
    return dc_fail(error, "no finding is called \"%s\"; the nearest is \"%s\"", id, nearest.name);
}

static bool take_frame(void *context, dc_frame *frame, dc_error *error) {
    dc_session *session = context;
    return dc_analyse(&session->analysis, frame, error) &&
           (!session->options->golden || dc_geometry_add(&session->geometry, frame, error));
}

void dc_session_start(dc_session *session, const dc_session_options *options) {
    *session = (dc_session){
        .options = options,
        .sink = {.take_frame = take_frame,
                 .context = session,
                 .wants_summaries = options->golden != NULL},
        .log = {.sink = &session->sink, .allowed = options->allowed},
        .analysis = {.log = &session->log},
    };
    if (options->save) {
        session->sink.take_recording = dc_session_take_recording;
        session->sink.first_whole = options->start.value;
        session->sink.end_whole = options->start.given ? options->start.value + 1 : UINT32_MAX;
    }
}

static bool note_gaps(dc_session *session, dc_error *error) {
    const dc_sink *sink = &session->sink;
    bool ok = true;
    for (size_t i = 0; ok && sink->unseen[i]; i++) {
        ok =
            dc_log_note(&session->log, error, "Some drawing was not checked: %s.", sink->unseen[i]);
    }
    for (size_t i = 0; ok && sink->unshaded[i]; i++) {
        ok = dc_log_note(&session->log, error, "A draw's positions could not be checked: %s.",
                         sink->unshaded[i]);
    }
    return ok;
}

/* Sets the first frame that is compared, and returns the one after the last; 0 for no end. What the
 * options leave open, the golden settles. */
static uint32_t choose_frames(dc_session *session) {
    const dc_session_options *options = session->options;
    dc_geometry *golden = &session->golden;
    uint32_t first = golden->frame_count ? UINT32_MAX : 0;
    for (size_t i = 0; i < golden->frame_count; i++) {
        first = DC_MIN(first, golden->frames[i].number);
    }
    first = options->start.given ? options->start.value : first;
    golden->first_frame = session->geometry.first_frame = first;
    if (!options->launch.frames && (golden->frame_limit > first || !options->start.given)) {
        return golden->frame_limit;
    }
    return (uint32_t)DC_MIN((uint64_t)first + DC_MAX(options->launch.frames, 1), UINT32_MAX);
}

bool dc_session_run(dc_session *session, const dc_session_options *options, dc_error *error) {
    dc_session_start(session, options);
    dc_launch launch = options->launch;
    if (options->save && !dc_saved_frame_check_folder(options->save, error)) {
        return false;
    }
    if (options->golden && !options->update &&
        !dc_geometry_read(options->golden, &session->golden, error)) {
        return false;
    }
    launch.frames = choose_frames(session);
    launch.timeout = launch.timeout || !launch.frames ? launch.timeout : DEFAULT_TIMEOUT_SECONDS;
    dc_error *trouble = &session->trouble;
    if (!dc_launch_run(&launch, &session->sink, trouble, error) ||
        !dc_analysis_conclude(&session->analysis, error) || !note_gaps(session, error)) {
        return false;
    }
    if (!trouble->message[0] && session->analysis.unchecked_calls == session->sink.calls) {
        dc_error_set(trouble, "none of the draws could be checked");
    }
    dc_error failure;
    /* A frame that crashed the program is worth saving too. */
    if (options->save && !dc_session_save_frame(session, &failure) && !trouble->message[0]) {
        *trouble = failure;
    }
    if (options->golden && !trouble->message[0] &&
        !dc_session_use_golden(session, &launch, &failure)) {
        *trouble = failure;
    }
    return true;
}

void dc_session_free(dc_session *session) {
    dc_recording_free(session->recording);
    dc_geometry_free(&session->geometry);
    dc_geometry_free(&session->golden);
    dc_analysis_free(&session->analysis);
    dc_log_free(&session->log);
    dc_sink_free(&session->sink);
}
