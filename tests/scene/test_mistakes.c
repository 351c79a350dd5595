#include "tests/support/loading.h"
#include "tests/support/random_scene.h"
#include "tests/support/sample_scenes.h"
#include "tests/support/testing.h"

#include <stdio.h>

#define CONTRACT_IDS                                                                               \
    " base-vertex-missing base-vertex-wrong first-index-missing index-offset-in-elements"          \
    " index-type index-overflow restart-collision count-in-triangles count-from-vertices"          \
    " part-transform-missing instance-count instance-buffer-short base-instance-missing"           \
    " first-transform-repeated divisor-missing divisor-missing-column divisor-wrong"               \
    " divisor-leaked column-disabled matrix-stride matrix-offsets matrix-transposed"               \
    " multiply-order normal-matrix winding-reversed depth-test-off image-flipped "

TEST(the_table_has_the_fixed_ids) {
    size_t count = 0;
    for (; dc_mistake_id_at(count); count++) {
        char word[64];
        snprintf(word, sizeof word, " %s ", dc_mistake_id_at(count));
        assert_contains(CONTRACT_IDS, word);
    }
    assert_int_equal(count, 27);
}

TEST(every_variant_has_a_whole_message) {
    dc_scene *scene = load_scene(write_sample_scene());
    for (size_t k = 0; dc_mistake_kind_at(k); k++) {
        const dc_mistake_kind *kind = dc_mistake_kind_at(k);
        for (size_t v = 0; dc_variant_at(kind, v); v++) {
            const dc_variant *variant = dc_variant_at(kind, v);
            char name[96];
            snprintf(name, sizeof name, "%s:%s%s", kind->id, variant->name,
                     variant->inference && !variant->value_count ? "=5" : "");
            if (strcmp(name, "divisor-leaked:uv") == 0) {
                continue;
            }
            dc_mistaken mistaken = make_mistake(scene, name);
            assert_string_equal(mistaken.finding.id, kind->id);
            assert_null(strchr(mistaken.finding.predicate, '{'));
            assert_null(strchr(mistaken.finding.fix, '{'));
            dc_mistaken_free(&mistaken);
        }
    }
    dc_scene_free(scene);
}

TEST(one_part_is_split_off_and_the_rest_stay_right) {
    dc_error error;
    dc_scene *scene = load_scene(write_sample_scene());
    dc_mistaken mistaken;
    assert_ok(dc_mistake_make_named(scene, "divisor-missing-column=6", (dc_scope){0, 1, false},
                                    &mistaken, &error));
    assert_int_equal(mistaken.scene->draw_count, 4);
    for (uint32_t d = 0; d < 4; d++) {
        const dc_attribute *columns = &mistaken.scene->draws[d].attributes[DC_SLOT_MATRIX];
        assert_int_equal(mistaken.effects[d], d == 1 ? DC_EFFECT_SHAPE : DC_EFFECT_NONE);
        assert_int_equal(columns[0].divisor + columns[3].divisor, 2);
        assert_int_equal(columns[1].divisor + columns[2].divisor, d == 1 ? 0 : 2);
    }
    assert_contains(dc_finding_message(&mistaken.finding).text,
                    "part 1 of \"lamp\" (draw 0) was drawn with divisor 0 on columns 1 and 2");
    dc_mistaken_free(&mistaken);
    dc_scene_free(scene);
}

TEST(what_cannot_be_made_is_refused_with_the_reason) {
    dc_scene *scene =
        load_scene(write_quoted("quad.json", "{'draws': [{'mesh': {'shape': 'quad'}}]}"));
    const char *const cases[][2] = {{"base-vertex-missing", "needs a part with a base vertex"},
                                    {"winding-reversed", "needs a draw that culls"},
                                    {"normal-matrix", "needs a lit draw"},
                                    {"divisor-mising", "the nearest is \"divisor-missing\""},
                                    {"multiply-order:up", "it has instance-vp, part-instance"},
                                    {"depth-test-off=2", "takes no value"},
                                    {"instance-count=-1", "not a whole number"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        dc_error error;
        dc_mistaken mistaken;
        assert_false(dc_mistake_make_named(scene, cases[i][0], (dc_scope){DC_ALL, DC_ALL, false},
                                           &mistaken, &error));
        assert_contains(error.message, cases[i][1]);
    }
    dc_scene_free(scene);
}

TEST(no_layout_changes_the_picture) {
    dc_error error;
    uint32_t distinct_count = 0;
    for (uint64_t seed = 0; seed < 4; seed++) {
        dc_scene *scene = seed ? random_scene(seed, RANDOM_LIGHTS | RANDOM_MORPHS, &error)
                               : load_scene(write_sample_scene());
        assert_ok(scene);
        for (dc_layout layout = 0; dc_layout_next(2 * DC_LAYOUT_INDICES_8 - 1, &layout);) {
            dc_scene *laid_out = dc_scene_derive(scene, &error);
            bool distinct;
            assert_ok(laid_out && dc_layout_apply(laid_out, layout, &distinct, &error));
            if (distinct) {
                assert_same_picture(scene, laid_out);
                distinct_count++;
            }
            dc_scene_free(laid_out);
        }
        dc_scene_free(scene);
    }
    assert_true(distinct_count >= 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_has_the_fixed_ids),
        cmocka_unit_test(every_variant_has_a_whole_message),
        cmocka_unit_test(one_part_is_split_off_and_the_rest_stay_right),
        cmocka_unit_test(what_cannot_be_made_is_refused_with_the_reason),
        cmocka_unit_test(no_layout_changes_the_picture),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
