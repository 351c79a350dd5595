/* What colour a covered pixel gets. Each expected value is worked out in its comment. */
#include "base/memory.h"
#include "tests/support/drawing.h"
#include "tests/support/testing.h"

static const float WHOLE_VIEW[] = {-1, 1, 0, 1, -1, -1, 0, 1, 1, 1, 0, 1, 1, -1, 0, 1};

/* Checks one channel of every pixel, and frees the scene. */
static void assert_channel(dc_scene *scene, size_t channel, const uint8_t expected[8]) {
    dc_image image = reference_image(scene, NULL, NULL);
    for (size_t i = 0; i < 8 && i < dc_image_area(&image); i++) {
        const uint8_t actual = image.pixels[4 * i + channel];
        require(actual == expected[i], "pixel %zu is %d, not %d", i, actual, expected[i]);
    }
    dc_image_free(&image);
    dc_scene_free(scene);
}

static dc_draw *add_sheet(dc_scene *scene, float z, float red, float alpha) {
    dc_draw *draw = add_clip_space_draw(scene, DC_TRIANGLE_STRIP, WHOLE_VIEW, 4);
    draw->parts[0].transform.m[14] = z;
    draw->parts[0].color[0] = red;
    draw->parts[0].color[3] = alpha;
    return draw;
}

/* A texture of one row whose red and alpha are `values`, with u from `left` to `right`. */
static dc_draw *add_textured_sheet(dc_scene *scene, const uint8_t *values, uint32_t count,
                                   float left, float right) {
    dc_error error;
    uint8_t texels[8][4] = {0};
    for (uint32_t i = 0; i < count; i++) {
        texels[i][0] = texels[i][3] = values[i];
    }
    dc_draw *draw = add_sheet(scene, 0, 1, 1);
    draw->texture.enabled = true;
    assert_ok(dc_scene_add_texture(scene, &(dc_image){count, 1, texels[0]}, true,
                                   &draw->texture.texture, &error));
    bind_floats(scene, draw, DC_SLOT_UV, (float[]){left, 0, left, 0, right, 0, right, 0}, 4, 2, 0);
    return draw;
}

/* With w = 1 at the left and 3 at the right, screen share s is share s / (3 - 2s) of the way:
 * 1/22, 1/6, 5/14 and 7/10 of 255 at the four centres. */
TEST(interpolation_is_perspective_correct) {
    dc_scene *scene = empty_scene(4, 1);
    dc_draw *draw = add_clip_space_draw(
        scene, DC_TRIANGLE_STRIP, (float[]){-1, 1, 0, 1, -1, -1, 0, 1, 3, 3, 0, 3, 3, -3, 0, 3}, 4);
    bind_floats(scene, draw, DC_SLOT_COLOR, (float[]){0, 0, 0.999F, 0.999F}, 4, 1, 0);
    assert_channel(scene, 0, (uint8_t[8]){12, 42, 91, 178});
}

/* 255 * 0.8 * 0.5 * 0.25 * 200/255 = 20 */
TEST(colour_is_vertex_times_instance_times_part_times_texture) {
    dc_scene *scene = empty_scene(1, 1);
    dc_draw *draw = add_textured_sheet(scene, (uint8_t[]){200}, 1, 0, 1);
    draw->attributes[DC_SLOT_COLOR].constant[0] = 0.8F;
    draw->attributes[DC_SLOT_INSTANCE_COLOR].constant[0] = 0.5F;
    draw->parts[0].color[0] = 0.25F;
    assert_channel(scene, 0, (uint8_t[8]){20});
}

/* The part halves x and then the instance moves it by 0.5, which leaves the right half. The other
 * way round it would be -0.25 to 0.75. */
TEST(the_part_matrix_applies_before_the_instance_matrix) {
    dc_scene *scene = empty_scene(8, 1);
    dc_draw *draw = add_sheet(scene, 0, 1, 1);
    draw->parts[0].transform.m[0] = 0.5F;
    draw->attributes[DC_SLOT_MATRIX + 3].constant[0] = 0.5F;
    assert_channel(scene, 0, (uint8_t[8]){0, 0, 0, 0, 255, 255, 255, 255});
}

/* Centres fall a quarter of a texel either side of each texel's: 3/4 of one and 1/4 of the next. */
TEST(bilinear_filtering_follows_the_wrap_mode) {
    const uint8_t expected[][8] = {
        [DC_WRAP_REPEAT] = {80, 80, 160, 160, 80, 80, 160, 160},
        [DC_WRAP_CLAMP] = {40, 80, 160, 200, 200, 200, 200, 200},
        [DC_WRAP_MIRROR] = {40, 80, 160, 200, 200, 160, 80, 40},
    };
    for (dc_wrap wrap = 0; wrap < DC_COUNT(expected); wrap++) {
        dc_scene *scene = empty_scene(8, 1);
        dc_sampler *sampler = &add_textured_sheet(scene, (uint8_t[]){40, 200}, 2, 0, 2)->texture;
        sampler->magnify = sampler->minify = DC_FILTER_LINEAR;
        sampler->wrap[0] = wrap;
        assert_channel(scene, 0, expected[wrap]);
    }
}

