#include "capture/session.h"

#include "base/memory.h"
#include "base/nearest.h"
#include "capture/analysis/rules.h"
#include "capture/golden/changes.h"
#include "capture/golden/file.h"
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

/* The first frame with a finding is saved, or else the last that has anything to save. */
static bool consider_saving(dc_session *session, const dc_frame *frame, dc_error *error) {
    dc_saved_frame saved;
    if (session->saved_has_finding) {
        return true;
    }
    if (!dc_saved_frame_create(&saved, frame, error)) {
        return false;
    }
    if (saved.scene) {
        dc_saved_frame_free(&session->saved);
        session->saved = saved;
        session->saved_has_finding = dc_analysis_has_finding(&session->analysis);
    }
    return true;
}

static bool take_frame(void *context, dc_frame *frame, dc_error *error) {
    dc_session *session = context;
    return dc_analyse(&session->analysis, frame, error) &&
           (!session->options->save || consider_saving(session, frame, error)) &&
           (!session->options->golden || dc_geometry_add(&session->geometry, frame, error));
}

void dc_session_start(dc_session *session, const dc_session_options *options) {
    *session = (dc_session){
        .options = options,
        .sink = {.take_frame = take_frame,
                 .context = session,
                 .wants_summaries = options->golden != NULL,
                 .wants_positions = options->save != NULL},
        .log = {.sink = &session->sink, .allowed = options->allowed},
        .analysis = {.log = &session->log},
    };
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

static bool write_saved_frame(dc_session *session, dc_error *error) {
    const dc_saved_frame *saved = &session->saved;
    const char *folder = session->options->save;
    if (!saved->scene) {
        return dc_fail(error, "no frame could be saved: no draw has both a position attribute and "
                              "positions from its shader");
    }
    const struct {
        uint32_t count;
        const char *remark;
    } remarks[] = {
        {saved->refitted, "given instance matrices worked out from the shader's results"},
        {saved->approximated, "only approximated, as the shader does more than apply matrices"},
        {saved->left_out, "left out: another framebuffer or kind of primitive, or no positions"},
    };
    bool ok = dc_saved_frame_write(saved, folder, error) &&
              dc_log_note(&session->log, error, "Saved frame %u as %s/frame.json.", saved->number,
                          folder);
    for (size_t i = 0; ok && i < DC_COUNT(remarks); i++) {
        ok = !remarks[i].count ||
             dc_log_note(&session->log, error, "  %u call%s %s.", remarks[i].count,
                         remarks[i].count == 1 ? " is" : "s are", remarks[i].remark);
    }
    return ok;
}

bool dc_session_run(dc_session *session, const dc_session_options *options, dc_error *error) {
    dc_session_start(session, options);
    dc_launch launch = options->launch;
    if (options->golden && !options->update) {
        if (!dc_geometry_read(options->golden, &session->golden, error)) {
            return false;
        }
        launch.frames = launch.frames ? launch.frames : session->golden.frame_limit;
    }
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
    if (options->save && !write_saved_frame(session, &failure) && !trouble->message[0]) {
        *trouble = failure;
    }
    if (options->golden && !trouble->message[0] &&
        !dc_session_use_golden(session, &launch, &failure)) {
        *trouble = failure;
    }
    return true;
}

void dc_session_free(dc_session *session) {
    dc_saved_frame_free(&session->saved);
    dc_geometry_free(&session->geometry);
    dc_geometry_free(&session->golden);
    dc_analysis_free(&session->analysis);
    dc_log_free(&session->log);
    dc_sink_free(&session->sink);
}
