/* No image passes that lacks what the reference plainly shows, however loose the bounds are. */
#include "base/memory.h"
#include "compare/verify.h"
#include "tests/support/drawing.h"
#include "tests/support/loading.h"
#include "tests/support/sample_scenes.h"
#include "tests/support/testing.h"

#define PASS "pass"
#define FAIL "fail"
#define LACKS "lacks what the reference plainly shows"
#define NOTHING "nothing was verified"

static const dc_verdict_options USUAL = {0};
static const dc_verdict_options COVERAGE = {.coverage_only = true};
static const dc_verdict_options SAMPLED = {.precision.samples = 4};

/* PASS, FAIL or a part of the error. Frees the image, and returns the share that is decided. */
static double expect(const dc_scene *scene, dc_image image, dc_verdict_options options,
                     const char *outcome) {
    dc_error error;
    dc_verifier verifier = {0};
    dc_verified verified;
    assert_ok(dc_verifier_open(&verifier, &(dc_renderer_options){.threads = 1}, &error));
    dc_verifier_set(&verifier, scene, options);
    if (dc_verify(&verifier, &image, false, &verified, &error)) {
        assert_string_equal(verified.verdict.pass ? PASS : FAIL, outcome);
    } else {
        require(strlen(outcome) > strlen(PASS), "%s", error.message);
        assert_contains(error.message, outcome);
    }
    dc_verifier_close(&verifier);
    dc_image_free(&image);
    return verifier.survey.decided;
}

static dc_image whole(const dc_scene *scene) {
    return reference_image(scene, NULL, NULL);
}

/* With only so many instances of the last draw. */
static dc_image cut(dc_scene *scene, uint32_t kept, dc_image (*draw)(const dc_scene *)) {
    uint32_t *count = &scene->draws[scene->draw_count - 1].parts[0].instance_count;
    const uint32_t all = *count;
    *count = kept;
    const dc_image image = draw(scene);
    *count = all;
    return image;
}

/* Nine boxes on a floor, as large on screen at any scale, with the near plane left where it is. */
static dc_scene *boxes_on_a_floor(double scale, double floor) {
    return load_scene(write_quoted(
        "floor.json",
        "{'size': [96, 72], 'camera': {'eye': [0, %g, %g], 'near': 0.1, 'far': %g},"
        " 'draws': [{'mesh': {'shape': 'cube'}, 'color': [0.1, 0.3, 0.8],"
        "            'instances': {'positions': [0, %g, 0], 'scales': [%g, %g, %g]}},"
        "           {'mesh': {'shape': 'cube'}, 'color': [1, 0.9, 0],"
        "            'instances': {'grid': {'count': [3, 1, 3], 'spacing': [%g, 0, %g]},"
        "                          'scales': [%g, %g, %g]}}]}",
        8 * scale, 4 * scale, 100 * scale, -scale / 2, floor * scale, scale, floor * scale,
        1.5 * scale, 1.5 * scale, scale / 2, scale / 2, scale / 2));
}

TEST(an_image_that_needs_16_depth_bits_must_say_so) {
    dc_scene *scene = boxes_on_a_floor(50, 6);
    assert_true(expect(scene, whole(scene), USUAL, PASS) > 0.8);
    expect(scene, multisampled_image(scene), SAMPLED, PASS);
    expect(scene, cut(scene, 0, whole), USUAL, "--depth-bits 16");
    expect(scene, cut(scene, 8, whole), USUAL, "--depth-bits 16");
    expect(scene, cut(scene, 0, whole), (dc_verdict_options){.precision.depth_bits = 24}, FAIL);
    expect(scene, cut(scene, 0, whole), (dc_verdict_options){.precision.depth_bits = 16}, PASS);
    dc_scene_free(scene);
}

TEST(loose_bounds_hide_no_instance) {
    dc_scene *scene = boxes_on_a_floor(500, 6);
    expect(scene, whole(scene), USUAL, PASS);
    expect(scene, cut(scene, 8, whole), USUAL, LACKS);
    dc_scene_free(scene);
    scene = boxes_on_a_floor(1, 6);
    const dc_verdict_options coarse = {.precision.vertex_float_bits = 12};
    expect(scene, whole(scene), coarse, PASS);
    expect(scene, cut(scene, 8, whole), coarse, LACKS);
    dc_scene_free(scene);
}

