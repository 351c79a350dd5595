/* Which pixels a primitive covers. The expected pictures are worked out on squared paper. */
#include "base/memory.h"
#include "base/random.h"
#include "tests/support/drawing.h"
#include "tests/support/testing.h"

#include <math.h>

/* `expected` has a character for each pixel: its primitive's number, or a dot. Frees the scene. */
static void assert_picture(dc_scene *scene, const char *expected) {
    dc_pixel_id ids[64];
    char picture[65] = {0};
    dc_image image = reference_image(scene, NULL, ids);
    for (size_t i = 0; i < dc_image_area(&image); i++) {
        picture[i] = ".0123456789"[ids[i].part == DC_NO_PART ? 0 : ids[i].primitive + 1];
    }
    dc_image_free(&image);
    dc_scene_free(scene);
    assert_string_equal(picture, expected);
}

TEST(a_triangle_covers_the_centres_inside_it) {
    dc_scene *scene = empty_scene(5, 4);
    add_pixel_draw(scene, DC_TRIANGLES, (float[]){0, 0, 0, 0, 4.2F, 0, 4.2F, 0, 0}, 3);
    assert_picture(scene, "0000."
                          "000.."
                          "00..."
                          "0....");
}

TEST(strips_alternate_and_fans_do_not) {
    const float strip[] = {0, 0, 0, 0, 2, 0, 4, 0, 0, 4, 2, 0};
    const float fan[] = {0, 0, 0, 0, 2, 0, 4, 2, 0, 4, 0, 0};
    dc_scene *scene = empty_scene(4, 2);
    add_pixel_draw(scene, DC_TRIANGLE_STRIP, strip, 4)->cull = DC_CULL_BACK;
    assert_picture(scene, "0001"
                          "0111");
    scene = empty_scene(4, 2);
    add_pixel_draw(scene, DC_TRIANGLE_FAN, fan, 4)->cull = DC_CULL_BACK;
    assert_picture(scene, "0111"
                          "0001");
}

TEST(counter_clockwise_is_the_front) {
    const float pair[] = {0, 0, 0, 0, 2, 0, 1.5F, 0, 0, 1, 0, 0, 2.5F, 0, 0, 1, 2, 0};
    const struct {
        dc_cull cull;
        bool clockwise_front;
        const char *picture;
    } cases[] = {{DC_CULL_NONE, false, "01"},
                 {DC_CULL_BACK, false, "0."},
                 {DC_CULL_FRONT, false, ".1"},
                 {DC_CULL_BACK, true, ".1"}};
    for (size_t i = 0; i < DC_COUNT(cases); i++) {
        dc_scene *scene = empty_scene(2, 1);
        dc_draw *draw = add_pixel_draw(scene, DC_TRIANGLES, pair, 6);
        draw->cull = cases[i].cull;
        draw->clockwise_front = cases[i].clockwise_front;
        assert_picture(scene, cases[i].picture);
    }
}

TEST(the_near_and_far_planes_cut) {
    /* z is -2 at the left and 2 at the right. */
    dc_scene *scene = empty_scene(8, 1);
    add_pixel_draw(scene, DC_TRIANGLES, (float[]){0, -9, -2, 0, 9, -2, 16, 0, 6}, 3);
    assert_picture(scene, "..0000..");
}

TEST(a_line_has_one_pixel_for_each_step_along_its_longer_axis) {
    dc_scene *scene = empty_scene(6, 4);
    add_pixel_draw(scene, DC_LINES, (float[]){0, 0, 0, 4, 2, 0, 5.5F, -1e6F, 0, 5.5F, 3, 0}, 4);
    assert_picture(scene, "00...1"
                          "..00.1"
                          ".....1"
                          "......");
}

TEST(a_point_is_a_square_unless_its_centre_is_out_of_view) {
    dc_scene *scene = empty_scene(6, 4);
    add_pixel_draw(scene, DC_POINTS, (float[]){1.5F, 2.5F, 0, 6.1F, 1, 0}, 2)->point_size = 3;
    assert_picture(scene, "......"
                          "000..."
                          "000..."
                          "000...");
}

TEST(a_triangle_with_a_corner_that_is_no_number_is_dropped) {
    const float bad[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < 4 * DC_COUNT(bad); i++) {
        float corners[12] = {-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1};
        corners[i % 4] = bad[i / 4];
        dc_scene *scene = empty_scene(2, 1);
        add_clip_space_draw(scene, DC_TRIANGLES, corners, 3);
        assert_picture(scene, "..");
    }
}

/* The three corners add up to nothing but rounding. */
TEST(a_triangle_through_the_eye_is_dropped) {
    dc_scene *scene = empty_scene(2, 1);
    add_clip_space_draw(
        scene, DC_TRIANGLES,
        (float[]){0.7F, 0.1F, 0, 0.9F, -0.3F, 0.6F, 0, -0.2F, -0.4F, -0.7F, 0, -0.6999999F}, 3);
    assert_picture(scene, "..");
}

