/* Every technique draws what the reference does, or skips for a reason that is expected. They run
 * on the driver that scripts/with-driver.sh sets up; without it on softpipe, which compiles the
 * many small shaders fastest. */
#include "tests/support/testing.h"

#include "base/memory.h"
#include "base/random.h"
#include "compare/verdict.h"
#include "gl/job.h"
#include "tests/support/awkward_scene.h"
#include "tests/support/drawing.h"
#include "tests/support/random_scene.h"

#include <stdio.h>

static dc_gl_driver *driver;
static dc_renderer *renderer;
static dc_judge *judge;

static int open_all(void **state) {
    (void)state;
    dc_error error;
    if (!getenv(DC_DRIVER_VARIABLE)) {
        setenv(DC_DRIVER_VARIABLE, "egl", 1);
        setenv("GALLIUM_DRIVER", "softpipe", 1);
    }
    driver = dc_gl_driver_open(NULL, &error);
    renderer = driver ? dc_renderer_create(&(dc_renderer_options){.threads = 1}, &error) : NULL;
    judge = renderer ? dc_judge_create(renderer, &error) : NULL;
    assert_ok(judge);
    return 0;
}

static int close_all(void **state) {
    (void)state;
    dc_judge_destroy(judge);
    dc_renderer_destroy(renderer);
    dc_gl_driver_close(driver);
    return 0;
}

static bool is_right(const dc_scene *scene, const dc_image *image, const dc_precision *precision,
                     dc_error *error) {
    dc_verdict verdict;
    const dc_verdict_options options = {.precision = *precision};
    return dc_judge_image(judge, scene, image, &options, &verdict, error) &&
           (verdict.pass || dc_fail(error, "%u wrong pixels", (unsigned)verdict.wrong_pixels));
}

/* docs/drivers.md describes each. */
static bool meets_driver_bug(const char *scene, const char *technique) {
    static const struct {
        const char *renderer, *scene_word, *technique;
    } bugs[] = {
        {"softpipe", "points", NULL},
        {"softpipe", "instances", "texture-buffer"},
        {"ANGLE", "divided", "indirect"},
        {"zink (SwiftShader", "transparent", "fixed-function"},
        {"zink (SwiftShader", "random", "fixed-function"},
    };
    for (size_t i = 0; i < DC_COUNT(bugs); i++) {
        if (strstr(dc_gl_driver_description(driver), bugs[i].renderer) &&
            dc_lists_word(scene, bugs[i].scene_word) &&
            (!bugs[i].technique || strcmp(technique, bugs[i].technique) == 0)) {
            return true;
        }
    }
    return false;
}

/* Returns how many techniques went wrong. A lack of the driver's is no fault of a technique's. */
static int draw_by_all(const dc_scene *scene, const char *name, const char *may_skip) {
    int failures = 0;
    dc_image image = {0};
    for (size_t i = 0; dc_technique_at(i); i++) {
        const dc_technique *technique = dc_technique_at(i);
        dc_error error;
        dc_precision precision;
        if (meets_driver_bug(name, technique->name) ||
            !dc_technique_context(technique, driver, &error)) {
            continue;
        }
        const dc_outcome outcome =
            dc_gl_render(driver, technique, scene, &image, &precision, &error);
        const bool excused = outcome == DC_SKIPPED && (dc_lists_word(may_skip, technique->name) ||
                                                       strstr(error.message, "the driver lacks") ||
                                                       strstr(error.message, "vertex attributes"));
        if (!excused && (outcome != DC_DONE || !is_right(scene, &image, &precision, &error))) {
            print_error("%s by %s: %s\n", name, technique->name, error.message);
            failures++;
        }
    }
    dc_image_free(&image);
    return failures;
}

static int draw_twisted(const char *twists, const char *may_skip) {
    dc_scene *scene = awkward_scene(twists);
    const int failures = draw_by_all(scene, twists, may_skip);
    dc_scene_free(scene);
    return failures;
}

