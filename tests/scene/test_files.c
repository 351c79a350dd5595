/* Files as people save them, the files that a scene may read, and the limits. */
#include "tests/support/loading.h"
#include "tests/support/testing.h"

#include "base/memory.h"
#include "base/text.h"

#include <locale.h>
#include <malloc.h>

TEST(other_ways_to_save_a_file_draw_the_same) {
    static const char *const SAVES[] = {
        "printf '\\357\\273\\277'; cat",
        "sed 's/$/\\r/'",
        "sed -E 's/([[ ][0-9]+)([],}])/\\1.0\\2/g'",
        "sed 's/triangle_strip/Triangle-Strip/; s|textures/tile|textures\\\\\\\\tile|'",
        "sed 's|textures/tile.png|tuile é.PNG|'",
        "sed 's|textures/tile.png|tuile%20%C3%A9.PNG|'",
    };
    static const char *const FILES[][2] = {{"golden/strip-quads.json", "ma scène.JSON"},
                                           {"golden/boats.gltf", "100% 船.GLTF"}};
    assert_int_equal(
        shell("cp -r golden/textures \"$T\" && cp golden/textures/tile.png \"$T/tuile é.PNG\"")
            .status,
        0);
    for (size_t file = 0; file < DC_COUNT(FILES); file++) {
        dc_scene *clean = load_scene(FILES[file][0]);
        for (size_t i = 0; i < DC_COUNT(SAVES); i++) {
            assert_int_equal(
                shell("(%s) <%s >\"$T/%s\"", SAVES[i], FILES[file][0], FILES[file][1]).status, 0);
            assert_true(dc_path_is_scene(FILES[file][1]));
            dc_scene *saved = load_scene(scratch_path(FILES[file][1]));
            assert_same_picture(clean, saved);
            dc_scene_free(saved);
        }
        dc_scene_free(clean);
    }
}

TEST(other_kinds_of_file_are_named) {
    assert_refused(scratch_write("tree.OBJ", "v 0 0 0\n"), "convert it to glTF");
    assert_refused(scratch_write("tree.glb", "Kaydara FBX Binary"), "convert it to glTF");
    assert_refused(scratch_write("tree.glb", "version https://git-lfs.github.com/spec/v1"),
                   "git lfs pull");
    assert_refused(scratch_write("tree.json", "\xff\xfe{"), "UTF-16");
    assert_refused(scratch_write("tree.json", ""), "empty");
    assert_refused("golden/grass.png", "not a scene");
    assert_refused(write_quoted("old.gltf", "{'asset': {'version': '1.0'}}"), "only glTF 2");
}

static const char *reading(const char *name) {
    return write_quoted("in/scene.json", "{'buffers': [{'file': '%s'}], 'draws': []}", name);
}

TEST(a_scene_reads_only_regular_files_in_its_folder_or_the_working_directory) {
    assert_int_equal(
        shell("cd \"$T\" && mkdir -p in/sub in2 && touch out.bin in2/a.bin in/a.bin && "
              "ln -s ../out.bin in/link.bin && mkfifo in/pipe")
            .status,
        0);
    static const char *const OUTSIDE[] = {"../out.bin", "link.bin", "../in2/a.bin",
                                          "%2e%2e/out.bin", "..\\\\out.bin"};
    dc_error error;
    for (size_t i = 0; i < DC_COUNT(OUTSIDE); i++) {
        assert_refused(reading(OUTSIDE[i]), "--allow-outside");
        dc_scene *allowed =
            dc_scene_load(reading(OUTSIDE[i]), &(dc_load_options){.allow_outside = true}, &error);
        assert_ok(allowed);
        dc_scene_free(allowed);
    }
    assert_refused(reading(scratch_path("out.bin")), "--allow-outside");
    assert_refused(reading("pipe"), "not a regular file");
    assert_refused(reading("sub"), "is a folder");
    assert_refused(reading("https://example.invalid/a.bin"), "is a URL");
    dc_scene_free(load_scene(reading("sub/../a.bin")));
    reading("../out.bin");
    assert_int_equal(shell("cd \"$T\" && \"$DRAWCHECK\" render in/scene.json -o out.png").status,
                     0);
}

TEST(the_memory_limit_counts_all_draws_together) {
    const char *path =
        write_quoted("scene.json", "%s",
                     "{'meshes': {'m': {'shape': 'quad'}}, 'draws': [{'mesh': 'm', 'instances': "
                     "{'grid': {'count': [100, 100, 1]}}},"
                     " {'mesh': 'm', 'instances': {'grid': {'count': [100, 100, 1]}}}]}");
    dc_error error;
    assert_null(dc_scene_load(path, &(dc_load_options){.memory_limit = 1 << 20}, &error));
    assert_contains(error.message,
                    "draws[1].instances: the scene's data is past the limit of 1 MiB");
}

TEST(a_file_that_the_scene_keeps_takes_no_more_memory_than_its_size) {
    static const float positions[9 * 20000];
    write_bytes("positions.bin", positions, sizeof positions);
    dc_scene *scene = load_scene(write_quoted(
        "scene.json", "%s",
        "{'draws': [{'mesh': {'positions': {'file': 'positions.bin', 'type': 'f32'}}}]}"));
    const dc_bytes *kept = &scene->buffers[scene->draws[0].attributes[DC_SLOT_POSITION].buffer];
    assert_in_range(malloc_usable_size(kept->data), sizeof positions, sizeof positions * 5 / 4);
    dc_scene_free(scene);
}

TEST(a_deep_chain_of_nodes_needs_no_stack) {
    enum {
        DEPTH = 20000
    };
    dc_text nodes = {0};
    for (int i = 1; i <= DEPTH; i++) {
        dc_text_print(&nodes, "{'translation': [1, 0, 0], 'children': [%d]},", i);
    }
    dc_scene *scene = load_scene(
        write_quoted("deep.gltf",
                     "{'asset': {'version': '2.0'}, 'nodes': [%s {'mesh': 0}], 'meshes': "
                     "[{'primitives': [{'attributes': {'POSITION': 0}}]}],"
                     " 'accessors': [{'componentType': 5126, 'type': 'VEC3', 'count': 3}]}",
                     nodes.data));
    ASSERT_ELEMENT(scene, 0, DC_SLOT_MATRIX + 3, 0, DEPTH, 0, 0);
    dc_scene_free(scene);
    free(nodes.data);
}

TEST(each_file_past_a_limit_says_which) {
    const shell_result result = shell("tests/scene/limits.sh \"$DRAWCHECK\"");
    require(result.status == 0, "%s", result.err);
}

int main(void) {
    /* CI runs this again in a locale that has a decimal comma. */
    setlocale(LC_ALL, "");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_ways_to_save_a_file_draw_the_same),
        cmocka_unit_test(other_kinds_of_file_are_named),
        cmocka_unit_test(a_scene_reads_only_regular_files_in_its_folder_or_the_working_directory),
        cmocka_unit_test(the_memory_limit_counts_all_draws_together),
        cmocka_unit_test(a_file_that_the_scene_keeps_takes_no_more_memory_than_its_size),
        cmocka_unit_test(a_deep_chain_of_nodes_needs_no_stack),
        cmocka_unit_test(each_file_past_a_limit_says_which),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
