#include "base/memory.h"
#include "base/random.h"
#include "compare/diagnosis.h"
#include "tests/support/drawing.h"
#include "tests/support/loading.h"
#include "tests/support/sample_scenes.h"
#include "tests/support/testing.h"

static dc_diagnosis diagnose_mistaken(const dc_scene *scene, dc_mistaken *mistaken,
                                      dc_verdict_options options) {
    dc_image image = reference_image(mistaken->scene, NULL, NULL);
    const dc_diagnosis diagnosis = diagnose_image(scene, &image, options);
    dc_image_free(&image);
    dc_mistaken_free(mistaken);
    return diagnosis;
}

static const dc_finding *find_mistake(const dc_diagnosis *diagnosis, const char *id) {
    size_t i = 0;
    while (i < diagnosis->mistakes.count && strcmp(diagnosis->mistakes.items[i].id, id) != 0) {
        i++;
    }
    require(i < diagnosis->mistakes.count, "%s is not among the %zu named", id, i);
    return &diagnosis->mistakes.items[i];
}

TEST(each_mistake_is_named) {
    dc_scene *scene = load_scene(write_sample_scene());
    for (size_t i = 0; dc_mistake_id_at(i); i++) {
        dc_mistaken mistaken = make_mistake(scene, dc_mistake_id_at(i));
        dc_diagnosis diagnosis = diagnose_mistaken(scene, &mistaken, (dc_verdict_options){0});
        find_mistake(&diagnosis, dc_mistake_id_at(i));
        assert_int_equal(diagnosis.unexplained.count, 0);
        dc_diagnosis_free(&diagnosis);
    }
    dc_scene_free(scene);
}

TEST(a_mistake_in_one_part_blames_that_part_alone) {
    dc_error error;
    dc_scene *scene = load_scene(write_sample_scene());
    const char *const ids[] = {"part-transform-missing", "base-vertex-missing", "divisor-wrong"};
    for (size_t i = 0; i < 2 * DC_COUNT(ids); i++) {
        dc_mistaken mistaken;
        assert_ok(
            dc_mistake_make_named(scene, ids[i / 2], (dc_scope){0, 1, false}, &mistaken, &error));
        dc_diagnosis diagnosis =
            diagnose_mistaken(scene, &mistaken, (dc_verdict_options){.coverage_only = i % 2});
        assert_int_equal(find_mistake(&diagnosis, ids[i / 2])->place.part, 1);
        assert_true(diagnosis.culprit_count > 0);
        for (size_t c = 0; c < diagnosis.culprit_count; c++) {
            assert_int_equal(diagnosis.culprits[c].place.draw, 0);
            assert_int_equal(diagnosis.culprits[c].place.part, 1);
        }
        dc_diagnosis_free(&diagnosis);
    }
    dc_scene_free(scene);
}

TEST(the_instance_count_is_inferred) {
    dc_scene *scene = load_scene(write_sample_scene());
    dc_mistaken mistaken = make_mistake(scene, "instance-count=7");
    dc_diagnosis diagnosis = diagnose_mistaken(scene, &mistaken, (dc_verdict_options){0});
    assert_string_equal(diagnosis.mistakes.items[0].id, "instance-count");
    assert_contains(diagnosis.mistakes.items[0].predicate, "count of 7 in place of 12");
    assert_int_equal(diagnosis.culprits[0].place.instance, 7);
    for (size_t c = 0; c < diagnosis.culprit_count; c++) {
        assert_true(diagnosis.culprits[c].place.instance >= 7);
        assert_int_equal(diagnosis.culprits[c].problem, DC_PROBLEM_MISSING);
    }
    dc_diagnosis_free(&diagnosis);
    dc_scene_free(scene);
}

/* Part 1 falls into part 0's plane, and this driver lets the later one win in every other row. */
TEST(a_mistake_that_makes_parts_coincide_is_named) {
    dc_scene *scene = load_scene(write_quoted(
        "ties.json",
        "{'size': [96, 72], 'draws': [{'instances': {'grid': {'count': [3, 1, 2], 'spacing': [2, "
        "0, 2]}},"
        " 'mesh': {'positions': [0,0,0, 1,0,0, 1,1,0, 0,1,0,  0,1,0, 0.6,1,0, 0.6,1.6,0, 0,1.6,0],"
        "  'indices': [0,1,2, 2,3,0,  0,1,2, 2,3,0],"
        "  'parts': [{'index_count': 6, 'color': [0, 1, 0]},"
        "            {'first_index': 6, 'base_vertex': 4, 'color': [1, 0, 0]}]}}]}"));
    dc_mistaken mistaken = make_mistake(scene, "base-vertex-missing");
    dc_image image = reference_image(mistaken.scene, NULL, NULL);
    mistaken.scene->draws[0].depth_test = DC_DEPTH_LEQUAL;
    dc_image later = reference_image(mistaken.scene, NULL, NULL);
    for (uint32_t y = 0; y < image.height; y += 2) {
        memcpy(dc_image_at(&image, 0, y), dc_image_at(&later, 0, y), (size_t)4 * image.width);
    }
    dc_diagnosis diagnosis = diagnose_image(scene, &image, (dc_verdict_options){0});
    dc_image_free(&image);
    dc_image_free(&later);
    dc_mistaken_free(&mistaken);
    find_mistake(&diagnosis, "base-vertex-missing");
    dc_diagnosis_free(&diagnosis);
    dc_scene_free(scene);
}

static void swap_red_and_blue(uint8_t *pixel, dc_random *random) {
    (void)random;
    const uint8_t red = pixel[0];
    pixel[0] = pixel[2];
    pixel[2] = red;
}

static void clear_alpha(uint8_t *pixel, dc_random *random) {
    (void)random;
    pixel[3] = 0;
}

static void scramble(uint8_t *pixel, dc_random *random) {
    pixel[dc_random_below(random, 3)] = (uint8_t)dc_random_next(random);
}

static void darken(uint8_t *pixel, dc_random *random) {
    (void)random;
    pixel[1] /= 2;
}

TEST(faults_of_the_picture_are_named_and_noise_is_not) {
    const struct {
        void (*spoil)(uint8_t *pixel, dc_random *random);
        const char *id;
    } cases[] = {{swap_red_and_blue, "red-blue-swapped"},
                 {clear_alpha, "alpha-only"},
                 {scramble, NULL},
                 {darken, NULL}};
    dc_scene *scene = load_scene(write_sample_scene());
    for (size_t i = 0; i < DC_COUNT(cases); i++) {
        dc_image image = reference_image(scene, NULL, NULL);
        dc_random random = {i};
        for (size_t at = 0; at < dc_image_area(&image); at++) {
            cases[i].spoil(image.pixels + 4 * at, &random);
        }
        dc_diagnosis diagnosis = diagnose_image(scene, &image, (dc_verdict_options){0});
        require(diagnosis.mistakes.count <= (cases[i].id != NULL), "case %zu: %s", i,
                dc_finding_message(diagnosis.mistakes.items).text);
        if (cases[i].id) {
            find_mistake(&diagnosis, cases[i].id);
            assert_int_equal(diagnosis.culprit_count, 0);
        }
        dc_diagnosis_free(&diagnosis);
        dc_image_free(&image);
    }
    dc_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_is_named),
        cmocka_unit_test(a_mistake_in_one_part_blames_that_part_alone),
        cmocka_unit_test(a_mistake_that_makes_parts_coincide_is_named),
        cmocka_unit_test(the_instance_count_is_inferred),
        cmocka_unit_test(faults_of_the_picture_are_named_and_noise_is_not),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
