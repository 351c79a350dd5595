#include "base/matrix.h"
#include "base/random.h"
#include "tests/support/testing.h"

#include <math.h>

static void assert_maps(dc_mat4 matrix, const float from[3], const float to[3]) {
    float result[4];
    dc_mat4_apply(&matrix, (float[4]){from[0], from[1], from[2], 1}, result);
    for (int i = 0; i < 3; i++) {
        assert_float_equal(result[i] / result[3], to[i], 1e-5);
    }
}

TEST(sine_and_cosine_agree_with_the_c_library) {
    dc_random random = {1};
    for (int i = 0; i < 10000; i++) {
        const double degrees = dc_random_between(&random, -1000, 1000);
        double sine;
        double cosine;
        dc_sin_cos_degrees(degrees, &sine, &cosine);
        assert_true(fabs(sine - sin(degrees * M_PI / 180)) < 1e-14);
        assert_true(fabs(cosine - cos(degrees * M_PI / 180)) < 1e-14);
    }
}

TEST(projections_take_the_view_volume_to_the_unit_cube) {
    assert_maps(dc_mat4_perspective(90, 2, 1, 9), (float[]){2, 1, -1}, (float[]){1, 1, -1});
    assert_maps(dc_mat4_perspective(90, 2, 1, 9), (float[]){-18, -9, -9}, (float[]){-1, -1, 1});
    assert_maps(dc_mat4_perspective(90, 1, 1, INFINITY), (float[]){0, 0, -2}, (float[]){0, 0, 0});
    assert_maps(dc_mat4_ortho(1, 3, 2, 6, 1, 5), (float[]){3, 2, -5}, (float[]){1, -1, 1});
}

TEST(look_at_puts_the_target_down_the_negative_z_axis) {
    dc_mat4 view;
    assert_true(
        dc_mat4_look_at((double[]){5, 1, 0}, (double[]){0, 1, 0}, (double[]){0, 2, 0}, &view));
    assert_maps(view, (float[]){0, 2, -3}, (float[]){3, 1, -5});
    assert_false(
        dc_mat4_look_at((double[]){0, 5, 0}, (double[]){0, 0, 0}, (double[]){0, 1, 0}, &view));
}

TEST(compose_scales_then_rotates_then_moves) {
    const dc_mat4 matrix =
        dc_mat4_compose((float[]){10, 0, 0}, (float[]){0, 0, 3, 3}, (float[]){2, 1, -1});
    assert_maps(matrix, (float[]){1, 1, 1}, (float[]){9, 2, -1});
    assert_float_equal(dc_mat4_determinant3(&matrix), -2, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_agree_with_the_c_library),
        cmocka_unit_test(projections_take_the_view_volume_to_the_unit_cube),
        cmocka_unit_test(look_at_puts_the_target_down_the_negative_z_axis),
        cmocka_unit_test(compose_scales_then_rotates_then_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
