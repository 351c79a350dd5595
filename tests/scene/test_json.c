/* The JSON reader: what each key does to the draw list, and what each slip is called. */
#include "tests/support/drawing.h"
#include "tests/support/loading.h"
#include "tests/support/testing.h"

#include "base/memory.h"

#include <math.h>

#define TRIANGLE "'positions': [0,0,0, 1,0,0, 0,1,0]"

static const char *one_draw(const char *mesh, const char *draw) {
    return write_quoted("scene.json",
                        "{'size': [48, 32], 'meshes': {'m': {%s}}, 'draws': [{'mesh': 'm'%s%s}]}",
                        mesh, *draw ? ", " : "", draw);
}

TEST(parts_share_arrays_and_draws_share_a_mesh) {
    dc_scene *scene = load_scene(write_quoted(
        "scene.json", "%s",
        "{'version': 1, 'size': [32, 20], 'background': [0, 0.5, 1, 0.25], 'meshes': {'tuft': "
        "{" TRIANGLE ", 'indices': [0,1,2, 2,1,0, 0,1,2], 'parts': [{'index_count': 3}, "
        "{'first_index': 3, 'base_vertex': -1,"
        " 'color': [1, 0.5, 1], 'position': [1, 2, 3]}]}}, 'draws': [{'mesh': 'tuft'}, {'mesh': "
        "'tuft', 'cull': 'back',"
        " 'color': [0.5, 0.5, 0.5, 1], 'instances': {'positions': [0,0,0, 4,5,6], 'colors': "
        "[1,1,1,1, 0,1,0,1]}}]}"));
    assert_true(scene->width == 32 && scene->height == 20 && scene->background[3] == 0.25F);
    const dc_draw *draw = &scene->draws[1];
    const dc_part *part = &draw->parts[1];
    assert_string_equal(draw->name, "tuft");
    assert_true(scene->draws[0].cull == DC_CULL_NONE && draw->cull == DC_CULL_BACK);
    assert_int_equal(draw->index_buffer, scene->draws[0].index_buffer);
    assert_true(part->index_offset == 6 && part->count == 6 && part->base_vertex == -1);
    assert_true(part->instance_count == 2 && part->color[1] == 0.25F && part->transform.m[14] == 3);
    assert_true(scene->draws[0].parts[1].instance_count == 1 &&
                scene->draws[0].parts[1].color[1] == 0.5F);
    ASSERT_ELEMENT(scene, 1, DC_SLOT_MATRIX + 3, 1, 4, 5, 6, 1);
    ASSERT_ELEMENT(scene, 1, DC_SLOT_INSTANCE_COLOR, 1, 0, 1, 0, 1);
    dc_scene_free(scene);
}

TEST(indices_keep_a_natural_width) {
    write_bytes("i.bin", (uint8_t[]){0, 1, 2, 0}, 4);
    static const struct {
        const char *mesh;
        uint32_t size, restart_index;
    } CASES[] = {
        {TRIANGLE ", 'indices': [65534]", 2, 0},
        {TRIANGLE ", 'indices': [65535]", 4, 0},
        {TRIANGLE ", 'indices': [65535], 'restart': true", 2, 65535},
        {TRIANGLE ", 'indices': [255], 'index_type': 'u8', 'restart': true", 1, 255},
        {TRIANGLE ", 'indices': {'file': 'i.bin', 'type': 'u8'}", 1, 0},
        {TRIANGLE ", 'indices': {'file': 'i.bin', 'type': 'u16'}", 2, 0},
        {TRIANGLE ", 'indices': {'file': 'i.bin', 'type': 'u32'}", 4, 0},
        {"'shape': 'icosahedron', 'index_type': 'u8', 'subdivide': 2", 1, 0},
        {"'shape': 'icosahedron', 'index_type': 'u8', 'subdivide': 3", 2, 0},
        {"'shape': 'icosahedron', 'index_type': 'u8', 'subdivide': 7", 4, 0},
    };
    for (size_t i = 0; i < DC_COUNT(CASES); i++) {
        dc_scene *scene = load_scene(one_draw(CASES[i].mesh, ""));
        assert_int_equal(scene->draws[0].index_size, CASES[i].size);
        assert_int_equal(scene->draws[0].restart_index, CASES[i].restart_index);
        dc_scene_free(scene);
    }
}

