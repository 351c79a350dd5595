#include "base/png.h"
#include "tests/support/testing.h"

#include <png.h>

/* A ramp 40 wide, with `spoilt` pixels of its row 20 changed. */
static void write_ramp(const char *name, uint32_t height, uint32_t spoilt) {
    dc_error error;
    dc_image image;
    assert_ok(dc_image_create(&image, 40, height, &error));
    for (size_t i = 0; i < dc_image_area(&image); i++) {
        memcpy(image.pixels + i * 4, (uint8_t[]){(uint8_t)(i % 40), (uint8_t)(i / 40), 99, 255}, 4);
    }
    for (uint32_t x = 0; x < spoilt; x++) {
        dc_image_at(&image, x, 20)[2] += 10;
    }
    assert_ok(dc_png_write(scratch_path(name), &image, &error));
    dc_image_free(&image);
}

static int setup(void **state) {
    const int status = scratch_create(state);
    write_ramp("golden.png", 30, 0);
    write_ramp("spoilt.png", 30, 14);
    write_ramp("short.png", 29, 0);
    shell("cd $T && { cat golden.png; echo; } >longer.png");
    return status;
}

static shell_result compare(const char *arguments) {
    return shell("cd $T && $DRAWCHECK compare %s", arguments);
}

TEST(equal_pixels_pass_and_leave_nothing_behind) {
    const shell_result result = compare("golden.png longer.png --json");
    assert_int_equal(result.status, 0);
    assert_string_equal(result.out, "{\"pass\": true, \"different_pixels\": 0}\n");
    assert_int_equal(shell("test -e $T/drawcheck-out").status, 1);
}

TEST(a_difference_is_counted_drawn_and_reported) {
    const shell_result result =
        compare("golden.png spoilt.png --json --diff out/diff.png --out out");
    assert_int_equal(result.status, 1);
    assert_contains(result.out, "{\"pass\": false, \"different_pixels\": 14,");
    assert_contains(shell("cat $T/out/report.html").out, "data:image/png;base64,iVBORw0KGgo");
    dc_error error;
    dc_image diff;
    assert_ok(dc_png_read(scratch_path("out/diff.png"), &diff, &error));
    assert_int_equal(dc_image_at(&diff, 13, 20)[1], 0);
    assert_int_not_equal(dc_image_at(&diff, 14, 20)[1], 0);
    dc_image_free(&diff);
}

TEST(options_excuse_only_what_they_name) {
    assert_int_equal(compare("golden.png spoilt.png --color-tolerance 10").status, 0);
    assert_int_equal(compare("golden.png spoilt.png --color-tolerance 9 --ignore-alpha").status, 1);
    assert_int_equal(compare("golden.png spoilt.png --ignore 0,20,7,1 --ignore 7,0,7x30").status,
                     0);
    assert_int_equal(compare("golden.png spoilt.png --ignore 0,20,13,1").status, 1);
    assert_int_equal(compare("golden.png spoilt.png --position-tolerance 99").status, 2);
}

TEST(another_size_is_a_difference) {
    const shell_result result = compare("golden.png short.png --diff diff.png");
    assert_int_equal(result.status, 1);
    assert_contains(result.out, "size mismatch: the golden is 40x30 and the image is 40x29");
}

TEST(the_diff_image_never_replaces_an_input) {
    assert_int_equal(compare("golden.png spoilt.png --diff ./golden.png").status, 2);
    assert_int_equal(compare("golden.png longer.png").status, 0);
}

TEST(a_scene_admits_another_drivers_image_and_names_a_mistake) {
    const char *const render =
        "$DRAWCHECK render golden/three-parts.json --driver egl -o $T/gl.png";
    const char *const arguments =
        "--scene golden/three-parts.json --json --out $T/out --diff $T/diff.png";
    shell("%s", render);
    assert_int_equal(
        shell("$DRAWCHECK compare golden/three-parts.png $T/gl.png %s", arguments).status, 0);
    shell("%s --mistake base-vertex-missing", render);
    shell_result result =
        shell("$DRAWCHECK compare golden/three-parts.png $T/gl.png %s", arguments);
    assert_int_equal(result.status, 1);
    assert_contains(result.out, "\"id\": \"base-vertex-missing\"");
    result = shell("$DRAWCHECK compare $T/gl.png golden/three-parts.png %s", arguments);
    assert_int_equal(result.status, 1);
    assert_contains(result.out, "the golden does not show the scene");
    result = shell("$DRAWCHECK compare $T/gl.png $T/gl.png %s --ignore 0,1,480,319", arguments);
    assert_int_equal(result.status, 0);
    result = shell("$DRAWCHECK compare $T/gl.png $T/gl.png %s --ignore 0,0,480,320", arguments);
    assert_int_equal(result.status, 2);
    assert_int_equal(compare("golden.png longer.png --samples 4").status, 2);
}

TEST(folders_match_by_name_in_both_directions) {
    shell("cd $T && mkdir -p a/sub b/sub empty && cp golden.png a/1.PNG && cp golden.png b/1.PNG");
    assert_int_equal(compare("a b").status, 0);
    shell("cd $T && cp golden.png a/sub/2.png && cp spoilt.png b/sub/2.png &&"
          "cp golden.png a/lost.png && cp golden.png b/new.png");
    const shell_result result = compare("a/ b --json --diff diffs --out out");
    assert_int_equal(result.status, 1);
    assert_contains(result.out, "{\"pass\": false, \"different_pixels\": 14,");
    assert_string_equal(shell("cat $T/out/failures.csv").out,
                        "lost.png,Fail\nnew.png,Fail\nsub/2.png,Fail\n");
    assert_string_equal(shell("cd $T/diffs && find . -type f").out, "./sub/2.png\n");
    assert_int_equal(compare("empty empty").status, 2);
    assert_int_equal(compare("a golden.png").status, 2);
    assert_int_equal(compare("a b --diff a").status, 2);
}

