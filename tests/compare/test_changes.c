/* The diff of two draw lists, on the built-in material. Programs are in tests/capture/. */
#include "compare/changes/changes.h"
#include "tests/support/drawing.h"
#include "tests/support/testing.h"

#define SIDE 100U
#define COUNT 10000U

typedef struct field {
    dc_mat4 matrices[COUNT];
    float tints[COUNT][4];
    uint32_t count;
} field;

/* Slanted squares of about four pixels. */
static field *sow(void) {
    field *made = calloc(1, sizeof *made);
    require(made, "out of memory");
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint32_t row = i / SIDE;
        made->matrices[i] = dc_mat4_compose(
            (float[]){(float)(i % SIDE) * 0.0193F - 0.96F, (float)row * 0.0193F - 0.96F, 0},
            (float[]){0, 0, (float)(i % 7) * 0.1F, 1}, (float[]){0.006F, 0.006F, 1});
        memcpy(made->tints[i], (float[]){0.3F + (float)(i % 50) * 0.01F, 0.5F, 0.25F, 1},
               sizeof made->tints[i]);
    }
    made->count = COUNT;
    return made;
}

static dc_scene *scene_of(const field *from) {
    static const float SQUARE[] = {-1, -1, 0, 1, 1, -1, 0, 1, -1, 1, 0, 1, 1, 1, 0, 1};
    dc_scene *scene = empty_scene(400, 400);
    dc_draw *draw = add_clip_space_draw(scene, DC_TRIANGLE_STRIP, SQUARE, 4);
    bind_floats(scene, draw, DC_SLOT_MATRIX, from->matrices[0].m, from->count, 16, 1);
    bind_floats(scene, draw, DC_SLOT_INSTANCE_COLOR, from->tints[0], from->count, 4, 1);
    draw->parts[0].instance_count = from->count;
    return scene;
}

/* Frees the scenes. */
static dc_scene_diff diff_of(dc_scene *before, dc_scene *after) {
    dc_error error;
    dc_scene_diff diff;
    dc_renderer *renderer = dc_renderer_create(&(dc_renderer_options){.threads = 1}, &error);
    assert_ok(renderer && dc_diff_scenes(&diff, renderer, before, after, NULL, 0, &error));
    dc_renderer_destroy(renderer);
    dc_scene_free(before);
    dc_scene_free(after);
    return diff;
}

static void assert_only(dc_scene_diff diff, const char *id, bool hint, uint32_t instance,
                        const char *words) {
    require(diff.differences.count == 1, "%zu differences", diff.differences.count);
    const dc_difference *only = &diff.differences.items[0];
    assert_string_equal(only->id, id);
    assert_contains(only->message, words);
    assert_int_equal(only->hint, hint);
    assert_int_equal(only->instance_count, 1);
    assert_int_equal(only->instances[0], instance);
    dc_scene_diff_free(&diff);
}

static void swap(field *in, uint32_t a, uint32_t b) {
    const dc_mat4 matrix = in->matrices[a];
    const float red = in->tints[a][0];
    in->matrices[a] = in->matrices[b];
    in->tints[a][0] = in->tints[b][0];
    in->matrices[b] = matrix;
    in->tints[b][0] = red;
}

TEST(two_levels_of_one_instance_in_10000_are_named_in_any_order) {
    field *grass = sow();
    dc_scene *before = scene_of(grass);
    for (uint32_t i = 0; i < COUNT; i++) {
        swap(grass, i, i * 7919 % COUNT);
    }
    grass->tints[4711][2] += 2.0F / 255;
    assert_only(diff_of(before, scene_of(grass)), "instance-changed", false, 4711,
                "at byte 75376 of its buffer");
    free(grass);
}

TEST(removing_the_first_is_one_missing_instance) {
    field *grass = sow();
    dc_scene *before = scene_of(grass);
    for (uint32_t i = 1; i < COUNT; i++) {
        swap(grass, i - 1, i);
    }
    grass->count--;
    assert_only(diff_of(before, scene_of(grass)), "instance-missing", false, 0, "is missing");
    free(grass);
}

TEST(a_change_out_of_view_is_a_hint) {
    field *grass = sow();
    grass->matrices[9].m[12] = 5;
    dc_scene *before = scene_of(grass);
    grass->matrices[9].m[12] = 6;
    assert_only(diff_of(before, scene_of(grass)), "instance-changed", true, 9, "cannot be seen");
    free(grass);
}

TEST(a_regrouped_product_passes_though_pixels_differ) {
    field *grass = sow();
    const dc_mat4 camera = dc_mat4_compose((float[]){0.01F, 0, 0}, (float[]){0, 0, 0.13F, 1},
                                           (float[]){0.9F, 0.9F, 1});
    const dc_mat4 away =
        dc_mat4_compose((float[]){7.3F, 0, 0}, (float[]){0, 0, 0, 1}, (float[]){1, 1, 1});
    dc_mat4 back = away;
    back.m[12] = -away.m[12];
    for (uint32_t i = 0; i < COUNT; i++) {
        grass->matrices[i] = dc_mat4_multiply(&away, &grass->matrices[i]);
    }
    dc_scene *before = scene_of(grass);
    before->draws[0].view_projection = dc_mat4_multiply(&camera, &back);
    for (uint32_t i = 0; i < COUNT; i++) {
        const dc_mat4 near = dc_mat4_multiply(&back, &grass->matrices[i]);
        grass->matrices[i] = dc_mat4_multiply(&camera, &near);
    }
    dc_scene_diff diff = diff_of(before, scene_of(grass));
    assert_int_equal(diff.differences.count, 0);
    assert_true(diff.differences.rounded_pixels > 0);
    dc_scene_diff_free(&diff);
    free(grass);
}

TEST(order_matters_where_surfaces_lie_in_one_plane) {
    field *grass = sow();
    grass->count = 2;
    grass->matrices[0].m[0] = grass->matrices[0].m[5] = grass->matrices[1].m[0] =
        grass->matrices[1].m[5] = 0.1F;
    dc_scene *before = scene_of(grass);
    swap(grass, 0, 1);
    dc_scene_diff diff = diff_of(before, scene_of(grass));
    require(diff.differences.finding_count == 1, "%zu findings", diff.differences.finding_count);
    assert_string_equal(diff.differences.items[0].id, "order-changed");
    dc_scene_diff_free(&diff);
    free(grass);
}

TEST(the_command_prints_the_contract_and_refuses_bad_input) {
    assert_int_equal(
        shell("$DRAWCHECK diff golden/three-parts.json golden/three-parts.json").status, 0);
    const shell_result result = shell("$DRAWCHECK diff golden/three-parts.json "
                                      "golden/blending.json --size 64x64 --json --out $T/out");
    assert_int_equal(result.status, 1);
    assert_contains(result.out, "\"causes\"");
    assert_int_equal(shell("$DRAWCHECK diff golden/three-parts.json $T/none.json").status, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_levels_of_one_instance_in_10000_are_named_in_any_order),
        cmocka_unit_test(removing_the_first_is_one_missing_instance),
        cmocka_unit_test(a_change_out_of_view_is_a_hint),
        cmocka_unit_test(a_regrouped_product_passes_though_pixels_differ),
        cmocka_unit_test(order_matters_where_surfaces_lie_in_one_plane),
        cmocka_unit_test(the_command_prints_the_contract_and_refuses_bad_input),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
