/* The verdict on small scenes, whose admissible pixels can be worked out by hand. Positions are in
 * pixels from the top left, and z runs from -1 (near) to 1. */
#include "compare/verdict.h"
#include "tests/support/testing.h"

#include <math.h>

#define SIDE 32

static dc_error error;
static dc_renderer *renderer;
static dc_judge *judge;
static dc_scene *scene;
static dc_image image;
static dc_verdict_options options;

static const float RED[4] = {1, 0, 0, 1};
static const float BLUE[4] = {0, 0, 1, 1};

static int start(void **state) {
    (void)state;
    renderer = dc_renderer_create(NULL, &error);
    judge = renderer ? dc_judge_create(renderer, &error) : NULL;
    scene = dc_scene_create(SIDE, SIDE, &error);
    options = (dc_verdict_options){0};
    return !judge || !scene;
}

static int stop(void **state) {
    (void)state;
    dc_image_free(&image);
    dc_scene_free(scene);
    dc_judge_destroy(judge);
    dc_renderer_destroy(renderer);
    return 0;
}

static void bind_floats(dc_draw *draw, dc_slot slot, const float *values, uint32_t components,
                        uint32_t count, uint32_t divisor) {
    uint32_t buffer;
    assert_ok(
        dc_scene_add_buffer(scene, values, sizeof(float) * components * count, &buffer, &error));
    dc_draw_bind_floats(draw, slot, buffer, components, divisor);
}

static dc_draw *add(dc_mode mode, const float *positions, uint32_t count, const float color[4]) {
    dc_draw *draw = dc_scene_add_draw(scene, "test", &error);
    assert_ok(draw && dc_draw_add_part(draw, count, &error));
    draw->mode = mode;
    draw->view_projection = dc_mat4_ortho(0, SIDE, SIDE, 0, 1, -1);
    memcpy(draw->parts[0].color, color, 4 * sizeof(float));
    bind_floats(draw, DC_SLOT_POSITION, positions, 3, count, 0);
    return draw;
}

/* Its diagonal runs from the bottom left to the top right. */
static dc_draw *add_quad(float left, float top, float right, float bottom, float z,
                         const float color[4]) {
    const float corners[] = {left, top, z, left, bottom, z, right, top, z, right, bottom, z};
    return add(DC_TRIANGLE_STRIP, corners, 4, color);
}

static void bind_moves(dc_draw *draw, const float (*moves)[3], uint32_t count) {
    dc_mat4 matrices[4];
    for (uint32_t i = 0; i < count; i++) {
        matrices[i] = dc_mat4_compose(moves[i], (float[4]){0, 0, 0, 1}, (float[3]){1, 1, 1});
    }
    bind_floats(draw, DC_SLOT_MATRIX, matrices[0].m, 16, count, 1);
    draw->parts[0].instance_count = count;
}

/* One row of texels, stretched across a quad that fills the picture. */
static dc_draw *add_textured(const uint8_t (*texels)[4], uint32_t count, float repeats,
                             dc_filter filter) {
    dc_draw *draw = add_quad(0, 0, SIDE, SIDE, 0, (float[4]){1, 1, 1, 1});
    uint8_t copy[8][4];
    memcpy(copy, texels, count * sizeof *texels);
    bind_floats(draw, DC_SLOT_UV, (float[]){0, 0.5F, 0, 0.5F, repeats, 0.5F, repeats, 0.5F}, 2, 4,
                0);
    draw->texture = (dc_sampler){.enabled = true, .magnify = filter, .minify = filter};
    assert_ok(dc_scene_add_texture(scene, &(dc_image){count, 1, copy[0]}, true,
                                   &draw->texture.texture, &error));
    return draw;
}

static void render(void) {
    assert_ok(dc_render(renderer, scene, &image, NULL, &error));
}

static void paint(uint32_t x, uint32_t y, uint32_t rgba) {
    for (int i = 0; i < 4; i++) {
        dc_image_at(&image, x, y)[i] = (uint8_t)(rgba >> (24 - 8 * i));
    }
}

