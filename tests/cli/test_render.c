/* `render`, `bench`, and the command line that all commands share. */
#include "base/memory.h"
#include "base/png.h"
#include "tests/support/testing.h"

#include <jansson.h>

/* Red on the top half of a blue picture; the last index is the argument. */
static void write_scene(int last_index) {
    assert_int_equal(
        shell("echo '{\"version\": 1, \"size\": [3, 2], \"background\": [0, 0, 1, 1],"
              " \"camera\": {\"vp\": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]},"
              " \"meshes\": {\"m\": {\"positions\": [-9,0,0, 9,0,0, 0,9,0], \"indices\": [0,1,%d],"
              " \"colors\": [1,0,0,1, 1,0,0,1, 1,0,0,1]}}, \"draws\": [{\"mesh\": \"m\"}]}' "
              ">$T/half.json",
              last_index)
            .status,
        0);
}

TEST(the_reference_and_gl_write_the_top_row_first) {
    write_scene(2);
    const char *const drivers[] = {"", "--driver egl", "--technique uniform", "--threads 3"};
    for (size_t i = 0; i < DC_COUNT(drivers); i++) {
        assert_int_equal(
            shell("$DRAWCHECK render $T/half.json -o $T/half.png --size 5x4 %s", drivers[i]).status,
            0);
        dc_error error;
        dc_image image;
        assert_ok(dc_png_read(scratch_path("half.png"), &image, &error));
        assert_int_equal(image.width * 10 + image.height, 54);
        assert_memory_equal(dc_image_at(&image, 4, 1), "\xff\x00\x00\xff", 4);
        assert_memory_equal(dc_image_at(&image, 4, 2), "\x00\x00\xff\xff", 4);
        dc_image_free(&image);
    }
}

TEST(a_fetch_out_of_range_is_refused_and_the_old_image_stays) {
    write_scene(2);
    shell("cd $T && $DRAWCHECK render half.json -o old.png && cp old.png saved.png");
    write_scene(3);
    const shell_result result = shell("$DRAWCHECK render $T/half.json -o $T/old.png");
    assert_int_equal(result.status, 2);
    assert_contains(result.err, "half.json: \"m\": a fetch");
    assert_int_equal(shell("cmp $T/old.png $T/saved.png").status, 0);
}

TEST(a_bad_command_line_is_status_2_with_the_cause) {
    write_scene(2);
    const char *const cases[][2] = {
        {"", "Usage"},
        {"paint", "\"paint\" is not a command"},
        {"render", "too few arguments"},
        {"render half.json", "-o OUT.png"},
        {"render half.json -o", "needs a value"},
        {"render half.json -o half.json", "names a scene"},
        {"render half.json -o x.png --sharp", "--sharp is not an option"},
        {"render half.json -o x.png --size 64", "not a size"},
        {"render half.json -o x.png --size 99999x9", "limit"},
        {"render half.json -o x.png --threads -1", "whole number"},
        {"render half.json -o x.png --isa mmx", "does not run"},
        {"render missing.json -o x.png", "missing.json"},
        {"render half.json -o nowhere/x.png", "cannot write nowhere/x.png"},
        {"render half.json -o /dev/full", "No space"},
        {"--version >/dev/full", "standard output"},
    };
    for (size_t i = 0; i < DC_COUNT(cases); i++) {
        const shell_result result = shell("cd $T && $DRAWCHECK %s", cases[i][0]);
        assert_contains(result.err, cases[i][1]);
        assert_int_equal(result.status, 2);
    }
}

TEST(bench_prints_both_times_as_json) {
    write_scene(2);
    const shell_result result = shell("$DRAWCHECK bench $T/half.json --frames 2 --json");
    assert_int_equal(result.status, 0);
    json_t *rows = json_loads(result.out, 0, NULL);
    const char *name = "";
    double reference = 0;
    double gl = 0;
    assert_int_equal(
        json_unpack(rows, "[{s:s, s:f, s:f}!]", "scene", &name, "ref_ms", &reference, "gl_ms", &gl),
        0);
    assert_string_equal(name, "half");
    assert_true(reference > 0 && gl > 0);
    json_decref(rows);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_and_gl_write_the_top_row_first),
        cmocka_unit_test(a_fetch_out_of_range_is_refused_and_the_old_image_stays),
        cmocka_unit_test(a_bad_command_line_is_status_2_with_the_cause),
        cmocka_unit_test(bench_prints_both_times_as_json),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