TEST(coverage_does_not_pass_what_it_cannot_see) {
    dc_scene *scene = boxes_on_a_floor(1, 6);
    expect(scene, cut(scene, 0, whole), COVERAGE, LACKS);
    expect(scene, cut(scene, 8, whole), COVERAGE, LACKS);
    dc_image shaded = whole(scene);
    size_t bare = 0;
    for (uint8_t *pixel = shaded.pixels; pixel < shaded.pixels + 4 * dc_image_area(&shaded);
         pixel += 4) {
        bare += pixel[1] == 0;
        pixel[0] = pixel[2];
    }
    const double share = (double)bare / (double)dc_image_area(&shaded);
    assert_float_equal(expect(scene, shaded, COVERAGE, PASS), share, 0.03);
    dc_scene_free(scene);
    scene = boxes_on_a_floor(1, 60);
    assert_true(expect(scene, cut(scene, 0, whole), COVERAGE, NOTHING) == 0);
    dc_scene_free(scene);
}

TEST(multisampling_hides_no_small_things) {
    static const struct {
        const char *mesh;
        double scale;
        uint32_t most_kept; /* of 100, in an image that must not pass */
    } cases[] = {{"{'shape': 'cube'}", 0.12, 50},
                 {"{'shape': 'cube'}", 0.05, 0},
                 {"{'positions': [0,0,0], 'mode': 'points'}", 1, 99},
                 {"{'positions': [0,0,0, 0.2,1,0], 'mode': 'lines'}", 0.8, 99}};
    const char *const backdrops[] = {"",
                                     "{'mesh': {'shape': 'quad'}, 'color': [0, 0.4, 0], "
                                     "'instances': {'positions': [0,0,-1], 'scales': [9,9,9]}},"};
    for (size_t i = 0; i < 2 * DC_COUNT(cases); i++) {
        const double scale = cases[i / 2].scale;
        dc_scene *scene = load_scene(write_quoted(
            "small.json",
            "{'size': [96, 96], 'camera': {'eye': [0, 0, 5], 'height': 12, 'near': 1, 'far': 9},"
            " 'draws': [%s {'mesh': %s, 'instances': {'scales': [%g, %g, %g],"
            "    'grid': {'count': [10, 10, 1], 'spacing': [1.037, 1.043, 0]}}}]}",
            backdrops[i % 2], cases[i / 2].mesh, scale, scale, scale));
        expect(scene, multisampled_image(scene), SAMPLED, PASS);
        expect(scene, cut(scene, 0, whole), SAMPLED, i % 2 ? LACKS : NOTHING);
        if (cases[i / 2].most_kept) {
            expect(scene, cut(scene, cases[i / 2].most_kept, multisampled_image), SAMPLED, LACKS);
        }
        dc_scene_free(scene);
    }
}

/* Each layer may round either way, so the bounds admit that all of them round down. */
TEST(many_faint_layers_do_not_round_away) {
    dc_scene *scene = load_scene(write_quoted(
        "layers.json",
        "{'size': [16, 16], 'camera': {'eye': [0, 0, 5], 'height': 2, 'near': 1, 'far': 9},"
        " 'draws': [{'mesh': {'shape': 'quad'}, 'instances': {'positions': [0.9, 0.9, 0]}},"
        "  {'mesh': {'shape': 'quad'}, 'alpha': 'blend', 'color': [1, 1, 1, 0.004],"
        "   'instances': {'grid': {'count': [1, 1, 60], 'spacing': [0, 0, 0.01]}}}]}"));
    expect(scene, whole(scene), USUAL, PASS);
    expect(scene, cut(scene, 0, whole), USUAL, LACKS);
    dc_scene_free(scene);
}

TEST(either_of_two_surfaces_in_one_plane_passes) {
    dc_scene *scene = load_scene(write_quoted(
        "plane.json",
        "{'size': [32, 32], 'camera': {'eye': [1, 2, 5]},"
        " 'draws': [{'mesh': {'shape': 'quad'}, 'instances': {'scales': [3, 3, 3]}},"
        "  {'mesh': {'shape': 'quad'}, 'color': [1, 0, 0], 'depth_test': 'lequal'}]}"));
    expect(scene, cut(scene, 0, whole), USUAL, PASS);
    dc_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_that_needs_16_depth_bits_must_say_so),
        cmocka_unit_test(loose_bounds_hide_no_instance),
        cmocka_unit_test(coverage_does_not_pass_what_it_cannot_see),
        cmocka_unit_test(multisampling_hides_no_small_things),
        cmocka_unit_test(many_faint_layers_do_not_round_away),
        cmocka_unit_test(either_of_two_surfaces_in_one_plane_passes),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