static dc_verdict verdict_of_image(void) {
    dc_verdict verdict;
    assert_ok(dc_judge_image(judge, scene, &image, &options, &verdict, &error));
    assert_int_equal(verdict.pass, verdict.wrong_pixels == 0);
    return verdict;
}

/* In the reference's image, by both ways of judging, which must agree. */
static bool admits(uint16_t x, uint16_t y, uint32_t rgba) {
    render();
    paint(x, y, rgba);
    dc_pixel_query query = {.pixels = &(dc_pixel){x, y}, .pixel_count = 1};
    assert_ok(dc_judge_pixels(judge, scene, &image, &options, &query, &error));
    assert_int_equal(verdict_of_image().wrong[y * SIDE + x], query.wrong_count);
    return query.wrong_count == 0;
}

static dc_survey survey_of_scene(void) {
    render();
    verdict_of_image();
    dc_survey survey;
    assert_ok(dc_judge_survey(judge, &survey, &error));
    return survey;
}

TEST(a_flat_colour_is_held_to_under_two_levels) {
    add_quad(4, 4, 28, 28, 0, (float[4]){100.3F / 255, 0, 0, 1});
    for (uint32_t red = 94; red < 108; red++) {
        assert_int_equal(admits(8, 9, red << 24 | 0xff), red >= 99 && red <= 102);
    }
    assert_false(admits(8, 9, 0x640000f0));
    assert_false(admits(1, 1, 0x000300ff));
    options.precision.no_alpha = true;
    assert_true(admits(8, 9, 0x64000000));
}

TEST(an_edge_pixel_is_either_colour_and_no_mixture) {
    add_quad(0, 0, SIDE, SIDE, 0.5F, BLUE);
    add_quad(0, 0, 10.45F, SIDE, 0, RED);
    assert_true(admits(10, 5, 0xff0000ff));
    assert_true(admits(10, 5, 0x0000ffff));
    assert_false(admits(10, 5, 0x800080ff));
    assert_false(admits(10, 5, 0x000000ff));
    assert_false(admits(11, 5, 0xff0000ff));
    assert_false(admits(9, 5, 0x0000ffff));
    options.precision.subpixel_bits = 8;
    assert_false(admits(10, 5, 0xff0000ff));
}

TEST(a_seam_is_never_background) {
    add_quad(4, 4, 28, 28, 0, RED)->cull = DC_CULL_BACK;
    assert_false(admits(10, 21, 0x000000ff));
    scene->draws[0].alpha_cutoff = 0.5F;
    assert_false(admits(10, 21, 0x000000ff));
    scene->draws[0].depth_test = DC_DEPTH_OFF;
    assert_false(admits(10, 21, 0x000000ff));
}

TEST(a_seam_between_draws_needs_the_same_vertices) {
    add_quad(4.1F, 4.1F, 16.5F, 28.1F, 0, RED);
    add_quad(16.5F, 4.1F, 28.1F, 28.1F, 0, BLUE);
    assert_true(admits(16, 9, 0xff0000ff));
    assert_true(admits(16, 9, 0x0000ffff));
    assert_false(admits(16, 9, 0x000000ff));
    /* A T-junction may crack. */
    scene->draws[1].parts[0].transform.m[13] = 1;
    assert_true(admits(16, 9, 0x000000ff));
}

TEST(a_seam_between_instances_holds_if_no_arithmetic_rounds) {
    bind_moves(add_quad(0, 0, 8, 8, 0, RED), (const float[][3]){{4.5F, 4, 0}, {12.5F, 4, 0}}, 2);
    assert_false(admits(12, 7, 0x000000ff));
    scene->draws[0].view_projection.m[0] = nextafterf(scene->draws[0].view_projection.m[0], 1);
    assert_true(admits(12, 7, 0x000000ff));
}