TEST(each_twist_alone) {
    int failures = 0;
    for (size_t i = 0; twist_at(i); i++) {
        failures += draw_twisted(twist_at(i)->name, twist_at(i)->may_skip);
    }
    assert_int_equal(failures, 0);
}

/* DRAWCHECK_TEST_SEEDS asks for a longer search. */
static uint64_t seed_count(uint64_t usual) {
    const char *count = getenv("DRAWCHECK_TEST_SEEDS");
    return count ? strtoull(count, NULL, 10) : usual;
}

TEST(twists_together) {
    int failures = draw_twisted("masked transparent followed", "") +
                   draw_twisted("colored tinted textured overlaid lit morphed jointed sheared", "");
    for (uint64_t seed = 0; seed < seed_count(8); seed++) {
        dc_random random = {seed};
        char twists[1024] = "";
        char may_skip[1024] = "";
        for (size_t i = 0; twist_at(i); i++) {
            if (dc_random_below(&random, *twist_at(i)->may_skip ? 12 : 4) == 0) {
                snprintf(twists + strlen(twists), 32, "%s ", twist_at(i)->name);
                snprintf(may_skip + strlen(may_skip), 128, "%s ", twist_at(i)->may_skip);
            }
        }
        failures += draw_twisted(twists, may_skip);
    }
    assert_int_equal(failures, 0);
}

TEST(random_scenes) {
    for (uint64_t seed = 0; seed < seed_count(3); seed++) {
        dc_error error;
        dc_scene *scene = random_scene(
            seed, RANDOM_TEXTURES | RANDOM_LIGHTS | RANDOM_BLENDING | RANDOM_MORPHS | RANDOM_STATES,
            &error);
        assert_ok(scene);
        require(draw_by_all(scene, "a random scene", "fixed-function") == 0, "seed %u",
                (unsigned)seed);
        dc_scene_free(scene);
    }
}

static uint64_t draw_calls(const dc_scene *scene, const char *name) {
    dc_error error;
    const dc_technique *technique = dc_technique_find(name, &error);
    if (!dc_technique_context(technique, driver, &error)) {
        return UINT64_MAX;
    }
    dc_gl_job *job;
    assert_ok(dc_gl_job_create(driver, technique, scene, NULL, &job, &error) == DC_DONE &&
              dc_gl_job_draw(job, &error));
    const uint64_t calls = dc_gl_job_draw_calls(job);
    dc_gl_job_destroy(job);
    return calls;
}

TEST(draw_calls_are_counted) {
    static const struct {
        const char *technique;
        uint64_t calls;
    } expected[] = {{"attribute", 2}, {"uniform", 12}, {"uniform-array", 2},   {"indirect", 1},
                    {"pseudo", 12},   {"merged", 1},   {"fixed-function", 12}, {"es3", 2}};
    dc_scene *scene = awkward_scene("jointed");
    for (size_t i = 0; i < DC_COUNT(expected); i++) {
        const uint64_t calls = draw_calls(scene, expected[i].technique);
        assert_true(calls == expected[i].calls || calls == UINT64_MAX);
    }
    dc_scene_free(scene);
}

/* One point for each pixel of a 320x240 image, so that every instance or vertex is seen. */
enum {
    WIDTH = 320,
    HEIGHT = 240,
    PIXELS = WIDTH * HEIGHT
};

