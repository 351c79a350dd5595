/* Vertex fetch, seen as a row of points: the position picks the pixel, and a colour shows a value.
 */
#include "base/memory.h"
#include "base/random.h"
#include "scene/element.h"
#include "scene/validate.h"
#include "tests/support/drawing.h"
#include "tests/support/testing.h"

#include <math.h>

enum {
    WIDTH = 6
};

/* Vertex i is a point in pixel i. */
static dc_draw *add_points(dc_scene *scene) {
    float xyz[WIDTH][3] = {0};
    for (int i = 0; i < WIDTH; i++) {
        xyz[i][0] = (float)i + 0.5F;
        xyz[i][1] = 0.5F;
    }
    return add_pixel_draw(scene, DC_POINTS, xyz[0], WIDTH);
}

/* One point, which instance i moves to pixel i. */
static dc_draw *add_instances(dc_scene *scene, uint32_t base_instance) {
    float columns[2 * WIDTH][4] = {0};
    for (uint32_t i = 0; i < WIDTH; i++) {
        columns[base_instance + i][0] = (float)i;
        columns[base_instance + i][3] = 1;
    }
    dc_draw *draw = add_points(scene);
    bind_floats(scene, draw, DC_SLOT_MATRIX + 3, columns[0], 2 * WIDTH, 4, 1);
    draw->parts[0].count = 1;
    draw->parts[0].instance_count = WIDTH;
    draw->parts[0].base_instance = base_instance;
    return draw;
}

static dc_attribute *bind_bytes(dc_scene *scene, dc_draw *draw, const void *bytes, size_t size) {
    dc_error error;
    dc_attribute *color = &draw->attributes[DC_SLOT_COLOR];
    *color = (dc_attribute){.enabled = true,
                            .normalized = true,
                            .components = 1,
                            .type = DC_UNSIGNED_BYTE,
                            .stride = 1};
    assert_ok(dc_scene_add_buffer(scene, bytes, size, &color->buffer, &error));
    return color;
}

static void set_indices(dc_scene *scene, dc_draw *draw, const uint32_t *indices, uint32_t count,
                        uint32_t size) {
    dc_error error;
    uint8_t *bytes =
        dc_scene_add_buffer(scene, NULL, (uint64_t)count * size, &draw->index_buffer, &error);
    assert_ok(bytes);
    for (size_t i = 0; i < count; i++) {
        memcpy(bytes + i * size, &indices[i], size);
    }
    draw->index_size = size;
    draw->parts[0].count = count;
}

/* `complaint` is part of what dc_scene_check_ranges must say, or NULL. Frees the scene. */
static void assert_reds(dc_scene *scene, const uint8_t expected[WIDTH], const char *complaint) {
    dc_error error = {0};
    assert_int_equal(dc_scene_check_ranges(scene, &error), !complaint);
    assert_contains(error.message, complaint ? complaint : "");
    dc_image image = reference_image(scene, NULL, NULL);
    for (uint32_t x = 0; x < WIDTH; x++) {
        assert_int_equal(*dc_image_at(&image, x, 0), expected[x]);
    }
    dc_image_free(&image);
    dc_scene_free(scene);
}

static const uint8_t TENS[] = {10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120};

TEST(base_instance_is_added_after_the_division) {
    dc_scene *scene = empty_scene(WIDTH, 1);
    bind_bytes(scene, add_instances(scene, 3), TENS, sizeof TENS)->divisor = 2;
    assert_reds(scene, (uint8_t[]){40, 40, 50, 50, 60, 60}, NULL);
}

TEST(the_last_element_needs_no_whole_stride) {
    dc_scene *scene = empty_scene(WIDTH, 1);
    dc_attribute *color = bind_bytes(scene, add_points(scene), TENS, sizeof TENS);
    color->offset = 1;
    color->stride = 2;
    assert_reds(scene, (uint8_t[]){20, 40, 60, 80, 100, 120}, NULL);
}