TEST(the_hub_of_a_closed_fan_is_covered) {
    const float corners[] = {16.5F, 16.5F, 0, 28, 15, 0, 20, 28, 0,  5, 25,
                             0,     4,     7, 0,  19, 3, 0,  28, 15, 0};
    dc_draw *draw = add(DC_TRIANGLE_FAN, corners, 7, RED);
    assert_false(admits(16, 16, 0x000000ff));
    draw->parts[0].count--;
    assert_true(admits(16, 16, 0x000000ff));
}

TEST(a_fold_is_no_seam) {
    add(DC_TRIANGLE_STRIP, (float[]){4, 16, 0, 16.5F, 4, 0, 16.5F, 28, 0, 6, 17, 0.5F}, 4, RED);
    assert_true(admits(16, 16, 0x000000ff));
}

TEST(depth_decides_only_beyond_its_precision) {
    add_quad(0, 0, SIDE, SIDE, 0.50002F, BLUE);
    add_quad(0, 0, SIDE, SIDE, 0.5F, RED);
    assert_true(admits(5, 5, 0x0000ffff));
    options.precision.depth_bits = 24;
    assert_false(admits(5, 5, 0x0000ffff));
    options.precision.vertex_float_bits = 16;
    assert_true(admits(5, 5, 0x0000ffff));
}

TEST(without_a_depth_test_the_last_wins) {
    add_quad(0, 0, SIDE, SIDE, -0.5F, BLUE);
    add_quad(0, 0, SIDE, SIDE, 0.5F, RED)->depth_test = DC_DEPTH_OFF;
    assert_false(admits(5, 5, 0x0000ffff));
    assert_true(admits(5, 5, 0xff0000ff));
}

TEST(a_picture_in_the_near_plane_is_checked) {
    add_quad(4, 4, 28, 28, -1, RED);
    assert_false(admits(8, 9, 0x000000ff));
}

TEST(of_two_instances_in_one_place_the_depth_test_picks_one) {
    dc_draw *draw = add_quad(4, 4, 28, 28, 0, (float[4]){1, 1, 1, 1});
    bind_floats(draw, DC_SLOT_INSTANCE_COLOR, (float[]){1, 0, 0, 1, 0, 0, 1, 1}, 4, 2, 1);
    draw->parts[0].instance_count = 2;
    assert_false(admits(8, 9, 0x0000ffff));
    draw->depth_test = DC_DEPTH_LEQUAL;
    assert_false(admits(8, 9, 0xff0000ff));
}

TEST(a_culled_face_may_not_show) {
    add_quad(4, 4, 28, 28, 0, RED)->cull = DC_CULL_FRONT;
    assert_false(admits(8, 9, 0xff0000ff));
    assert_false(admits(10, 21, 0xff0000ff));
}

TEST(a_blended_seam_is_drawn_exactly_once) {
    add_quad(4, 4, 28, 28, 0, (float[4]){1, 0, 0, 0.5F})->alpha = DC_ALPHA_BLEND;
    scene->draws[0].depth_read_only = true;
    assert_true(admits(10, 21, 0x7f0000ff));
    assert_false(admits(10, 21, 0x000000ff));
    assert_false(admits(10, 21, 0xbf0000ff));
    assert_false(admits(8, 9, 0x850000ff));
}

TEST(nearest_texels_stay_apart) {
    /* The centre of column 15 lies on the border between the texels. */
    add_textured((const uint8_t[][4]){{255, 0, 0, 255}, {0, 0, 255, 255}}, 2, 16 / 15.5F,
                 DC_FILTER_NEAREST);
    assert_true(admits(15, 3, 0xff0000ff));
    assert_true(admits(15, 3, 0x0000ffff));
    assert_false(admits(15, 3, 0x800080ff));
    assert_false(admits(12, 3, 0x0000ffff));
}

