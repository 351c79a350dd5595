#include "tests/support/sample_scenes.h"

#include "tests/support/drawing.h"
#include "tests/support/loading.h"
#include "tests/support/testing.h"

const char *write_sample_scene(void) {
    return write_quoted(
        "sample.json",
        "{'size': [96, 72], 'background': [0.1, 0.1, 0.2, 1],"
        " 'camera': {'eye': [1, 5, 9], 'near': 1, 'far': 40},"
        " 'ambient': [0.2, 0.2, 0.2], 'lights': [{'direction': [1, 2, 2]}],"
        " 'meshes': {"
        "  'lamp': {'parts': ["
        "    {'shape': {'type': 'sphere', 'segments': 6, 'colors': [1, 0, 0, 1, 1, 1, 0, 1]}},"
        "    {'shape': 'icosahedron', 'position': [0.2, 0.7, 0], 'color': [0.4, 1, 0.4]},"
        "    {'shape': {'type': 'sphere', 'segments': 4}, 'position': [0.7, 0, 0.2]}]},"
        "  'ball': {'shape': {'type': 'sphere', 'segments': 24,"
        "                     'colors': [0, 0.5, 1, 1, 1, 1, 1, 1]}}},"
        " 'draws': ["
        "  {'mesh': 'lamp', 'cull': 'back', 'instances': {"
        "    'grid': {'count': [4, 1, 3], 'spacing': [2, 0, 2]}, 'seed': 1, 'random': {"
        "    'yaw': [0, 360], 'stretch': [1.2, 2], 'colors': [1, 0.5, 0.5, 1, 0.5, 0.5, 1, 1]}}},"
        "  {'mesh': 'ball', 'cull': 'back', 'instances': {"
        "    'positions': [-2, 1, 1, 2, 1, 3, 0, 2, -1, 1, 0.5, 4], 'scales': [2, 1.2, 2]}}]}");
}

dc_mistaken make_mistake(const dc_scene *scene, const char *name) {
    dc_error error;
    dc_mistaken mistaken;
    assert_ok(
        dc_mistake_make_named(scene, name, (dc_scope){DC_ALL, DC_ALL, false}, &mistaken, &error));
    return mistaken;
}

dc_diagnosis diagnose_image(const dc_scene *scene, const dc_image *image,
                            dc_verdict_options options) {
    dc_error error;
    dc_renderer *renderer = dc_renderer_create(&(dc_renderer_options){.threads = 1}, &error);
    dc_judge *judge = renderer ? dc_judge_create(renderer, &error) : NULL;
    dc_verdict verdict;
    dc_diagnosis diagnosis;
    assert_ok(judge && dc_judge_image(judge, scene, image, &options, &verdict, &error) &&
              dc_diagnose(renderer, judge, scene, image, &options, &verdict, &diagnosis, &error));
    dc_judge_destroy(judge);
    dc_renderer_destroy(renderer);
    return diagnosis;
}

dc_image multisampled_image(const dc_scene *scene) {
    /* Mirrored from the pattern that the tests of presence use. */
    static const float samples[4][2] = {{1, -3}, {-3, -1}, {3, 1}, {-1, 3}};
    dc_error error;
    dc_image images[4];
    for (int i = 0; i < 4; i++) {
        dc_scene *moved = dc_scene_derive(scene, &error);
        assert_ok(moved);
        dc_mat4 shift = dc_mat4_identity();
        shift.m[12] = samples[i][0] / 4 / (float)scene->width;
        shift.m[13] = samples[i][1] / 4 / (float)scene->height;
        for (dc_draw *draw = moved->draws; draw < moved->draws + moved->draw_count; draw++) {
            draw->view_projection = dc_mat4_multiply(&shift, &draw->view_projection);
        }
        images[i] = reference_image(moved, NULL, NULL);
        dc_scene_free(moved);
    }
    for (size_t at = 0; at < 4 * dc_image_area(images); at++) {
        images[0].pixels[at] = (uint8_t)((images[0].pixels[at] + images[1].pixels[at] +
                                          images[2].pixels[at] + images[3].pixels[at] + 2) /
                                         4);
    }
    for (int i = 1; i < 4; i++) {
        dc_image_free(&images[i]);
    }
    return images[0];
}