TEST(a_fetch_past_the_end_reads_zero_and_is_reported) {
    dc_scene *scene = empty_scene(WIDTH, 1);
    bind_bytes(scene, add_instances(scene, 0), TENS, 4)->divisor = 1;
    assert_reds(scene, (uint8_t[]){10, 20, 30, 40, 0, 0},
                "color of instance 5, and the buffer holds 4");
}

TEST(base_vertex_may_be_negative_and_comes_after_restart) {
    for (uint32_t size = 1; size <= 4; size *= 2) {
        dc_scene *scene = empty_scene(WIDTH, 1);
        dc_draw *draw = add_points(scene);
        bind_bytes(scene, draw, TENS, sizeof TENS);
        set_indices(scene, draw, (uint32_t[]){251, 250, 253, 255, 254}, 5, size);
        draw->parts[0].index_offset = size;
        draw->parts[0].count = 4;
        draw->parts[0].base_vertex = -250;
        draw->restart = true;
        draw->restart_index = 255;
        assert_reds(scene, (uint8_t[]){10, 0, 0, 40, 50, 0}, NULL);
    }
}

TEST(index_plus_base_vertex_does_not_wrap) {
    dc_scene *scene = empty_scene(WIDTH, 1);
    dc_draw *draw = add_points(scene);
    bind_bytes(scene, draw, TENS, sizeof TENS);
    set_indices(scene, draw, (uint32_t[]){UINT32_MAX, 1}, 2, 4);
    draw->parts[0].base_vertex = 3;
    assert_reds(scene, (uint8_t[]){0, 0, 0, 0, 50, 0}, "position of vertex 4294967298");
}

/* The kernels convert the common types themselves, and must agree with dc_element_decode. */
TEST(every_type_reaches_the_pixel_as_it_decodes) {
    for (uint64_t seed = 0; seed < 600; seed++) {
        dc_random random = {seed};
        uint8_t bytes[256];
        for (size_t i = 0; i < sizeof bytes; i++) {
            bytes[i] = (uint8_t)dc_random_next(&random);
        }
        dc_scene *scene = empty_scene(WIDTH, 1);
        dc_draw *draw = add_points(scene);
        dc_attribute *color = bind_bytes(scene, draw, bytes, sizeof bytes);
        color->type = (dc_type)(seed % DC_TYPE_COUNT);
        color->components = (uint8_t)(color->type == DC_UNSIGNED_INT_10F_11F_11F_REV ? 3
                                      : color->type > DC_FIXED                       ? 4
                                                               : 1 + dc_random_below(&random, 4));
        color->normalized = dc_random_below(&random, 2);
        color->bgra = color->normalized && color->components == 4 &&
                      color->type == DC_UNSIGNED_BYTE && seed % 2;
        color->stride = dc_random_below(&random, 40);
        color->offset = dc_random_below(&random, 9);
        const float scale =
            (color->normalized ? 1 : 1.0F / 300) * (dc_random_below(&random, 2) ? 1.0F : -1.0F);
        memcpy(draw->parts[0].color, (float[4]){scale, scale, scale, scale}, sizeof(float[4]));
        dc_image image = reference_image(scene, NULL, NULL);
        for (uint32_t i = 0; i < 4 * WIDTH; i++) {
            float value[4];
            assert_true(dc_element_read(scene, color, i / 4, value));
            if (isfinite(value[i % 4])) {
                assert_int_equal(image.pixels[i],
                                 lrintf(fminf(fmaxf(value[i % 4] * scale, 0), 1) * 255));
            }
        }
        dc_image_free(&image);
        dc_scene_free(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(base_instance_is_added_after_the_division),
        cmocka_unit_test(the_last_element_needs_no_whole_stride),
        cmocka_unit_test(a_fetch_past_the_end_reads_zero_and_is_reported),
        cmocka_unit_test(base_vertex_may_be_negative_and_comes_after_restart),
        cmocka_unit_test(index_plus_base_vertex_does_not_wrap),
        cmocka_unit_test(every_type_reaches_the_pixel_as_it_decodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
