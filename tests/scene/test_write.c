/* A saved draw list comes back as it was. */
#include "tests/support/loading.h"
#include "tests/support/testing.h"

#include "scene/write.h"

#include <glob.h>
#include <math.h>

static dc_scene *round_trip(const dc_scene *scene, const char *name) {
    dc_error error;
    assert_ok(dc_scene_write(scene, scratch_path(name), &error));
    dc_scene *copy = load_scene(scratch_path(name));
    assert_int_equal(copy->buffer_count, scene->buffer_count);
    assert_int_equal(copy->draw_count, scene->draw_count);
    for (uint32_t i = 0; i < scene->buffer_count; i++) {
        assert_int_equal(copy->buffers[i].size, scene->buffers[i].size);
        assert_memory_equal(copy->buffers[i].data, scene->buffers[i].data, scene->buffers[i].size);
    }
    for (uint32_t i = 0; i < scene->draw_count; i++) {
        const dc_draw *draw = &scene->draws[i];
        assert_int_equal(copy->draws[i].part_count, draw->part_count);
        /* Every field, and not the padding after the last. */
        for (uint32_t part = 0; part < draw->part_count; part++) {
            assert_memory_equal(&copy->draws[i].parts[part], &draw->parts[part],
                                offsetof(dc_part, draw_id) + sizeof draw->parts->draw_id);
        }
        assert_memory_equal(&copy->draws[i].view_projection, &draw->view_projection,
                            sizeof(dc_mat4));
        for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
            assert_same_attribute(&copy->draws[i].attributes[slot], &draw->attributes[slot]);
        }
    }
    return copy;
}

TEST(every_golden_and_a_raw_scene_come_back) {
    assert_int_equal(shell("cp -r golden/textures tests/fuzz/seeds/scene/raw.json \"$T\"").status,
                     0);
    glob_t paths;
    assert_int_equal(glob("golden/*.{json,gltf}", GLOB_BRACE, NULL, &paths), 0);
    assert_int_equal(glob(scratch_path("raw.json"), GLOB_APPEND, NULL, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        dc_scene *scene = load_scene(paths.gl_pathv[i]);
        dc_scene *copy = scene->passes ? NULL : round_trip(scene, "saved.json");
        if (copy) {
            assert_same_picture(scene, copy);
        }
        dc_scene_free(copy);
        dc_scene_free(scene);
    }
    globfree(&paths);
}

TEST(faults_and_odd_names_are_saved_too) {
    dc_scene *scene = load_scene("golden/strip-quads.json");
    dc_draw *draw = &scene->draws[0];
    strcpy(draw->name, "\"\xff\\");
    draw->parts[0].transform.m[1] = NAN;
    draw->parts[0].transform.m[2] = -INFINITY;
    draw->parts[0].transform.m[3] = -0.0F;
    draw->parts[0].instance_count = 1000;
    draw->parts[0].base_vertex = -7;
    draw->attributes[DC_SLOT_UV].stride = 0;
    draw->attributes[DC_SLOT_UV].offset = UINT64_C(1) << 46;
    draw->attributes[DC_SLOT_COLOR].divisor = 3;
    dc_scene_free(round_trip(scene, "fr\xe4me \"1\".json"));
    dc_scene_free(scene);
}

/* Version 0.1.0 wrote these: one by `run --save`, and one with a texture. */
TEST(files_of_version_1_draw_as_they_did_and_may_be_saved_over) {
    assert_int_equal(shell("cp tests/scene/version-1/* $T && $DRAWCHECK check --driver ref --out "
                           "$T/out $T/frame.json $T/textured.json")
                         .status,
                     0);
    dc_scene *scene = load_scene(scratch_path("frame.json"));
    dc_scene_free(round_trip(scene, "textured.json"));
    assert_int_equal(shell("test ! -e $T/textured.texture-0.png").status, 0);
    dc_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_golden_and_a_raw_scene_come_back),
        cmocka_unit_test(faults_and_odd_names_are_saved_too),
        cmocka_unit_test(files_of_version_1_draw_as_they_did_and_may_be_saved_over),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
