/* Compares a run with a golden of release 0.1.0, which has the driver's positions and no picture.
 */
#include "capture/session.h"

#include "capture/analysis/rules.h"
#include "capture/golden/changes.h"
#include "capture/golden/rerun.h"

#include <inttypes.h>

typedef struct instability {
    uint64_t changes;
    dc_site first;
} instability;

static bool count_unstable(void *context, const dc_change *change, dc_error *error) {
    instability *found = context;
    (void)error;
    if (!found->changes++) {
        found->first = dc_change_site(change);
        found->first.instance = DC_ALL;
        found->first.caller = change->expected ? change->expected->caller : DC_NO_CALLER;
    }
    return true;
}

/* The program is not blamed for differing from the golden if it differs from itself. */
static bool find_instability(dc_session *session, const dc_launch *launch, dc_error *error) {
    instability found = {0};
    dc_rerun again;
    bool ok =
        dc_rerun_program(&again, &session->run, DC_GOLDEN_POSITIONS_ONLY, launch, true, error);
    again.run.geometry.frame_limit = launch->frames;
    dc_geometry_sort(&again.run.geometry);
    ok = ok &&
         dc_geometry_match(&session->run.geometry, &again.run.geometry,
                           &(dc_match){.take_change = count_unstable, .context = &found}, error);
    dc_rerun_free(&again);
    dc_finding finding = {.id = DC_ID_NONDETERMINISTIC, .repeats = (uint32_t)found.changes - 1};
    dc_finding_say(&finding, "differs between two runs of the program itself");
    dc_finding_fix(&finding,
                   "make it repeat, or write the golden with --allow " DC_ID_NONDETERMINISTIC
                   " to leave such draws out");
    return ok && (!found.changes ||
                  dc_log_add(&session->log, &finding, &found.first, false, NULL, error));
}

static bool note_coverage(dc_session *session, const dc_match *match, dc_error *error) {
    dc_log *log = &session->log;
    const uint64_t others = match->skipped_calls;
    dc_finding hint = {.id = DC_ID_NOT_CHECKED, .hint = true};
    dc_finding_say(&hint, "has %s call%s whose positions the golden does not check",
                   dc_count(others).text, dc_plural(others));
    dc_finding_fix(&hint, "write it again with --update");
    return dc_log_note(
               log, error, "Compared with the golden %s: the positions of %" PRIu64 " call%s.",
               session->options->golden, match->compared_calls, dc_plural(match->compared_calls)) &&
           dc_log_note(log, error,
                       "  It is an older golden: --update would check its pictures too.") &&
           (!others ||
            (dc_log_add(log, &hint, &DC_WHOLE_RUN, false, NULL, error) &&
             dc_log_note(log, error,
                         "  %" PRIu64 " more could not be checked: no positions, or other "
                         "positions in each run.",
                         others))) &&
           (!match->frames_past_golden ||
            dc_log_note(log, error, "  The golden ends after %u frames.",
                        session->positions.frame_limit));
}

bool dc_session_compare_positions(dc_session *session, const dc_launch *launch, dc_error *error) {
    const size_t findings = session->log.count;
    dc_match match = {.take_change = dc_log_change, .context = &session->log};
    session->positions.first_frame = session->run.first_frame;
    session->run.geometry.frame_limit = launch->frames;
    dc_geometry_sort(&session->run.geometry);
    if (!dc_geometry_match(&session->positions, &session->run.geometry, &match, error) ||
        !note_coverage(session, &match, error)) {
        return false;
    }
    if (session->log.count > findings) {
        return find_instability(session, launch, error);
    }
    return dc_match_lost_nothing(&match, error) &&
           (match.compared_calls ||
            dc_fail(error, "no draw's positions could be compared with the golden"));
}
