#include "capture/results.h"
#include "cli/display.h"
#include "cli/installed.h"
#include "cli/options.h"
#include "cli/regions.h"
#include "cli/results.h"

#include <stdlib.h>

#define LIBRARY "libdrawcheck-capture.so"

typedef struct settings {
    dc_session_options session;
    const char *out;
    bool json, real_clock;
} settings;

static bool print_text(const dc_session *session, const char *out, dc_error *error) {
    char *text = dc_session_text(session, error);
    if (!text) {
        return false;
    }
    fputs(text, stdout);
    free(text);
    dc_print_report_place(out);
    return true;
}

static bool check_settings(const settings *chosen, dc_error *error) {
    for (size_t i = 0; i < chosen->session.allowed.count; i++) {
        if (!dc_session_check_id(chosen->session.allowed.items[i], error)) {
            return dc_fail_in(error, "--allow");
        }
    }
    if ((chosen->session.ignored.count || chosen->session.ignored_draws.count) &&
        !chosen->session.golden) {
        return dc_fail(error, "--ignore and --ignore-draw need --golden DIR");
    }
    return !chosen->session.update || chosen->session.golden ||
           dc_fail(error, "--update needs --golden DIR, to say where the golden goes");
}

static int conclude(const settings *chosen, const dc_session *session, dc_error *error) {
    if (!(chosen->json ? dc_print_json(dc_session_json(session), error)
                       : print_text(session, chosen->out, error)) ||
        !dc_session_save_results(session, chosen->out, error)) {
        return DC_EXIT_TROUBLE;
    }
    *error = session->trouble;
    return error->message[0]            ? DC_EXIT_TROUBLE
           : dc_session_passes(session) ? DC_EXIT_RIGHT
                                        : DC_EXIT_DIFFERENCE;
}

static int run(const void *raw_settings, const dc_words *operands, dc_error *error) {
    dc_hold_display();
    const settings *chosen = raw_settings;
    char *library =
        check_settings(chosen, error)
            ? dc_find_installed("the capture library", "../lib/drawcheck/" LIBRARY, LIBRARY, error)
            : NULL;
    if (!library) {
        return DC_EXIT_TROUBLE;
    }
    dc_session_options options = chosen->session;
    options.launch.command = operands->items;
    options.launch.library = library;
    options.launch.fixed_clock = options.golden && !chosen->real_clock;
    options.launch.output = chosen->json ? DC_STDOUT_TO_STDERR : DC_STDOUT_KEPT;
    dc_session session;
    const int status = dc_session_run(&session, &options, error) ? conclude(chosen, &session, error)
                                                                 : DC_EXIT_TROUBLE;
    dc_session_free(&session);
    free(library);
    return status;
}

static bool parse_start(const char *text, void *field, dc_error *error) {
    dc_optional *start = field;
    start->given = true;
    return dc_parse_between(0, INT32_MAX, text, &start->value, error);
}

static const dc_option options[] = {
    {"start", "N", parse_start, DC_FIELD(session.start),
     "the first frame that is saved or compared; --frames counts from it, and is then 1"},
    {"frames", "N", dc_parse_positive, DC_FIELD(session.launch.frames),
     "end the program after N frames (default: the golden's, or when it exits)"},
    {"golden", "DIR", dc_parse_text, DC_FIELD(session.golden),
     "compare each frame's picture with this golden, and say what changed"},
    {"update", NULL, dc_parse_flag, DC_FIELD(session.update),
     "write the golden; the program is run twice"},
    {"ignore", "X,Y,W,H", dc_parse_region, DC_FIELD(session.ignored),
     "leave this region, from the top left, out of the golden; may be repeated"},
    {"ignore-draw", "N|NAME", dc_parse_texts, DC_FIELD(session.ignored_draws),
     "leave out this draw, or those whose shaders read this name; may be repeated"},
    {"save", "DIR", dc_parse_text, DC_FIELD(session.save),
     "write a frame as DIR/frame.json (default: the first with a finding, or the last)"},
    {"real-clock", NULL, dc_parse_flag, DC_FIELD(real_clock),
     "with --golden, leave the program its real clock and seeds"},
    {"allow", "ID", dc_parse_texts, DC_FIELD(session.allowed),
     "do not report this kind of finding; may be repeated"},
    {"strict", NULL, dc_parse_flag, DC_FIELD(session.strict), "fail on hints too"},
    {"timeout", "SECONDS", dc_parse_positive, DC_FIELD(session.launch.timeout),
     "the longest wait for a frame (default: 60 with --frames, else none)"},
    {"out", "DIR", dc_parse_text, DC_FIELD(out),
     "where findings.json and the report go (default: " DC_DEFAULT_OUT ")"},
    {"json", NULL, dc_parse_flag, DC_FIELD(json),
     "print the findings as JSON, and the program's output on standard error"},
    {0},
};

const dc_command dc_run_command = {
    .name = "run",
    .operands = "-- PROGRAM [ARGUMENT...]",
    .summary = "check the draws of an unmodified OpenGL or OpenGL ES program",
    .details =
        "Watches a GLX, EGL or OSMesa program, and names faults in its instancing and its parts.\n"
        "With a golden, it also fails on any change to the picture, and names its cause.",
    .examples = "xvfb-run drawcheck run --frames 3 -- ./game\n"
                "drawcheck run --frames 3 --golden tests/level1 --update -- ./game level1\n"
                "drawcheck run --golden tests/level1 -- ./game level1\n"
                "drawcheck run --frames 1 --save saved -- glretrace game.trace",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .operands_end_options = true,
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