TEST(a_filtered_texel_is_held_near_its_value) {
    /* Column 11 is 3.5 / 16 of the way from the first texel to the second: 21.9. */
    add_textured((const uint8_t[][4]){{0, 0, 0, 255}, {100, 0, 0, 255}}, 2, 1, DC_FILTER_LINEAR);
    options.precision.subpixel_bits = 8;
    /* With 4 bits, it may be 3 / 16 or 4 / 16, however fine the subpixel grid is. */
    assert_true(admits(11, 3, 19U << 24 | 0xff));
    assert_true(admits(11, 3, 28U << 24 | 0xff));
    assert_false(admits(11, 3, 34U << 24 | 0xff));
    options.precision.subtexel_bits = 8;
    assert_true(admits(11, 3, 24U << 24 | 0xff));
    assert_false(admits(11, 3, 28U << 24 | 0xff));
    assert_false(admits(11, 3, 16U << 24 | 0xff));
}

TEST(the_mipmap_level_is_checked) {
    /* Two texels to a pixel, so the second level, in which red and blue have become purple. */
    const uint8_t texels[][4] = {
        {200, 0, 0, 255}, {0, 0, 200, 255}, {0, 200, 0, 255}, {0, 200, 0, 255}};
    add_textured(texels, 4, 16, DC_FILTER_NEAREST)->texture.mipmap = DC_MIPMAP_NEAREST;
    assert_true(admits(4, 3, 0x640064ff));
    assert_false(admits(4, 3, 0xc80000ff));
    assert_false(admits(4, 3, 0x326432ff));
}

TEST(a_cut_out_is_checked_on_both_sides) {
    add_textured((const uint8_t[][4]){{255, 0, 0, 0}, {255, 0, 0, 255}}, 2, 1, DC_FILTER_LINEAR)
        ->alpha_cutoff = 0.5F;
    scene->draws[0].alpha = DC_ALPHA_OPAQUE;
    assert_false(admits(13, 3, 0xff0000ff));
    assert_false(admits(18, 3, 0x000000ff));
    assert_true(admits(15, 3, 0xff0000ff));
    assert_true(admits(15, 3, 0x000000ff));
}

TEST(lighting_uses_the_inverse_transpose) {
    /* Stretched twice along x, the normal (1, 0, 1) becomes (1, 0, 2) / sqrt(5): 228 levels. */
    dc_draw *draw = add_quad(0, 0, SIDE, SIDE, 0, RED);
    draw->lit = true;
    draw->parts[0].transform.m[0] = 2;
    draw->attributes[DC_SLOT_NORMAL].constant[0] = 1;
    scene->lights[scene->light_count++] = (dc_light){{0, 0, 1, 0}, {1, 1, 1}, {1, 0, 0}};
    assert_true(admits(5, 5, 228U << 24 | 0xff));
    assert_false(admits(5, 5, 232U << 24 | 0xff));
    draw->normals_by_model = true;
    assert_true(admits(5, 5, 114U << 24 | 0xff));
}

TEST(a_line_may_stray_by_a_pixel_but_not_vanish) {
    add(DC_LINES, (float[]){2, 10.5F, 0, 30, 10.5F, 0}, 2, RED);
    assert_true(admits(16, 11, 0xff0000ff));
    assert_false(admits(16, 12, 0xff0000ff));
    assert_false(admits(16, 10, 0x000000ff));
    paint(16, 9, 0xff0000ff);
    assert_true(verdict_of_image().pass);
    /* Where something covers the pixel beside it, it may be there unseen. */
    add_quad(0, 11, SIDE, SIDE, -0.5F, BLUE);
    assert_true(admits(16, 10, 0x000000ff));
}

TEST(a_point_fills_its_square) {
    add(DC_POINTS, (float[]){10.5F, 10.5F, 0}, 1, RED)->point_size = 3;
    assert_false(admits(11, 9, 0x000000ff));
    assert_false(admits(12, 10, 0xff0000ff));
}

TEST(a_multisampled_edge_is_a_mixture_of_its_own_colours) {
    add_quad(0, 0, SIDE, SIDE, 0.5F, BLUE);
    add_quad(0, 0, 10.3F, SIDE, 0, RED);
    options.precision.samples = 4;
    assert_true(admits(10, 5, 0x4000bfff));
    assert_false(admits(10, 5, 0x400040ff));
    assert_false(admits(10, 5, 0x4040bfff));
    assert_false(admits(8, 5, 0x4000bfff));
}

