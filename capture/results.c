#include "capture/results.h"

#include "base/memory.h"
#include "base/png.h"
#include "base/text.h"
#include "capture/golden/file.h"
#include "compare/diff.h"
#include "results/report/pictures.h"
#include "results/report/report.h"

#include <stdlib.h>
#include <unistd.h>

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static long long number_of(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

json_t *dc_session_json(const dc_session *session) {
    json_t *findings = session->log.findings ? json_incref(session->log.findings) : json_array();
    const bool troubled = session->trouble.message[0];
    json_t *whole =
        json_pack("{so sb sI sI sO}", "findings", findings, "pass",
                  !troubled && !session->log.findings, "frames", (json_int_t)session->sink.frames,
                  "draws", (json_int_t)session->sink.calls, "notes", session->notes);
    if (troubled &&
        json_object_set_new(whole, "error", dc_json_printable(session->trouble.message)) != 0) {
        json_decref(whole);
        return NULL;
    }
    return whole;
}

static void print_caller(dc_text *text, const json_t *finding) {
    const json_t *caller = json_object_get(finding, "caller");
    if (!caller) {
        return;
    }
    dc_text_print(text, "\n  at: call %lld, %s", number_of(finding, "call"),
                  text_of(caller, "call"));
    if (text_of(caller, "function")) {
        dc_text_print(text, " in %s", text_of(caller, "function"));
    }
    if (text_of(caller, "file")) {
        dc_text_print(text, " (%s:%lld)", text_of(caller, "file"), number_of(caller, "line"));
    } else if (text_of(caller, "module")) {
        dc_text_print(text, " (%s)", text_of(caller, "module"));
    }
}

char *dc_session_describe(const json_t *finding, dc_error *error) {
    dc_text text = {0};
    dc_text_print(&text, "%s: %s", text_of(finding, "id"), text_of(finding, "message"));
    print_caller(&text, finding);
    const long long repeats = number_of(finding, "repeats");
    if (repeats) {
        dc_text_print(&text, "\n  and: %s more time%s", dc_count((uint64_t)repeats).text,
                      dc_plural((size_t)repeats));
    }
    if (number_of(finding, "last_frame") > number_of(finding, "frame")) {
        dc_text_print(&text, ", up to frame %lld", number_of(finding, "last_frame"));
    }
    dc_text_print(&text, "\n  fix: %s", text_of(finding, "fix"));
    return dc_text_take(&text, error);
}

/* This run's screenshot of the frame, beside the golden's if there is one. NULL if there is none.
 */
static json_t *pictures_of(const dc_session *session, long long number) {
    const dc_geometry *geometry = &session->geometry;
    size_t index = 0;
    while (index < geometry->frame_count && geometry->frames[index].number != number) {
        index++;
    }
    if (index == geometry->frame_count || !geometry->frames[index].screenshot.pixels) {
        return NULL;
    }
    dc_error ignored;
    dc_pictures pictures = {.actual = &geometry->frames[index].screenshot};
    dc_image expected = {0};
    dc_diff diff = {0};
    char *path = dc_geometry_screenshot_path(session->options->golden, index, &ignored);
    if (path && !session->options->update && dc_png_read(path, &expected, &ignored) &&
        dc_diff_images(&expected, pictures.actual, NULL, &diff, &ignored)) {
        pictures.expected = &expected;
        pictures.wrong = diff.mask;
    }
    json_t *packed = dc_pictures_pack(&pictures, &ignored);
    dc_diff_free(&diff);
    dc_image_free(&expected);
    free(path);
    return packed;
}

static bool add_finding(const dc_session *session, size_t index, dc_report *report,
                        dc_error *error) {
    json_t *finding = json_array_get(session->log.findings, index);
    const long long frame = number_of(finding, "frame");
    const bool first_of_frame =
        !index || number_of(json_array_get(session->log.findings, index - 1), "frame") != frame;
    char *name = dc_format(error, "finding-%03zu.%s", index + 1, text_of(finding, "id"));
    char *message = dc_session_describe(finding, error);
    const dc_result result = {
        .name = name,
        .status = DC_STATUS_FAIL,
        .message = message,
        .pictures =
            first_of_frame && dc_report_wants_pictures(report) ? pictures_of(session, frame) : NULL,
    };
    const bool ok = name && message && dc_report_add(report, &result, error);
    json_decref(result.pictures);
    free(name);
    free(message);
    return ok;
}

static bool fill_report(const dc_session *session, dc_report *report, dc_error *error) {
    const bool troubled = session->trouble.message[0];
    const dc_result whole = {
        .name = "run",
        .status = troubled ? DC_STATUS_FAIL : DC_STATUS_PASS,
        .message = troubled ? session->trouble.message : NULL,
        .trouble = troubled,
    };
    report->notes = json_incref(session->notes);
    report->facts = json_pack(
        "{so sI sI}", "program", dc_json_printable(session->options->launch.command[0]), "frames",
        (json_int_t)session->sink.frames, "draws", (json_int_t)session->sink.calls);
    bool ok = (!troubled && session->log.findings) || dc_report_add(report, &whole, error);
    for (size_t i = 0; ok && i < json_array_size(session->log.findings); i++) {
        ok = add_finding(session, i, report, error);
    }
    return ok;
}

static bool may_replace(const char *path, dc_error *error) {
    static const char mark[] = "{\n \"findings\": [";
    dc_bytes old = {0};
    const bool ok = access(path, F_OK) != 0 ||
                    (dc_file_read(path, &old, error) &&
                     (!strncmp((const char *)old.data, mark, DC_MIN(old.size, strlen(mark))) ||
                      dc_fail(error,
                              "%s is in the way, and drawcheck did not write it: move it, "
                              "or choose another --out",
                              path)));
    free(old.data);
    return ok;
}

static bool write_findings(const dc_session *session, const char *path, dc_error *error) {
    json_t *whole = dc_session_json(session);
    char *json = whole ? json_dumps(whole, JSON_INDENT(1)) : NULL;
    dc_text text = {.failed = !json};
    dc_text_print(&text, "%s\n", json ? json : "");
    free(json);
    json_decref(whole);
    return dc_text_save(&text, path, error);
}

bool dc_session_save_results(const dc_session *session, const char *folder, dc_error *error) {
    dc_report report = {.command = "run"};
    char *path = dc_format(error, "%s/findings.json", folder ? folder : DC_DEFAULT_OUT);
    const bool ok = path && may_replace(path, error) && fill_report(session, &report, error) &&
                    dc_report_save(&report, folder, error) && write_findings(session, path, error);
    dc_report_free(&report);
    free(path);
    return ok;
}
