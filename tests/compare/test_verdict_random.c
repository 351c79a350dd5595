/* Properties of the verdict on random scenes. The reference stands in for a driver. */
#include "base/memory.h"
#include "compare/verdict.h"
#include "scene/validate.h"
#include "tests/support/random_scene.h"
#include "tests/support/testing.h"

TEST(the_reference_is_admissible_without_the_shortcut) {
    dc_error error;
    dc_renderer *renderer = dc_renderer_create(NULL, &error);
    dc_judge *judge = dc_judge_create(renderer, &error);
    dc_image image = {0};
    for (uint64_t seed = 0; seed < 30; seed++) {
        dc_scene *scene = random_scene(seed, RANDOM_ALL, &error);
        assert_ok(scene && dc_scene_validate(scene, &error) &&
                  dc_scene_check_ranges(scene, &error));
        assert_ok(dc_render(renderer, scene, &image, NULL, &error));
        const dc_verdict_options options = {.precision = {.subpixel_bits = 8, .depth_bits = 24},
                                            .no_shortcut = true};
        dc_verdict verdict;
        dc_survey survey;
        assert_ok(dc_judge_image(judge, scene, &image, &options, &verdict, &error));
        assert_ok(dc_judge_survey(judge, scene, &options, &survey, &error));
        assert_true(verdict.pass);
        dc_scene_free(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_is_admissible_without_the_shortcut)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