TEST(an_srgb_image_is_judged_by_its_encoded_values) {
    add_quad(0, 0, SIDE, SIDE, 0, (float[4]){0.5F, 0.002F, 0, 1});
    options.precision.srgb = true;
    assert_true(admits(5, 5, 188U << 24 | 7U << 16 | 0xff));
    assert_false(admits(5, 5, 188U << 24 | 13U << 16 | 0xff));
    assert_false(admits(5, 5, 128U << 24 | 1U << 16 | 0xff));
}

TEST(coverage_alone_allows_any_shading) {
    add_quad(4, 4, 28, 28, 0, RED);
    options.coverage_only = true;
    assert_true(admits(8, 9, 0x123456ff));
    assert_true(admits(8, 9, 0x010000ff));
    assert_false(admits(8, 9, 0x000000ff));
    assert_false(admits(10, 21, 0x000000ff));
    assert_false(admits(2, 2, 0x123456ff));
}

TEST(only_the_pixels_of_an_undefined_fetch_are_excused) {
    dc_draw *draw = add_quad(0, 0, 8, 8, 0, RED);
    bind_moves(draw, (const float[][3]){{0, 0, 0}, {16, 0, 0}}, 2);
    bind_floats(draw, DC_SLOT_INSTANCE_COLOR, RED, 4, 1, 1);
    assert_false(admits(18, 2, 0x123456ff));
    options.excuse_undefined = true;
    assert_true(admits(18, 2, 0x123456ff));
    assert_false(admits(2, 2, 0x123456ff));
    assert_false(admits(12, 2, 0x123456ff));
}

TEST(a_trial_stops_when_it_has_enough) {
    render();
    add_quad(0, 0, SIDE, SIDE, 0, RED);
    dc_pixel pixels[SIDE];
    for (uint16_t i = 0; i < SIDE; i++) {
        pixels[i] = (dc_pixel){i, (uint16_t)(i * 7 % SIDE)};
    }
    dc_pixel_query query = {.pixels = pixels, .pixel_count = SIDE, .stop_after = 3};
    assert_ok(dc_judge_pixels(judge, scene, &image, &options, &query, &error));
    assert_int_equal(query.wrong_count, 3);
    query.stop_after = 0;
    assert_ok(dc_judge_pixels(judge, scene, &image, &options, &query, &error));
    assert_int_equal(query.wrong_count, SIDE);
}

TEST(the_survey_counts_doubtful_pixels_and_unseen_instances) {
    /* The second is hidden, the third outside, and the fourth is on no pixel for sure. */
    bind_moves(add_quad(0, 0, 8, 8, 0, RED),
               (const float[][3]){{4, 4, 0}, {4, 4, 0.5F}, {40, 4, 0}, {31.47F, 20, 0}}, 4);
    bind_floats(&scene->draws[0], DC_SLOT_INSTANCE_COLOR, (float[]){1, 0.5F, 1, 1}, 1, 4, 1);
    const dc_survey survey = survey_of_scene();
    assert_true(survey.decided == 1 - 8.0 / (SIDE * SIDE));
    assert_int_equal(survey.instances, 4);
    assert_int_equal(survey.unverifiable, 3);
    assert_int_equal(survey.listed, 3);
    assert_int_equal(survey.first_unverifiable[0].instance, 1);
    assert_false(survey.estimated);
}

TEST(an_instance_in_front_of_its_own_colour_is_unverifiable) {
    add_quad(0, 0, SIDE, SIDE, 0.5F, RED);
    add_quad(8, 8, 16, 16, 0, RED);
    const dc_survey survey = survey_of_scene();
    assert_int_equal(survey.unverifiable, 1);
    assert_int_equal(survey.first_unverifiable[0].draw, 1);
}

