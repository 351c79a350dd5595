#include "base/memory.h"
#include "base/random.h"
#include "capture/golden/file.h"
#include "capture/golden/match.h"
#include "capture/reader/reader.h"
#include "tests/capture/running.h"

#include <math.h>

static bool take_geometry(void *geometry, dc_frame *frame, dc_error *error) {
    return dc_geometry_add(geometry, frame, error);
}

static dc_geometry read_in_pieces(dc_bytes records, size_t size, size_t piece) {
    dc_error error;
    dc_geometry geometry = {0};
    dc_sink sink = {.take_frame = take_geometry, .context = &geometry, .wants_summaries = true};
    dc_record_reader *reader = dc_record_reader_create(&sink, 0, &error);
    for (size_t at = 0; at < size; at += piece) {
        assert_ok(
            dc_record_reader_feed(reader, records.data + at, DC_MIN(piece, size - at), &error));
    }
    assert_ok(dc_record_reader_finish(reader, &error));
    dc_record_reader_destroy(reader);
    dc_sink_free(&sink);
    return geometry;
}

static dc_bytes record(const char *way) {
    dc_error error;
    dc_bytes records;
    assert_status(shell("scripts/with-driver.sh llvmpipe " PROGRAMS
                        "/record $(dirname $DRAWCHECK)/*capture.so "
                        "$T/records " WAYS " %s",
                        way),
                  0);
    assert_ok(dc_file_read(scratch_path("records"), &records, &error));
    return records;
}

typedef struct changes {
    size_t count;
    dc_change first;
} changes;

static bool count_change(void *context, const dc_change *change, dc_error *error) {
    changes *seen = context;
    (void)error;
    seen->first = seen->count++ ? seen->first : *change;
    return true;
}

static changes compare(dc_geometry *expected, const dc_geometry *actual) {
    dc_error error;
    changes seen = {0};
    assert_ok(dc_geometry_match(
        expected, actual, &(dc_match){.take_change = count_change, .context = &seen}, &error));
    return seen;
}

TEST(records_may_be_split_or_cut_off_anywhere) {
    const dc_bytes records = record("refilled-between-draws");
    dc_geometry whole = read_in_pieces(records, records.size, records.size);
    assert_int_equal(dc_geometry_count_calls(&whole, DC_CALL_SHADED), 4);
    for (size_t piece = 1; piece < 100; piece += 7) {
        dc_geometry split = read_in_pieces(records, records.size, piece);
        assert_int_equal(compare(&whole, &split).count, 0);
        dc_geometry_free(&split);
    }
    for (size_t size = 0; size < records.size; size += 13) {
        dc_geometry cut = read_in_pieces(records, size, records.size);
        assert_in_range(dc_geometry_count_calls(&cut, DC_CALL_SHADED), 0, 4);
        dc_geometry_free(&cut);
    }
    dc_geometry_free(&whole);
    free(records.data);
}

TEST(a_golden_reads_back_and_is_refused_when_cut_short) {
    dc_error error;
    const dc_bytes records = record("persistently-mapped");
    dc_geometry live = read_in_pieces(records, records.size, records.size), stored = {0};
    dc_bytes file;
    assert_ok(dc_geometry_encode(&live, &file, &error));
    for (size_t size = 0; size < file.size; size++) {
        assert_false(dc_geometry_decode(file.data, size, &stored, &error));
        dc_geometry_free(&stored);
    }
    assert_ok(dc_geometry_decode(file.data, file.size, &stored, &error));
    assert_int_equal(stored.frame_count, 3);
    assert_int_equal(compare(&stored, &live).count, 0);

    dc_geometry_body *body = &live.bodies[0];
    body->calls[0] = body->calls[--body->call_count];
    const changes seen = compare(&stored, &live);
    assert_int_equal(seen.first.kind, DC_CHANGE_CALL_MISSING);
    assert_int_equal(seen.first.expected->part, 0);
    dc_geometry_free(&stored);
    dc_geometry_free(&live);
    free(file.data);
    free(records.data);
}

static bool summaries_agree(float (*left)[4], float (*right)[4], uint32_t count) {
    dc_shader plain = {0};
    dc_shader_start(&plain);
    const dc_shaded_call call = {&(dc_record_draw){.count = count},
                                 NULL,
                                 count,
                                 &(dc_record_positions){.instance_count = 1, .vertex_count = count},
                                 plain.precision,
                                 0};
    dc_summary a, b;
    dc_summarize(&call, (const uint8_t *)left, &a);
    dc_summarize(&call, (const uint8_t *)right, &b);
    bool agree = true;
    for (uint32_t i = 0; i < DC_SUMMARY_VALUES; i++) {
        agree &= fabsf(a.values[i] - b.values[i]) <= b.tolerance;
    }
    return agree;
}

TEST(a_summary_admits_the_error_that_gl_allows_and_not_one_vertex_two_pixels_away) {
    dc_random random = {1};
    for (int trial = 0; trial < 300; trial++) {
        float exact[DC_SUMMARY_ENTRIES][4], other[DC_SUMMARY_ENTRIES][4];
        const uint32_t count = 3 + dc_random_below(&random, DC_SUMMARY_ENTRIES - 2);
        for (uint32_t i = 0; i < count * 4; i++) {
            exact[i / 4][i % 4] = i % 4 == 3 ? 10 : (float)dc_random_between(&random, -10, 10);
            other[i / 4][i % 4] =
                exact[i / 4][i % 4] * (float)(1 + dc_random_between(&random, -1e-5, 1e-5));
        }
        assert_true(summaries_agree(exact, other, count));
        other[dc_random_below(&random, count)][trial % 2] += 10 * 2 * 2 / 1024.0F;
        assert_false(summaries_agree(exact, other, count));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_may_be_split_or_cut_off_anywhere),
        cmocka_unit_test(a_golden_reads_back_and_is_refused_when_cut_short),
        cmocka_unit_test(
            a_summary_admits_the_error_that_gl_allows_and_not_one_vertex_two_pixels_away),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