TEST(nearest_filtering_repeats_below_zero) {
    dc_scene *scene = empty_scene(6, 1);
    add_textured_sheet(scene, (uint8_t[]){10, 20, 30}, 3, -1, 1);
    assert_channel(scene, 0, (uint8_t[8]){10, 20, 30, 10, 20, 30});
}

/* 2^1.5 texels a pixel is half way between level 1, which has 100 there, and level 2, with 150. */
TEST(trilinear_filtering_mixes_two_levels) {
    dc_scene *scene = empty_scene(1, 1);
    const float reach = 2.8284271F / 4 / 2;
    dc_draw *draw =
        add_textured_sheet(scene, (uint8_t[]){0, 200, 200, 200}, 4, 0.25F - reach, 0.25F + reach);
    draw->texture.minify = DC_FILTER_LINEAR;
    draw->texture.mipmap = DC_MIPMAP_LINEAR;
    assert_channel(scene, 0, (uint8_t[8]){125});
}

TEST(a_cut_out_fragment_writes_no_depth) {
    dc_scene *scene = empty_scene(3, 1);
    add_textured_sheet(scene, (uint8_t[]){127, 128, 255}, 3, 0, 1)->alpha_cutoff = 0.5F;
    add_sheet(scene, 0.5F, 0.2F, 1);
    assert_channel(scene, 0, (uint8_t[8]){51, 128, 255});
}

TEST(equal_depths_go_by_the_test_and_the_draw_order) {
    const uint8_t expected[] = {
        [DC_DEPTH_LESS] = 51, [DC_DEPTH_LEQUAL] = 153, [DC_DEPTH_OFF] = 204};
    for (dc_depth_test test = 0; test < DC_COUNT(expected); test++) {
        dc_scene *scene = empty_scene(1, 1);
        add_sheet(scene, 0.7F, 1, 1)->depth_test = test;
        for (int i = 1; i <= 4; i++) {
            add_sheet(scene, i < 4 ? 0.1F : 0.2F, 0.2F * (float)i, 1)->depth_test = test;
        }
        assert_channel(scene, 0, (uint8_t[8]){expected[test]});
    }
}

/* Red 1 at 0.4 over black is 102; red 0 at 0.5 over that is 51. The other order gives 102. */
TEST(blending_follows_the_draw_order) {
    dc_scene *scene = empty_scene(1, 1);
    add_sheet(scene, 0.5F, 1, 0.4F)->alpha = DC_ALPHA_BLEND;
    add_sheet(scene, 0.2F, 0, 0.5F)->alpha = DC_ALPHA_BLEND;
    assert_channel(scene, 0, (uint8_t[8]){51});
}

TEST(alpha_is_kept_unless_the_draw_is_opaque) {
    for (dc_alpha alpha = DC_ALPHA_KEEP; alpha <= DC_ALPHA_OPAQUE; alpha++) {
        dc_scene *scene = empty_scene(1, 1);
        add_sheet(scene, 0, 1, 0.2F)->alpha = alpha;
        assert_channel(scene, 3, (uint8_t[8]){alpha == DC_ALPHA_KEEP ? 51 : 255});
    }
}

/* Stretching x by 4 turns the normal (3, 0, 1) into (3/4, 0, 1), so n.z = 0.8 and the light is
 * 0.1 + 0.8 * 0.5. The model matrix would give (12, 0, 1), and 0.1 + 0.5 / sqrt(145). */
TEST(normals_go_by_the_inverse_transpose) {
    for (int mistaken = 0; mistaken < 2; mistaken++) {
        dc_scene *scene = empty_scene(1, 1);
        scene->ambient[0] = 0.1001F;
        scene->lights[scene->light_count++] = (dc_light){.position = {0, 0, 1, 0}, .color = {0.5F}};
        dc_draw *draw = add_sheet(scene, 0, 1, 1);
        draw->lit = true;
        draw->normals_by_model = mistaken;
        draw->attributes[DC_SLOT_NORMAL].constant[0] = 3;
        draw->attributes[DC_SLOT_MATRIX].constant[0] = 4;
        assert_channel(scene, 0, (uint8_t[8]){mistaken ? 36 : 128});
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interpolation_is_perspective_correct),
        cmocka_unit_test(colour_is_vertex_times_instance_times_part_times_texture),
        cmocka_unit_test(the_part_matrix_applies_before_the_instance_matrix),
        cmocka_unit_test(bilinear_filtering_follows_the_wrap_mode),
        cmocka_unit_test(nearest_filtering_repeats_below_zero),
        cmocka_unit_test(trilinear_filtering_mixes_two_levels),
        cmocka_unit_test(a_cut_out_fragment_writes_no_depth),
        cmocka_unit_test(equal_depths_go_by_the_test_and_the_draw_order),
        cmocka_unit_test(blending_follows_the_draw_order),
        cmocka_unit_test(alpha_is_kept_unless_the_draw_is_opaque),
        cmocka_unit_test(normals_go_by_the_inverse_transpose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