static dc_scene *field_of_points(bool instanced) {
    static float places[PIXELS][3];
    static float colors[PIXELS][4];
    dc_random random = {1};
    for (int i = 0; i < PIXELS; i++) {
        const int row = i / WIDTH;
        places[i][0] = (float)(i % WIDTH) + 0.5F;
        places[i][1] = (float)row + 0.5F;
        for (int channel = 0; channel < 4; channel++) {
            colors[i][channel] = (float)dc_random_between(&random, 0, 1);
        }
    }
    dc_scene *scene = empty_scene(WIDTH, HEIGHT);
    if (instanced) {
        dc_draw *draw = add_pixel_draw(scene, DC_POINTS, (const float[3]){0}, 1);
        draw->parts[0].instance_count = PIXELS;
        bind_floats(scene, draw, DC_SLOT_MATRIX + 3, (const float *)places, PIXELS, 3, 1);
        bind_floats(scene, draw, DC_SLOT_INSTANCE_COLOR, (const float *)colors, PIXELS, 4, 1);
        return scene;
    }
    /* Two blended instances of a mesh with 32-bit indices, whose order then shows. */
    static uint32_t indices[PIXELS];
    for (uint32_t i = 0; i < PIXELS; i++) {
        indices[i] = i * 7 % PIXELS;
    }
    static const float shifts[2][3] = {{0}, {0, 3, 0}};
    dc_error error;
    dc_draw *draw = add_pixel_draw(scene, DC_POINTS, (const float *)places, PIXELS);
    assert_ok(dc_scene_add_buffer(scene, indices, sizeof indices, &draw->index_buffer, &error));
    bind_floats(scene, draw, DC_SLOT_COLOR, (const float *)colors, PIXELS, 4, 0);
    bind_floats(scene, draw, DC_SLOT_MATRIX + 3, (const float *)shifts, 2, 3, 1);
    draw->index_size = sizeof *indices;
    draw->parts[0].instance_count = 2;
    draw->alpha = DC_ALPHA_BLEND;
    draw->depth_test = DC_DEPTH_OFF;
    return scene;
}

TEST(more_instances_than_a_table_holds) {
    dc_scene *scene = field_of_points(true);
    assert_int_equal(draw_by_all(scene, "many instances", ""), 0);
    assert_true(draw_calls(scene, "uniform-block") > 1);
    dc_scene_free(scene);
}

TEST(more_vertices_than_16_bits_reach) {
    dc_scene *scene = field_of_points(false);
    assert_int_equal(draw_by_all(scene, "many vertices", ""), 0);
    assert_true(draw_calls(scene, "es2") >= 4);
    dc_scene_free(scene);
}

TEST(nothing_to_draw) {
    dc_error error;
    dc_scene *scene = empty_scene(3, 3);
    assert_int_equal(draw_by_all(scene, "no draws", ""), 0);
    add_pixel_draw(scene, DC_TRIANGLES, (const float[3]){0}, 0);
    assert_ok(dc_scene_add_draw(scene, "no parts", &error));
    assert_int_equal(draw_by_all(scene, "empty draws", "pseudo"), 0);
    dc_scene_free(scene);
}

TEST(merging_is_bounded) {
    dc_error error;
    dc_image image = {0};
    dc_scene *scene = empty_scene(8, 8);
    add_pixel_draw(scene, DC_TRIANGLES, (const float[9]){0}, 3)->parts[0].instance_count = 40000000;
    assert_int_equal(
        dc_gl_render(driver, dc_technique_find("merged", &error), scene, &image, NULL, &error),
        DC_SKIPPED);
    assert_contains(error.message, "more than 512 MiB");
    dc_scene_free(scene);
}

TEST(every_frame_is_the_same) {
    dc_error error;
    dc_scene *scene = awkward_scene("tinted masked lit batched followed");
    dc_image images[2] = {{0}};
    for (size_t i = 0; dc_technique_at(i); i++) {
        dc_gl_job *job;
        const dc_gl_options options = {.refill = i % 2 == 0};
        if (dc_gl_job_create(driver, dc_technique_at(i), scene, &options, &job, &error) !=
            DC_DONE) {
            assert_null(dc_technique_context(dc_technique_at(i), driver, &error));
            continue;
        }
        for (int frame = 0; frame < 2; frame++) {
            assert_ok(dc_gl_job_draw(job, &error) && dc_gl_job_read(job, &images[frame], &error));
        }
        assert_ok(is_right(scene, &images[0], &job->context->precision, &error));
        assert_memory_equal(images[0].pixels, images[1].pixels, dc_image_area(&images[0]) * 4);
        dc_gl_job_destroy(job);
    }
    dc_image_free(&images[0]);
    dc_image_free(&images[1]);
    dc_scene_free(scene);
}