TEST(two_copies_of_a_damaged_file_do_not_pass) {
    shell("cd $T && mkdir c d && head -c 90 golden.png | tee c/1.png >d/1.png");
    assert_int_equal(compare("c/1.png d/1.png").status, 2);
    const shell_result result = compare("c d");
    assert_int_equal(result.status, 2);
    assert_contains(result.err, "c/1.png: not a readable PNG: the file is cut short");
}

TEST(ignoring_every_pixel_is_no_pass) {
    assert_int_equal(compare("golden.png spoilt.png --ignore 0,0,40,25 --ignore 0,25,39,5").status,
                     0);
    assert_int_equal(compare("golden.png spoilt.png --ignore 0,0,40,25 --ignore 0,25,40,5").status,
                     2);
    shell("cd $T && mkdir e f && cp golden.png e && cp golden.png f");
    assert_contains(compare("e f --ignore 0,0,4294967295,4294967295").err, "--ignore covers all");
}

/* Opaque grey, 4x4, with one pixel of another value. */
static void write_16_bits(const char *name, uint16_t value, uint16_t odd_one) {
    uint16_t pixels[16];
    for (size_t i = 0; i < 16; i++) {
        pixels[i] = i == 5 ? odd_one : value;
    }
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = 4, .height = 4, .format = PNG_FORMAT_LINEAR_Y};
    assert_true(png_image_write_to_file(&image, scratch_path(name), 0, pixels, 0, NULL));
}

TEST(all_16_bits_count) {
    write_16_bits("wide.png", 0x3333, 0x3333);
    write_16_bits("step.png", 0x3333, 0x3334);
    write_16_bits("level.png", 0x3333, 0x3435);
    scratch_write("grey.json",
                  "{\"version\": 1, \"size\": [4, 4], \"blank\": true, \"background\": [0.2, 0.2, "
                  "0.2, 1], \"meshes\": {}, \"draws\": []}");
    shell("cd $T && $DRAWCHECK render grey.json -o narrow.png");
    assert_int_equal(compare("narrow.png wide.png").status, 0);
    assert_contains(compare("wide.png step.png").out, "1 of 16 pixels differs");
    assert_int_equal(compare("step.png narrow.png").status, 1);
    assert_int_equal(compare("wide.png step.png --color-tolerance 1").status, 0);
    assert_int_equal(compare("wide.png level.png --color-tolerance 1").status, 1);
    assert_int_equal(compare("wide.png step.png --ignore 1,1,1,1").status, 0);
    assert_int_equal(shell("cd $T && $DRAWCHECK verify grey.json wide.png").status, 0);
    assert_contains(shell("cd $T && $DRAWCHECK verify grey.json step.png").err, "16 bits");
    assert_int_equal(compare("wide.png step.png --scene grey.json").status, 2);
    assert_int_equal(
        shell("cd $T && cp step.png grey.png && $DRAWCHECK check grey.json --driver ref").status,
        2);
}

TEST(folders_leave_out_no_type_of_image) {
    shell("cd $T && mkdir g h && cp golden.png g && cp golden.png h && echo 1 | tee g/a.JPG "
          ">h/a.JPG && date >h/log.txt");
    assert_contains(compare("g h").out, "PASS: 2 of 2");
    shell("cd $T && echo 1 >g/b.exr");
    assert_int_equal(compare("g h").status, 1);
    shell("cd $T && echo 2 >h/b.exr");
    assert_int_equal(compare("g h").status, 2);
}

TEST(the_commands_that_it_prints_accept_every_change) {
    shell("cd $T && mkdir -p ./-old new/sub && cp golden.png ./-old/lost.png && cp golden.png "
          "new/sub/new.png &&"
          "cp golden.png \"./-old/it's \\$(touch hit).png\" && cp spoilt.png \"new/it's \\$(touch "
          "hit).png\"");
    assert_contains(compare("-- -old new").out, "Goldens: -old\nImages:  new\n");
    compare("-- -old new | sed -n 's/^ *if [a-z ]*: //p' | sh");
    assert_contains(compare("-- -old new").out, "PASS: 2 of 2");
    assert_int_equal(shell("test -e $T/hit").status, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_pixels_pass_and_leave_nothing_behind),
        cmocka_unit_test(a_difference_is_counted_drawn_and_reported),
        cmocka_unit_test(options_excuse_only_what_they_name),
        cmocka_unit_test(another_size_is_a_difference),
        cmocka_unit_test(the_diff_image_never_replaces_an_input),
        cmocka_unit_test(a_scene_admits_another_drivers_image_and_names_a_mistake),
        cmocka_unit_test(folders_match_by_name_in_both_directions),
        cmocka_unit_test(two_copies_of_a_damaged_file_do_not_pass),
        cmocka_unit_test(ignoring_every_pixel_is_no_pass),
        cmocka_unit_test(all_16_bits_count),
        cmocka_unit_test(folders_leave_out_no_type_of_image),
        cmocka_unit_test(the_commands_that_it_prints_accept_every_change),
    };
    return cmocka_run_group_tests(tests, setup, scratch_remove);
}