/* More than a run of pixels has room for, so that the sweep must take them a few at a time. */
TEST(a_deep_stack_of_layers_is_judged) {
    dc_draw *draw = add_quad(0, 0, SIDE, SIDE, 0, (float[4]){1, 0, 0, 0});
    draw->alpha = DC_ALPHA_BLEND;
    draw->depth_read_only = true;
    draw->parts[0].instance_count = 1000;
    render();
    paint(30, 30, 0xff0000ff);
    options.no_shortcut = true;
    assert_int_equal(verdict_of_image().wrong_pixels, 1);
}

TEST(an_image_of_another_size_is_refused) {
    assert_ok(dc_image_create(&image, 8, 4, &error));
    dc_verdict verdict;
    assert_false(dc_judge_image(judge, scene, &image, &options, &verdict, &error));
    assert_false(verdict.pass);
    assert_contains(error.message, "8x4");
}

static void note_fragments(void *context, size_t index, const dc_fragment *fragments, size_t count,
                           bool background_may_show) {
    assert_int_equal(index, 0);
    assert_int_equal(count, 3);
    assert_false(background_may_show);
    memcpy(context, fragments, 3 * sizeof *fragments);
}

TEST(the_fragments_at_a_pixel_say_why_they_lose) {
    add_quad(0, 0, SIDE, SIDE, 0.5F, BLUE);
    add_quad(0, 0, SIDE, SIDE, -0.5F, BLUE)->cull = DC_CULL_FRONT;
    add_quad(0, 0, SIDE, SIDE, 0, RED);
    dc_fragment found[3] = {0};
    const dc_fragment_query query = {.pixels = &(dc_pixel){3, 3},
                                     .pixel_count = 1,
                                     .hidden_too = true,
                                     .visit = note_fragments,
                                     .context = found};
    assert_ok(dc_fragments_visit(dc_renderer_pool(renderer), scene, &query, &error));
    assert_true(!found[0].may_show && found[0].depth_low < 0.75F && found[0].depth_high > 0.75F);
    assert_true(!found[1].may_show && found[1].culled == DC_ALWAYS);
    assert_true(found[2].may_show && found[2].covers == DC_ALWAYS && found[2].id.part == 2);
    assert_true(found[2].color_low[0] > 0.999F && found[2].color_high[2] < 0.001F);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_flat_colour_is_held_to_under_two_levels),
        CASE(an_edge_pixel_is_either_colour_and_no_mixture),
        CASE(a_seam_is_never_background),
        CASE(a_seam_between_draws_needs_the_same_vertices),
        CASE(a_seam_between_instances_holds_if_no_arithmetic_rounds),
        CASE(the_hub_of_a_closed_fan_is_covered),
        CASE(a_fold_is_no_seam),
        CASE(depth_decides_only_beyond_its_precision),
        CASE(without_a_depth_test_the_last_wins),
        CASE(a_picture_in_the_near_plane_is_checked),
        CASE(of_two_instances_in_one_place_the_depth_test_picks_one),
        CASE(a_culled_face_may_not_show),
        CASE(a_blended_seam_is_drawn_exactly_once),
        CASE(nearest_texels_stay_apart),
        CASE(a_filtered_texel_is_held_near_its_value),
        CASE(the_mipmap_level_is_checked),
        CASE(a_cut_out_is_checked_on_both_sides),
        CASE(lighting_uses_the_inverse_transpose),
        CASE(a_line_may_stray_by_a_pixel_but_not_vanish),
        CASE(a_point_fills_its_square),
        CASE(a_multisampled_edge_is_a_mixture_of_its_own_colours),
        CASE(an_srgb_image_is_judged_by_its_encoded_values),
        CASE(coverage_alone_allows_any_shading),
        CASE(only_the_pixels_of_an_undefined_fetch_are_excused),
        CASE(a_trial_stops_when_it_has_enough),
        CASE(the_survey_counts_doubtful_pixels_and_unseen_instances),
        CASE(an_instance_in_front_of_its_own_colour_is_unverifiable),
        CASE(a_deep_stack_of_layers_is_judged),
        CASE(an_image_of_another_size_is_refused),
        CASE(the_fragments_at_a_pixel_say_why_they_lose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
