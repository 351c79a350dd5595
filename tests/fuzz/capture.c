/* A process's records, through to its findings, its golden and its saved frame.
 * Input that starts as a golden does is read as one. */
#include "capture/golden/changes.h"
#include "capture/golden/file.h"
#include "capture/save/save.h"
#include "capture/session.h"
#include "tests/fuzz/shared/fuzz.h"

#include <stdlib.h>

/* Larger numbers are legal, and only make the run slow. */
#define MOST_BYTES (1U << 20)
#define MOST_ENTRIES 4096U
#define LONGEST_SIDE 64U

#define MOST_PROGRAMS 96U

/* Compiling takes a process, and has a fuzzer of its own. So the linker sends it here, where the
 * first programs, which are the seeds', are compiled once and any other is refused. */
dc_ir *compile_really(const dc_program_text *text, dc_error *error) __asm__("__real_dc_compile");
dc_ir *compile_once(const dc_program_text *text, dc_error *error) __asm__("__wrap_dc_compile");
void keep_program(dc_ir *ir) __asm__("__wrap_dc_ir_free");

dc_ir *compile_once(const dc_program_text *text, dc_error *error) {
    static dc_table known;
    static dc_ir *programs[MOST_PROGRAMS];
    uint64_t key = text->for_study + 2U * text->separable;
    for (uint32_t i = 0; i < text->shader_count; i++) {
        key = dc_hash(key, text->shaders[i].text, strlen(text->shaders[i].text));
    }
    uint32_t number = dc_table_find(&known, &key, sizeof key);
    if (number == DC_NO_KEY && known.count < MOST_PROGRAMS &&
        dc_table_add(&known, &key, sizeof key, &number, error)) {
        programs[number] = compile_really(text, error);
    }
    dc_error_set(error, "it is no seed's program");
    return number == DC_NO_KEY ? NULL : programs[number];
}

void keep_program(dc_ir *ir) {
    (void)ir;
}

static bool is_small(const uint8_t *data, size_t size) {
    union {
        dc_record_buffer buffer;
        dc_record_draw draw;
        struct {
            uint32_t kind;
            dc_event_level level;
        } event;
    } record;
    dc_record_header header;
    for (size_t at = 0; at + sizeof header <= size; at += sizeof header + header.size) {
        memcpy(&header, data + at, sizeof header);
        memset(&record, 0, sizeof record);
        const size_t left = size - at - sizeof header;
        memcpy(&record, data + at + sizeof header, left < sizeof record ? left : sizeof record);
        const uint32_t *sides = record.event.level.size;
        if ((header.kind == DC_RECORD_EVENT && record.event.kind == DC_EVENT_LEVEL &&
             DC_MAX(sides[0], DC_MAX(sides[1], sides[2])) > LONGEST_SIDE) ||
            (header.kind == DC_RECORD_BUFFER && record.buffer.offset > MOST_BYTES) ||
            (header.kind == DC_RECORD_DRAW && (record.draw.count | record.draw.instance_count |
                                               record.draw.base_instance) > MOST_ENTRIES)) {
            return false;
        }
    }
    return true;
}

static bool take_frame(void *context, dc_frame *frame, dc_error *error) {
    dc_session *session = context;
    /* No path from the input is handed to addr2line. */
    for (size_t i = 0; i < session->sink.caller_count; i++) {
        session->sink.callers[i].module[0] = '\0';
    }
    return dc_analyse(&session->analysis, frame, error) &&
           dc_geometry_add(&session->run.geometry, frame, error);
}

static void exercise_recording(const dc_recording *recording) {
    static dc_saver saver;
    saver.renderer = saver.renderer
                         ? saver.renderer
                         : dc_renderer_create(&(dc_renderer_options){.threads = 1}, &(dc_error){0});
    dc_saved_frame saved;
    if (dc_saved_frame_create(&saved, &saver, recording, &(dc_error){0})) {
        exercise_scene(saved.scene);
    }
    dc_saved_frame_free(&saved);
    dc_programs_free(&saver.programs);
}

static bool must_not_change(void *context, const dc_change *change, dc_error *error) {
    (void)context, (void)change, (void)error;
    abort();
}

static void exercise_records(dc_session *session, const uint8_t *data, size_t size) {
    dc_error error;
    dc_record_reader *reader = dc_record_reader_create(&session->sink, 0, &error);
    dc_bytes file = {0};
    if (dc_record_reader_feed(reader, data, size, &error) &&
        dc_record_reader_finish(reader, &error) &&
        dc_analysis_conclude(&session->analysis, &error)) {
        dc_geometry_sort(&session->run.geometry);
        if (!dc_geometry_encode(&session->run.geometry, &file, &error) ||
            !dc_geometry_decode(file.data, file.size, &session->positions, &error)) {
            abort();
        }
        dc_geometry_match(&session->positions, &session->run.geometry,
                          &(dc_match){.take_change = must_not_change, .context = NULL}, &error);
    }
    free(file.data);
    dc_record_reader_destroy(reader);
    if (session->recording) {
        exercise_recording(session->recording);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    dc_error error;
    dc_session session;
    dc_session_start(&session, &(dc_session_options){.golden = "", .save = ""});
    session.sink.take_frame = take_frame;
    session.sink.wants_summaries = true;
    if (dc_geometry_decode(data, size, &session.positions, &error)) {
        dc_geometry_match(&session.positions, &session.run.geometry,
                          &(dc_match){.take_change = dc_log_change, .context = &session.log},
                          &error);
    } else if (is_small(data, size)) {
        dc_geometry_free(&session.positions);
        exercise_records(&session, data, size);
    }
    dc_session_free(&session);
    return 0;
}