/* Zink 22 reads freed memory after a context is destroyed, and sometimes crashes. */
static void empty_the_shader_cache(void) {
    if (strstr(dc_gl_driver_description(driver), "zink")) {
        skip();
    }
    dc_gl_driver_reset(driver);
}

static size_t cached_shaders(void) {
    dc_error error;
    const dc_gl_context *context =
        dc_technique_context(dc_technique_default(driver), driver, &error);
    assert_ok(context);
    size_t count = 0;
    for (const dc_gl_shader *shader = context->shaders; shader; shader = shader->next) {
        count++;
    }
    return count;
}

static dc_image image_of(const dc_scene *scene, bool share_shaders) {
    dc_error error;
    dc_image image = {0};
    dc_gl_job *job;
    const dc_gl_options options = {.share_shaders = share_shaders};
    assert_ok(dc_gl_job_create(driver, dc_technique_default(driver), scene, &options, &job,
                               &error) == DC_DONE &&
              dc_gl_job_draw(job, &error) && dc_gl_job_read(job, &image, &error));
    dc_gl_job_destroy(job);
    return image;
}

TEST(a_superset_serves_and_changes_no_pixel) {
    static const char *const subsets[] = {"plain",    "colored",  "tinted", "overbright",
                                          "textured", "overlaid", "lit",    "blended overlaid"};
    empty_the_shader_cache();
    dc_scene *everything = awkward_scene("colored tinted textured overlaid floodlit");
    everything->draws[0].alpha = DC_ALPHA_OPAQUE;
    for (size_t i = 0; i < DC_COUNT(subsets); i++) {
        dc_scene *scene = awkward_scene(subsets[i]);
        dc_image images[] = {image_of(everything, true), image_of(scene, true), {0}};
        assert_int_equal(cached_shaders(), 1);
        images[2] = image_of(scene, false);
        assert_int_equal(cached_shaders(), 2);
        require(memcmp(images[1].pixels, images[2].pixels, dc_image_area(&images[1]) * 4) == 0,
                "%s differs", subsets[i]);
        for (size_t k = 0; k < 3; k++) {
            dc_image_free(&images[k]);
        }
        dc_scene_free(scene);
        empty_the_shader_cache();
    }
    dc_scene_free(everything);
}

TEST(light_counts_round_up_to_sets) {
    static const uint32_t sets[DC_MAX_LIGHTS + 1] = {0,  1,  2,  4,  4,  8,  8,  8, 8,
                                                     16, 16, 16, 16, 16, 16, 16, 16};
    empty_the_shader_cache();
    dc_scene *scene = awkward_scene("floodlit");
    for (uint32_t lights = 0; lights <= DC_MAX_LIGHTS; lights++) {
        assert_int_equal(dc_light_set(lights), sets[lights]);
        scene->light_count = lights < 11 ? lights : 11;
        dc_image image = image_of(scene, false);
        dc_error error;
        assert_ok(is_right(scene, &image, &(dc_precision){0}, &error));
        dc_image_free(&image);
    }
    assert_int_equal(cached_shaders(), 6);
    dc_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_twist_alone),
        cmocka_unit_test(twists_together),
        cmocka_unit_test(random_scenes),
        cmocka_unit_test(draw_calls_are_counted),
        cmocka_unit_test(more_instances_than_a_table_holds),
        cmocka_unit_test(more_vertices_than_16_bits_reach),
        cmocka_unit_test(nothing_to_draw),
        cmocka_unit_test(merging_is_bounded),
        cmocka_unit_test(every_frame_is_the_same),
        cmocka_unit_test(a_superset_serves_and_changes_no_pixel),
        cmocka_unit_test(light_counts_round_up_to_sets),
    };
    return cmocka_run_group_tests(tests, open_all, close_all);
}
