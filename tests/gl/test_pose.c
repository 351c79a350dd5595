/* Any affine matrix comes back from its position, rotation, scale and scale axes. */
#include "tests/support/testing.h"

#include "base/matrix.h"
#include "base/random.h"
#include "gl/repack/pose.h"

#include <math.h>

static void assert_round_trip(const dc_mat4 *matrix, float pose[4][4]) {
    memcpy(pose, matrix->m, sizeof matrix->m);
    assert_true(dc_pose_from_columns(pose));
    const dc_mat4 placed =
        dc_mat4_compose(pose[DC_POSE_POSITION], pose[DC_POSE_ROTATION], pose[DC_POSE_SCALE]);
    const dc_mat4 axes =
        dc_mat4_compose((const float[3]){0}, pose[DC_POSE_SCALE_AXES], (const float[3]){1, 1, 1});
    const dc_mat4 back = dc_mat4_transpose(&axes);
    const dc_mat4 rebuilt = dc_mat4_multiply(&placed, &back);
    for (int i = 0; i < 16; i++) {
        require(fabsf(rebuilt.m[i] - matrix->m[i]) < 4e-6F, "element %d is %g, not %g", i,
                (double)rebuilt.m[i], (double)matrix->m[i]);
    }
}

/* Small whole numbers make many mirrors, half turns and matrices of rank 0, 1 and 2. */
TEST(any_affine_matrix_comes_back) {
    dc_random random = {7};
    for (int round = 0; round < 20000; round++) {
        dc_mat4 matrix = dc_mat4_identity();
        for (int i = 0; i < 15; i++) {
            const double value = dc_random_between(&random, -1.2, 1.2);
            matrix.m[i] = i % 4 == 3 ? 0 : (float)(round % 2 ? value : rint(value * 0.7));
        }
        float pose[4][4];
        assert_round_trip(&matrix, pose);
    }
}

TEST(without_shear_the_scale_is_the_one_given) {
    const dc_mat4 matrix = dc_mat4_compose((const float[3]){1, 2, 3}, (const float[4]){1, 2, 3, 4},
                                           (const float[3]){0.5F, 2, 1});
    float pose[4][4];
    assert_round_trip(&matrix, pose);
    assert_float_equal(pose[DC_POSE_SCALE][0], 0.5F, 1e-6F);
    assert_float_equal(pose[DC_POSE_SCALE][1], 2, 1e-6F);
    assert_true(pose[DC_POSE_SCALE_AXES][3] == 1);
}

TEST(a_projection_or_a_nan_is_refused) {
    float projection[4][4] = {{1}, {0, 1}, {0, 0, 1, -1}, {0, 0, 0, 1}};
    float broken[4][4] = {{NAN}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}};
    assert_false(dc_pose_from_columns(projection));
    assert_false(dc_pose_from_columns(broken));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_affine_matrix_comes_back),
        cmocka_unit_test(without_shear_the_scale_is_the_one_given),
        cmocka_unit_test(a_projection_or_a_nan_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