/* A jittered grid that reaches past the view by `reach`, with many vertices on pixel centres. */
static dc_scene *random_sheet(dc_random *random, double reach) {
    enum {
        MOST = 24
    };
    dc_scene *scene = empty_scene(1 + dc_random_below(random, 200), 150);
    const uint32_t cells = 1 + dc_random_below(random, MOST);
    const double sizes[2] = {scene->width, scene->height};
    float grid[MOST + 1][MOST + 1][4];
    for (uint32_t i = 0; i < (cells + 1) * (cells + 1); i++) {
        const uint32_t at[2] = {i % (cells + 1), i / (cells + 1)};
        float *vertex = grid[at[1]][at[0]];
        vertex[2] = 0;
        vertex[3] = (float)dc_random_between(random, 0.1, 10);
        for (int axis = 0; axis < 2; axis++) {
            const bool inner = at[axis] > 0 && at[axis] < cells;
            double place =
                ((at[axis] + inner * dc_random_between(random, -0.1, 0.1)) * 2 / cells - 1) * reach;
            if (inner && sizes[axis] * reach > 10 * cells && dc_random_below(random, 2)) {
                place = (floor((place + 1) / 2 * sizes[axis]) + 0.5) / sizes[axis] * 2 - 1;
            }
            vertex[axis] = (float)place * vertex[3];
        }
    }
    static float corners[MOST * MOST * 6][4];
    static const uint32_t quad[2][6] = {{0, 1, 2, 2, 1, 3}, {0, 3, 1, 0, 2, 3}};
    for (uint32_t cell = 0; cell < cells * cells; cell++) {
        const uint32_t *order = quad[dc_random_below(random, 2)];
        for (uint32_t i = 0; i < 6; i++) {
            memcpy(corners[cell * 6 + i],
                   grid[cell / cells + order[i] / 2][cell % cells + order[i] % 2],
                   sizeof corners[0]);
        }
    }
    dc_draw *draw = add_clip_space_draw(scene, DC_TRIANGLES, corners[0], cells * cells * 6);
    draw->alpha = DC_ALPHA_BLEND;
    draw->depth_test = DC_DEPTH_OFF;
    draw->parts[0].color[3] = 0.4F;
    return scene;
}

/* One layer of white at 0.4 over black is 102: a gap is 0, and a double hit 163. */
TEST(a_mesh_with_shared_edges_hits_every_pixel_once) {
    const double reaches[] = {1.01, 3, 300, 1e5};
    for (uint64_t seed = 0; seed < 120; seed++) {
        dc_random random = {seed};
        dc_scene *scene = random_sheet(&random, reaches[seed % DC_COUNT(reaches)]);
        dc_image image = reference_image(scene, NULL, NULL);
        for (size_t i = 0; i < dc_image_area(&image); i++) {
            require(image.pixels[4 * i] == 102, "seed %d, pixel %zu: %d", (int)seed, i,
                    image.pixels[4 * i]);
        }
        dc_image_free(&image);
        dc_scene_free(scene);
    }
}

TEST(the_widest_image_has_no_gap_along_a_diagonal) {
    dc_scene *scene = empty_scene(16384, 3);
    dc_draw *draw = add_pixel_draw(
        scene, DC_TRIANGLE_STRIP, (float[]){-7e3F, -1, 0, -7e3F, 4, 0, 3e4F, -1, 0, 3e4F, 4, 0}, 4);
    draw->alpha = DC_ALPHA_BLEND;
    draw->depth_test = DC_DEPTH_OFF;
    draw->parts[0].color[3] = 0.4F;
    dc_image image = reference_image(scene, NULL, NULL);
    for (size_t i = 0; i < dc_image_area(&image); i++) {
        assert_int_equal(image.pixels[4 * i], 102);
    }
    dc_image_free(&image);
    dc_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_triangle_covers_the_centres_inside_it),
        cmocka_unit_test(strips_alternate_and_fans_do_not),
        cmocka_unit_test(counter_clockwise_is_the_front),
        cmocka_unit_test(the_near_and_far_planes_cut),
        cmocka_unit_test(a_line_has_one_pixel_for_each_step_along_its_longer_axis),
        cmocka_unit_test(a_point_is_a_square_unless_its_centre_is_out_of_view),
        cmocka_unit_test(a_triangle_with_a_corner_that_is_no_number_is_dropped),
        cmocka_unit_test(a_triangle_through_the_eye_is_dropped),
        cmocka_unit_test(a_mesh_with_shared_edges_hits_every_pixel_once),
        cmocka_unit_test(the_widest_image_has_no_gap_along_a_diagonal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