TEST(any_array_may_be_a_file) {
    write_bytes("p.bin", (uint16_t[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 18);
    write_bytes("c.bin", (uint8_t[]){255, 51, 0, 255}, 4);
    write_bytes("t.bin", (float[]){2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, 64);
    dc_scene *files =
        load_scene(one_draw("'positions': {'file': 'p.bin', 'type': 'u16'}, 'parts': "
                            "[{'transform': {'file': 't.bin', 'type': 'f32'}}]",
                            "'instances': {'transforms': {'file': 't.bin', 'type': 'f32'}, "
                            "'colors': {'file': 'c.bin', 'type': 'u8', 'normalized': true}}"));
    dc_scene *listed =
        load_scene(one_draw("'positions': [0,0,0, 4,0,0, 0,1,0]", "'color': [1, 0.2, 0]"));
    assert_same_picture(files, listed);
    dc_scene_free(files);
    dc_scene_free(listed);
    assert_refused(one_draw(TRIANGLE, "'color': {'file': 'c.bin', 'type': 'u8'}"),
                   "\"normalized\": true");
    assert_refused(one_draw("'positions': {'file': 'p.bin', 'type': 'f32'}", ""), "18 bytes");
}

TEST(counts_follow_the_base_instance_and_the_divisor) {
    dc_scene *scene = load_scene(
        one_draw(TRIANGLE ", 'parts': [{}, {'base_instance': 4}, {'instance_count': 0}]",
                 "'instances': {'grid': {'count': [5, 1, 1]}, 'base_instance': 2, 'divisor': 3}"));
    const dc_part *parts = scene->draws[0].parts;
    assert_true(parts[0].base_instance == 2 && parts[0].instance_count == 9);
    assert_true(parts[1].base_instance == 4 && parts[1].instance_count == 3);
    assert_int_equal(parts[2].instance_count, 0);
    assert_int_equal(scene->draws[0].attributes[DC_SLOT_MATRIX + 2].divisor, 3);
    dc_scene_free(scene);
}

TEST(a_camera_has_the_aspect_of_the_size_asked_for) {
    const char *path = write_quoted("scene.json", "%s",
                                    "{'camera': {'eye': [0, 0, 2], 'fov_y': 90, 'near': 1, 'far': "
                                    "3}, 'draws': [{'mesh': {" TRIANGLE "}}]}");
    dc_error error;
    dc_scene *scene = dc_scene_load(path, &(dc_load_options){.width = 40, .height = 10}, &error);
    assert_ok(scene);
    float clip[4];
    dc_mat4_apply(&scene->draws[0].view_projection, (float[]){4, 1, 1, 1}, clip);
    const float top_right_near[4] = {1, 1, -1, 1};
    for (int i = 0; i < 4; i++) {
        assert_true(fabsf(clip[i] - top_right_near[i]) < 1e-6F);
    }
    dc_scene_free(scene);
}

TEST(with_no_camera_the_scene_is_framed_at_any_scale) {
    static const char *const PLACES[] = {
        "'instances': {'positions': [0,0,0], 'scales': [1e-4, 1e-4, 1e-4]}",
        "'instances': {'positions': [5000,0,0, 5003,1,0]}",
        ("'instances': {'grid': {'count': [1, 9, 2], 'spacing': [1e5, 1e5, 1e5]}, "
         "'scales': [9e4, 9e4, 9e4]}")};
    for (size_t i = 0; i < DC_COUNT(PLACES); i++) {
        dc_scene *scene = load_scene(one_draw("'shape': 'cube'", PLACES[i]));
        dc_image image = reference_image(scene, NULL, NULL);
        uint32_t rows_drawn = 0;
        for (uint32_t y = 0; y < image.height; y++) {
            bool drawn = false;
            for (uint32_t x = 0; x < image.width; x++) {
                const bool border =
                    x == 0 || y == 0 || x == image.width - 1 || y == image.height - 1;
                assert_false(border && dc_image_at(&image, x, y)[0]);
                drawn |= dc_image_at(&image, x, y)[0] != 0;
            }
            rows_drawn += drawn;
        }
        assert_in_range(rows_drawn, image.height / 2, image.height);
        dc_image_free(&image);
        dc_scene_free(scene);
    }
}

TEST(lights_reach_only_meshes_with_normals) {
    dc_scene *scene = load_scene(write_quoted("scene.json", "%s",
                                              "{'lights': [{'direction': [0, 3, 4]}, {'position': "
                                              "[1, 2, 3]}], 'draws': [{'mesh': {'shape': 'cube'}},"
                                              " {'mesh': {" TRIANGLE
                                              "}}, {'mesh': {'shape': 'cube'}, 'lit': false}]}"));
    assert_true(scene->draws[0].lit && !scene->draws[1].lit && !scene->draws[2].lit);
    assert_memory_equal(scene->lights[0].position, ((float[]){0, 0.6F, 0.8F, 0}), sizeof(float[4]));
    assert_memory_equal(scene->lights[1].position, ((float[]){1, 2, 3, 1}), sizeof(float[4]));
    dc_scene_free(scene);
}

TEST(a_slip_is_named_with_its_place) {
    static const char *const SLIPS[][3] = {
        {TRIANGLE ", 'indicies': []", "",
         "meshes.m: unknown key \"indicies\"; did you mean \"indices\"?"},
        {TRIANGLE ", 'parts': [{'baseVertex': 1}]", "", "did you mean \"base_vertex\""},
        {TRIANGLE, "'instances': {'colours': []}",
         "draws[0].instances: unknown key \"colours\"; did you mean \"colors\""},
        {TRIANGLE, "'texture': {'file': 'a.png', 'filter': 'cubic'}",
         "texture.filter: \"cubic\" is not one of: nearest, linear, trilinear"},
        {TRIANGLE, "'texture': {'file': 'a.png'}", "a.png: No such file"},
        {TRIANGLE, "'instances': {'transforms': [1, 0]}",
         "has 2 numbers, but needs a multiple of 16"},
        {TRIANGLE, "'instances': {'transforms': [], 'grid': {}}", "cannot be used together"},
        {TRIANGLE, "'instances': {'positions': [0,0,0], 'weights': [1]}", "no \"morph_targets\""},
        {TRIANGLE, "'instances': {'on': 'm'}", "terrain"},
        {TRIANGLE, "'instances': {'on': 'n'}", "no mesh \"n\"; did you mean \"m\""},
        {TRIANGLE, "'camera': {'eye': [0, 5, 0]}", "looks along \"up\""},
        {TRIANGLE, "'cull': 'back', 'cull': 'none'", "duplicate"},
        {TRIANGLE, "'\\u001b[2J': 1", "\"%1B[2J\""},
        {"'positions': [[0, 0, 0]]", "",
         "meshes.m.positions[0]: must be a number, not a list: write all"},
        {TRIANGLE ", 'indices': [0, 1.5]", "", "indices[1]: must be a whole number"},
        {TRIANGLE ", 'indices': [256], 'index_type': 'u8'", "", "256 does not fit"},
        {TRIANGLE ", 'indices': [0, 1, 3], 'subdivide': 1", "", "vertex 3 is past the end"},
        {"'uvs': []", "", "\"positions\" is missing"},
        {TRIANGLE ",", "", "line 1, column"},
    };
    for (size_t i = 0; i < DC_COUNT(SLIPS); i++) {
        assert_refused(one_draw(SLIPS[i][0], SLIPS[i][1]), SLIPS[i][2]);
    }
    assert_refused(write_quoted("scene.json", "{'version': 3, 'holograms': []}"),
                   "reads up to version 2");
    assert_refused(write_quoted("scene.json", "[]"), "must be an object");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_share_arrays_and_draws_share_a_mesh),
        cmocka_unit_test(indices_keep_a_natural_width),
        cmocka_unit_test(any_array_may_be_a_file),
        cmocka_unit_test(counts_follow_the_base_instance_and_the_divisor),
        cmocka_unit_test(a_camera_has_the_aspect_of_the_size_asked_for),
        cmocka_unit_test(with_no_camera_the_scene_is_framed_at_any_scale),
        cmocka_unit_test(lights_reach_only_meshes_with_normals),
        cmocka_unit_test(a_slip_is_named_with_its_place),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
