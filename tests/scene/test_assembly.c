#include "base/memory.h"
#include "scene/assembly.h"
#include "tests/support/testing.h"

/* Indices are letters, and a slash restarts. */
static void assert_primitives(dc_mode mode, const char *indices, const char *expected) {
    dc_error error;
    char padded[DC_BYTES_PADDING] = {0};
    dc_bytes buffer = {memcpy(padded, indices, strlen(indices) + 1), strlen(indices)};
    const dc_scene scene = {.buffers = &buffer, .buffer_count = 1};
    const dc_draw draw = {.mode = mode, .index_size = 1, .restart = true, .restart_index = '/'};
    dc_assembly assembly;
    assert_ok(dc_assembly_create(&assembly, &scene, &draw,
                                 &(dc_part){.count = (uint32_t)buffer.size}, &error));
    char listed[64] = {0};
    char *next = listed;
    for (uint32_t primitive = 0; primitive < assembly.primitive_count; primitive++) {
        uint32_t entries[3];
        dc_assembly_entries(&assembly, primitive, entries);
        next = stpcpy(next, primitive ? " " : "");
        for (uint32_t corner = 0; corner < assembly.corners; corner++) {
            *next++ = (char)dc_assembly_index(&assembly, entries[corner]);
        }
    }
    dc_assembly_free(&assembly);
    assert_string_equal(listed, expected);
}

TEST(each_mode_makes_its_primitives) {
    assert_primitives(DC_POINTS, "abc", "a b c");
    assert_primitives(DC_LINES, "abcde", "ab cd");
    assert_primitives(DC_LINE_STRIP, "abc", "ab bc");
    assert_primitives(DC_LINE_LOOP, "abc", "ab bc ca");
    assert_primitives(DC_TRIANGLES, "abcdefgh", "abc def");
    assert_primitives(DC_TRIANGLE_STRIP, "abcde", "abc cbd cde");
    assert_primitives(DC_TRIANGLE_FAN, "abcde", "abc acd ade");
    assert_primitives(DC_TRIANGLE_FAN, "ab", "");
}

TEST(a_restart_begins_again_and_drops_what_is_unfinished) {
    assert_primitives(DC_POINTS, "/a//b/", "a b");
    assert_primitives(DC_LINE_LOOP, "abc/d/ef", "ab bc ca ef fe");
    assert_primitives(DC_TRIANGLES, "ab/cdef/ghi", "cde ghi");
    assert_primitives(DC_TRIANGLE_STRIP, "abc/defg", "abc def feg");
    assert_primitives(DC_TRIANGLE_FAN, "abcd/efg/", "abc acd efg");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mode_makes_its_primitives),
        cmocka_unit_test(a_restart_begins_again_and_drops_what_is_unfinished),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
