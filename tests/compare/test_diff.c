#include "base/png.h"
#include "base/random.h"
#include "compare/diff_picture.h"
#include "tests/support/testing.h"

enum {
    WIDTH = 75,
    HEIGHT = 40
};

static uint8_t pixels[2][WIDTH * HEIGHT * 4];
static dc_image expected = {WIDTH, HEIGHT, pixels[0]};
static dc_image actual = {WIDTH, HEIGHT, pixels[1]};

static void fill_both(uint64_t seed) {
    dc_random random = {seed};
    for (size_t i = 0; i < sizeof pixels[0]; i++) {
        pixels[0][i] = pixels[1][i] = seed ? (uint8_t)dc_random_below(&random, 200) : 0;
    }
}

/* The mask is gone, and the rest of the result holds. */
static dc_diff compare(dc_diff_options options) {
    dc_error error;
    dc_diff diff;
    assert_ok(dc_diff_images(&expected, &actual, &options, &diff, &error));
    free(diff.mask);
    diff.mask = NULL;
    return diff;
}

#define DIFFERENT(...) compare((dc_diff_options){__VA_ARGS__}).different_pixels

TEST(one_level_in_any_channel_of_any_pixel_is_found) {
    dc_random random = {7};
    for (int round = 0; round < 300; round++) {
        fill_both(1);
        const uint32_t x = dc_random_below(&random, WIDTH);
        const uint32_t y = dc_random_below(&random, HEIGHT);
        dc_image_at(&actual, x, y)[round % 4]++;
        const dc_diff diff = compare((dc_diff_options){0});
        assert_int_equal(diff.different_pixels, 1);
        assert_memory_equal(&diff.bounds, &((dc_region){x, y, 1, 1}), sizeof diff.bounds);
        assert_int_equal(diff.cause,
                         round % 4 == 3 ? DC_PICTURE_ALPHA_ONLY : DC_PICTURE_UNEXPLAINED);
        assert_int_equal(DIFFERENT(.ignore_alpha = true), round % 4 != 3);
    }
}

TEST(tolerances_and_regions_end_where_they_say) {
    fill_both(1);
    dc_image_at(&actual, 10, 20)[1] += 5;
    assert_int_equal(DIFFERENT(.color_tolerance = 4), 1);
    assert_int_equal(DIFFERENT(.color_tolerance = 5), 0);
    assert_int_equal(DIFFERENT(.ignored = &(dc_region){0, 0, 10, 99}, .ignored_count = 1), 1);
    assert_int_equal(DIFFERENT(.ignored = &(dc_region){10, 20, 1, 1}, .ignored_count = 1), 0);
    assert_int_equal(DIFFERENT(.ignored = &(dc_region){11, 0, UINT32_MAX, 99}, .ignored_count = 1),
                     1);
}

TEST(a_dot_may_move_but_neither_come_nor_go) {
    fill_both(0);
    dc_image_at(&expected, 0, 0)[0] = 255;
    assert_int_equal(DIFFERENT(.position_tolerance = 2), 1);
    dc_image_at(&actual, 2, 1)[0] = 255;
    assert_int_equal(DIFFERENT(.position_tolerance = 1), 2);
    assert_int_equal(DIFFERENT(.position_tolerance = 2), 0);
    dc_image_at(&expected, 0, 0)[0] = 0;
    assert_int_equal(DIFFERENT(.position_tolerance = 2), 1);
}

static void swap_red_and_blue(void) {
    for (size_t i = 0; i < sizeof pixels[1]; i += 4) {
        const uint8_t red = pixels[1][i];
        pixels[1][i] = pixels[1][i + 2];
        pixels[1][i + 2] = red;
    }
}

TEST(a_change_to_the_whole_image_is_named) {
    const dc_diff_options exact = {0};
    fill_both(1);
    dc_image_flip(&actual);
    assert_int_equal(compare(exact).cause, DC_PICTURE_FLIPPED);
    swap_red_and_blue();
    assert_int_equal(compare(exact).cause, DC_PICTURE_FLIPPED_AND_SWAPPED);
    dc_image_flip(&actual);
    assert_int_equal(compare(exact).cause, DC_PICTURE_RED_BLUE_SWAPPED);
    memset(pixels[1], 9, sizeof pixels[1]);
    assert_int_equal(compare(exact).cause, DC_PICTURE_BLANK);
    actual.height--;
    assert_int_equal(compare(exact).cause, DC_PICTURE_SIZE);
    actual.height++;
}

TEST(the_picture_frames_each_group_of_wrong_pixels) {
    static uint8_t mask[HEIGHT][WIDTH];
    mask[10][10] = mask[12][13] = mask[39][74] = 1;
    dc_region spots[DC_MOST_SPOTS];
    assert_int_equal(dc_find_spots(mask[0], WIDTH, HEIGHT, spots), 2);
    assert_memory_equal(spots, ((dc_region[]){{4, 4, 16, 15}, {68, 33, 7, 7}}), 2 * sizeof *spots);
    fill_both(0);
    dc_error error;
    dc_image picture;
    assert_ok(dc_diff_picture_write(scratch_path("diff.png"), &expected, mask[0], NULL, &error));
    assert_ok(dc_png_read(scratch_path("diff.png"), &picture, &error));
    assert_memory_equal(dc_image_at(&picture, 10, 10), "\xe0\x00\x20\xff", 4);
    assert_memory_equal(dc_image_at(&picture, 4, 10), "\xff\x8c\x00\xff", 4);
    assert_memory_equal(dc_image_at(&picture, 40, 10), "\xb2\xb2\xb2\xff", 4);
    dc_image_free(&picture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_level_in_any_channel_of_any_pixel_is_found),
        cmocka_unit_test(tolerances_and_regions_end_where_they_say),
        cmocka_unit_test(a_dot_may_move_but_neither_come_nor_go),
        cmocka_unit_test(a_change_to_the_whole_image_is_named),
        cmocka_unit_test(the_picture_frames_each_group_of_wrong_pixels),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
