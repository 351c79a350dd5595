/* Checks a renderer's own pixels against its own arrays, with no golden and no threshold. */
#include "renderer.h"

#include <drawcheck.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

static void trees_are_drawn_right(void **state) {
    (void)state;
    static uint8_t pixels[WIDTH * HEIGHT * 4];
    assert_true(draw_frame(pixels));

    /* clang-format off */
    const dc_mesh_part parts[] = {{.index_count = 6}, {.first_index = 6, .index_count = 3, .base_vertex = 4}};
    const dc_mesh_draw trees = {.name = "tree", .view_projection = view_projection,
        .positions = positions, .colors = colors, .vertex_count = VERTICES,
        .indices = indices, .index_size = 2, .index_count = INDICES,
        .parts = parts, .part_count = 2, .transforms = transforms, .instance_count = INSTANCES};
    /* clang-format on */
    const dc_pixel_layout layout = {.width = WIDTH, .height = HEIGHT};
    dc_error error;
    dc_scene *scene = dc_scene_create(WIDTH, HEIGHT, &error);
    dc_verification *result = scene && dc_scene_add_mesh(scene, &trees, &error)
                                  ? dc_scene_verify(scene, pixels, &layout, NULL, &error)
                                  : NULL;
    if (!result || !result->pass) {
        fprintf(stderr, "%s\n", result ? result->text : error.message);
        fail();
    }
    dc_verification_free(result);
    dc_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(trees_are_drawn_right)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
