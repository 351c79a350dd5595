/* A golden means something only for a program that draws the same each time. So the program runs
 * twice before one is written, and again before it is blamed for differing from one. */
#include "capture/session.h"

#include "base/text.h"
#include "capture/analysis/rules.h"
#include "capture/golden/changes.h"
#include "capture/golden/file.h"

#include <inttypes.h>

typedef struct instability {
    uint64_t changes;
    bool structural; /* the runs do not even make the same calls */
    dc_site first;
} instability;

static bool take_geometry(void *geometry, dc_frame *frame, dc_error *error) {
    return dc_geometry_add(geometry, frame, error);
}

static bool mark_unstable(void *context, const dc_change *change, dc_error *error) {
    instability *found = context;
    dc_geometry_call *call = change->expected;
    (void)error;
    if (!found->changes++) {
        found->first = dc_change_site(change);
        found->first.instance = DC_ALL;
        found->first.caller = call ? call->caller : DC_NO_CALLER;
    }
    found->structural |= !call || !change->actual;
    if (call && change->actual) {
        call->standing = DC_CALL_UNSTABLE;
    }
    return true;
}

/* Marks the session's calls that a second run draws differently. */
static bool run_again(dc_session *session, const dc_launch *first, instability *found,
                      dc_error *error) {
    dc_geometry second = {.frame_limit = first->frames,
                          .first_frame = session->geometry.first_frame};
    dc_sink sink = {.take_frame = take_geometry, .context = &second, .wants_summaries = true};
    dc_launch launch = *first;
    launch.output = DC_STDOUT_DROPPED;
    dc_error outcome;
    bool ok = dc_launch_run(&launch, &sink, &outcome, error) &&
              (!outcome.message[0] || dc_fail(error, "in its second run, %s", outcome.message));
    dc_geometry_sort(&second);
    ok =
        ok && dc_geometry_match(&session->geometry, &second,
                                &(dc_match){.take_change = mark_unstable, .context = found}, error);
    dc_geometry_free(&second);
    dc_sink_free(&sink);
    return ok;
}

static bool log_instability(dc_session *session, const instability *found, dc_error *error) {
    dc_finding finding = {.id = DC_ID_NONDETERMINISTIC, .repeats = (uint32_t)found->changes - 1};
    dc_finding_say(&finding, "differs between two runs of the program itself");
    dc_finding_fix(&finding, "give the program a fixed time step and random seed%s",
                   found->structural ? ""
                                     : ", or write the golden with --allow " DC_ID_NONDETERMINISTIC
                                       " to leave such draws out");
    return dc_log_add(&session->log, &finding, &found->first, false, NULL, error);
}

static bool hint_at_unchecked(dc_session *session, uint64_t calls, dc_error *error) {
    dc_finding hint = {.id = DC_ID_NOT_CHECKED, .hint = true};
    dc_finding_say(&hint, "has %s call%s whose positions the golden does not check",
                   dc_count(calls).text, dc_plural(calls));
    dc_finding_fix(&hint, "check those some other way, and pass --allow " DC_ID_NOT_CHECKED);
    return dc_log_add(&session->log, &hint, &DC_WHOLE_RUN, false, NULL, error);
}

static bool note_coverage(dc_session *session, const char *verb, uint64_t covered, uint64_t others,
                          dc_error *error) {
    return dc_log_note(&session->log, error, "%s %s: the positions of %" PRIu64 " call%s.", verb,
                       session->options->golden, covered, dc_plural(covered)) &&
           (!others || hint_at_unchecked(session, others, error)) &&
           (!others || dc_log_note(&session->log, error,
                                   "  %" PRIu64 " more could not be checked: no "
                                   "positions, or other positions in each run.",
                                   others));
}

static bool update(dc_session *session, const dc_launch *launch, dc_error *error) {
    if (!session->geometry.shows_anything &&
        !dc_words_have(&session->log.allowed, DC_ID_NOTHING_DRAWN)) {
        return dc_fail(
            error, "no golden was written: the program draws nothing that can be seen. Check "
                   "its matrices, counts, viewport and culling; if a blank picture is meant, pass "
                   "--allow " DC_ID_NOTHING_DRAWN);
    }
    instability found = {0};
    if (!run_again(session, launch, &found, error) ||
        (found.changes && !log_instability(session, &found, error))) {
        return false;
    }
    if (found.changes &&
        (found.structural || !dc_words_have(&session->log.allowed, DC_ID_NONDETERMINISTIC))) {
        return dc_fail(error,
                       "no golden was written: the program differs between two runs of its own");
    }
    const uint64_t stored = dc_geometry_count_calls(&session->geometry, DC_CALL_SHADED);
    if (!stored) {
        return dc_fail(error, "no golden was written: no draw's positions could be checked");
    }
    return dc_geometry_write(session->options->golden, &session->geometry, error) &&
           note_coverage(session, "Wrote the golden", stored, session->sink.calls - stored, error);
}

static bool compare(dc_session *session, const dc_launch *launch, dc_error *error) {
    const size_t findings = session->log.count;
    dc_match match = {.take_change = dc_log_change, .context = &session->log};
    if (!dc_geometry_match(&session->golden, &session->geometry, &match, error) ||
        !note_coverage(session, "Compared with the golden", match.compared_calls,
                       match.skipped_calls, error) ||
        (match.frames_past_golden &&
         !dc_log_note(&session->log, error, "  The golden ends after %u frames.",
                      session->golden.frame_limit))) {
        return false;
    }
    if (session->log.count == findings && match.lost_calls) {
        return dc_fail(error,
                       "%" PRIu64 " call%s that the golden checks could not be checked this time",
                       match.lost_calls, dc_plural(match.lost_calls));
    }
    if (session->log.count == findings) {
        return match.compared_calls ||
               dc_fail(error, "no draw's positions could be compared with the golden");
    }
    instability found = {0};
    return run_again(session, launch, &found, error) &&
           (!found.changes || log_instability(session, &found, error));
}

bool dc_session_use_golden(dc_session *session, const dc_launch *launch, dc_error *error) {
    session->geometry.frame_limit = launch->frames;
    dc_geometry_sort(&session->geometry);
    return session->options->update ? update(session, launch, error)
                                    : compare(session, launch, error);
}
