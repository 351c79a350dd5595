#include "base/png.h"
#include "tests/support/testing.h"

#include <stdio.h>

/* One quad, and whatever `extra` adds to its draw. */
static void write_scene(const char *name, int width, const char *indices, const char *extra) {
    char text[1024];
    snprintf(text, sizeof text,
             "{\"version\": 1, \"size\": [%d, 32], \"meshes\": {\"quad\": {"
             "\"positions\": [0,0,0, 1,0,0, 1,1,0, 0,1,0], \"uvs\": [0,0, 1,0, 1,1, 0,1],"
             "\"indices\": [%s]}}, \"draws\": [{\"mesh\": \"quad\"%s}]}",
             width, indices, extra);
    scratch_write(name, text);
}

#define QUAD "0,1,2, 2,3,0"
#define TRIANGLE "0,1,2"

static int setup(void **state) {
    const int status = scratch_create(state);
    shell("mkdir $T/s");
    return status;
}

static shell_result check(const char *arguments) {
    return shell("cd $T && $DRAWCHECK check %s", arguments);
}

static int by_reference(const char *arguments) {
    return shell("cd $T && $DRAWCHECK check --driver ref %s", arguments).status;
}

TEST(a_folder_needs_goldens_and_only_update_writes_them) {
    write_scene("s/a.json", 32, QUAD, "");
    const shell_result result = check("s --driver ref");
    assert_int_equal(result.status, 1);
    assert_contains(result.out, "drawcheck check --update s/a.json");
    assert_string_equal(shell("ls $T/s").out, "a.json\n");
    assert_string_equal(check("s --update").out, "created   s/a.png\n");
    assert_string_equal(check("s --update").out, "unchanged s/a.png\n");
    assert_int_equal(by_reference("s s/a.json"), 0);

    write_scene("s/a.json", 32, TRIANGLE, "");
    assert_int_equal(by_reference("s"), 1);
    write_scene("s/a.json", 48, QUAD, "");
    assert_contains(check("s --driver ref").out, "size mismatch");
    assert_string_equal(check("s --update").out, "replaced  s/a.png\n");
    assert_int_equal(by_reference("s --out s"), 0);
    assert_int_equal(by_reference("."), 0);
}

TEST(a_named_scene_without_a_golden_is_judged_against_the_reference) {
    write_scene("s/a.json", 32, QUAD, "");
    const shell_result result = check("s/a.json --technique attribute --technique uniform");
    assert_int_equal(result.status, 0);
    assert_contains(result.out, "judged against the reference");
    assert_string_equal(shell("cut -d, -f1,2 $T/drawcheck-out/results.csv").out,
                        "a.attribute,Pass\na.reference,Skip\na.uniform,Pass\n");
    assert_int_equal(by_reference("s/a.json"), 2);
}

TEST(a_blank_picture_is_refused_unless_it_is_meant) {
    scratch_write("s/a.json", "{\"version\": 1, \"size\": [8, 8], \"meshes\": {}, \"draws\": []}");
    assert_contains(check("s --update").err, "the picture is blank");
    assert_int_equal(check("s --update").status, 2);
    assert_string_equal(shell("ls $T/s").out, "a.json\n");
    assert_int_equal(shell("cd $T/s && $DRAWCHECK render a.json -o a.png").status, 0);
    assert_int_equal(by_reference("s"), 2);
    shell("sed -i 's/{/{\"blank\": true, /' $T/s/a.json");
    assert_int_equal(check("s --update").status, 0);
    assert_int_equal(by_reference("s"), 0);
}

static void write_texture(const char *name) {
    uint8_t pixels[32 * 32 * 4];
    memset(pixels, 200, sizeof pixels);
    dc_error error;
    assert_ok(dc_png_write(scratch_path(name), &(dc_image){32, 32, pixels}, &error));
    shell("cp \"$T/%s\" $T/texture.saved", name);
}

TEST(a_texture_named_like_a_scene_is_no_golden) {
    write_texture("s/a b.png");
    write_scene("s/a b.json", 32, QUAD, ", \"texture\": {\"file\": \"./a%20b.png\"}");
    assert_int_equal(check("'s/a b.json' --technique attribute").status, 0);
    assert_string_equal(check("s --update").out, "created   s/a b.json.png\n");
    assert_int_equal(by_reference("s"), 0);
    assert_int_equal(shell("cmp \"$T/s/a b.png\" $T/texture.saved").status, 0);
}

TEST(update_spares_other_scenes_textures_and_strangers) {
    write_texture("s/a.png");
    write_scene("s/a.json", 32, QUAD, "");
    write_scene("s/b.json", 32, QUAD, ", \"texture\": {\"file\": \"a.png\"}");
    write_scene("s/c.json", 32, QUAD, "");
    /* An image of the golden's size, less the text that says who wrote it. */
    shell("{ head -c -96 $T/s/a.png; tail -c 12 $T/s/a.png; } >$T/s/c.png");
    assert_string_equal(check("s --update").out,
                        "created   s/a.json.png\ncreated   s/b.png\ncreated   s/c.json.png\n");
    assert_int_equal(by_reference("s"), 0);
}

TEST(a_scene_that_cannot_be_checked_does_not_stop_the_rest) {
    write_scene("s/a.json", 32, "0,1,4", "");
    write_scene("s/b.json", 32, QUAD, "");
    assert_int_equal(check("s --update").status, 2);
    assert_string_equal(shell("ls $T/s").out, "a.json\nb.json\nb.png\n");
    const shell_result result = check("s --driver ref --json");
    assert_int_equal(result.status, 2);
    assert_contains(result.err, "s/a.json");
    assert_contains(result.out, "{\"name\": \"b.reference\", \"status\": \"Pass\"");
    scratch_write("s/b.png", "damaged");
    assert_int_equal(by_reference("s/b.json"), 2);
    assert_int_equal(check("s/b.json --driver nonesuch").status, 2);
}

TEST(a_full_disk_leaves_the_old_golden) {
    write_scene("s/a.json", 32, QUAD, "");
    check("s --update");
    write_scene("s/a.json", 32, TRIANGLE, "");
    assert_int_equal(shell("trap '' XFSZ; ulimit -f 0; $DRAWCHECK check $T/s --update").status, 2);
    assert_string_equal(shell("ls -A $T/s").out, "a.json\na.png\n");
    write_scene("s/a.json", 32, QUAD, "");
    assert_int_equal(by_reference("s"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_folder_needs_goldens_and_only_update_writes_them, setup,
                                        scratch_remove),
        cmocka_unit_test_setup_teardown(
            a_named_scene_without_a_golden_is_judged_against_the_reference, setup, scratch_remove),
        cmocka_unit_test_setup_teardown(a_blank_picture_is_refused_unless_it_is_meant, setup,
                                        scratch_remove),
        cmocka_unit_test_setup_teardown(a_texture_named_like_a_scene_is_no_golden, setup,
                                        scratch_remove),
        cmocka_unit_test_setup_teardown(update_spares_other_scenes_textures_and_strangers, setup,
                                        scratch_remove),
        cmocka_unit_test_setup_teardown(a_scene_that_cannot_be_checked_does_not_stop_the_rest,
                                        setup, scratch_remove),
        cmocka_unit_test_setup_teardown(a_full_disk_leaves_the_old_golden, setup, scratch_remove),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
