/* Shapes, subdivision and placement, against geometry worked out by hand. */
#include "tests/support/loading.h"
#include "tests/support/testing.h"

#include "base/random.h"
#include "scene/element.h"
#include "scene/generate/placement.h"
#include "scene/generate/shapes.h"

#include <math.h>

/* Signed: positive if the faces look outwards. */
static double volume(const dc_mesh *mesh) {
    double sum = 0;
    for (size_t first = 0; first < (size_t)mesh->triangle_count * 3; first += 3) {
        dc_mat4 corners = {0};
        for (size_t i = 0; i < 3; i++) {
            memcpy(&corners.m[4 * i], dc_mesh_at(mesh, DC_SLOT_POSITION, mesh->indices[first + i]),
                   sizeof(float[3]));
        }
        sum += dc_mat4_determinant3(&corners) / 6;
    }
    return sum;
}

/* Each edge is walked as often one way as the other, so a hash of the edges sums to nothing. */
static void assert_closed(const dc_mesh *mesh) {
    dc_error error;
    uint32_t *welded = dc_mesh_weld(mesh, &error);
    assert_ok(welded);
    uint64_t sum = 0;
    for (size_t i = 0; i < (size_t)mesh->triangle_count * 3; i++) {
        const uint64_t from = welded[mesh->indices[i]];
        const uint64_t to = welded[mesh->indices[i - i % 3 + (i + 1) % 3]];
        sum += dc_random_next(&(dc_random){from << 32 | to}) -
               dc_random_next(&(dc_random){to << 32 | from});
    }
    free(welded);
    assert_int_equal(sum, 0);
}

static void assert_normals_point_outwards(const dc_mesh *mesh) {
    for (size_t corner = 0; corner < (size_t)mesh->triangle_count * 3; corner++) {
        const uint32_t vertex = mesh->indices[corner];
        const float *at = dc_mesh_at(mesh, DC_SLOT_POSITION, vertex);
        const float *n = dc_mesh_at(mesh, DC_SLOT_NORMAL, vertex);
        assert_true(fabsf(n[0] * n[0] + n[1] * n[1] + n[2] * n[2] - 1) < 1e-5F);
        assert_true(n[0] * at[0] + n[1] * at[1] + n[2] * at[2] > 0);
    }
}

TEST(solids_are_closed_and_stay_so_when_roughened_and_subdivided) {
    dc_error error;
    dc_mesh meshes[4];
    const float drum[] = {0, -1, 1, -1, 1, -1, 1, 1, 1, 1, 0, 1};
    assert_ok(dc_shape_cube(&meshes[0], &error) && dc_shape_icosahedron(&meshes[1], &error) &&
              dc_shape_sphere(&meshes[2], 48, &error) &&
              dc_shape_lathe(&meshes[3], drum, 6, 4, &error));
    const double volumes[4] = {1, 0.31702, M_PI / 6, 4};
    for (int i = 0; i < 4; i++) {
        dc_mesh *mesh = &meshes[i];
        const uint32_t triangles = mesh->triangle_count;
        assert_true(fabs(volume(mesh) / volumes[i] - 1) < 0.01);
        assert_closed(mesh);
        assert_normals_point_outwards(mesh);
        assert_ok(dc_mesh_roughen(mesh, 0.001, 1, &error) && dc_mesh_subdivide(mesh, 2, &error) &&
                  dc_mesh_make_normals(mesh, i % 2, &error));
        assert_int_equal(mesh->triangle_count, 16 * triangles);
        assert_closed(mesh);
        assert_normals_point_outwards(mesh);
        dc_mesh_free(mesh);
    }
}

TEST(subdivision_has_loops_weights_and_carries_morph_targets) {
    /* An octahedron: a corner keeps 5/8 and its neighbours cancel; an edge takes 3/8 of each end.
     */
    dc_scene *scene = load_scene(
        write_quoted("scene.json", "%s",
                     "{'draws': [{'mesh': {'positions': [1,0,0, 0,1,0, 0,0,1, -1,0,0, 0,-1,0, "
                     "0,0,-1], 'uvs': [1,0, 0,1, 0,0, 0,0, 0,0, 0,0],"
                     " 'morph_targets': [{'positions': [8,0,0, 0,0,0, 0,0,0, 0,0,0, 0,0,0, "
                     "0,0,0]}], 'subdivide': 1,"
                     " 'indices': [0,1,2, 1,3,2, 3,4,2, 4,0,2, 1,0,5, 3,1,5, 4,3,5, 0,4,5]}}]}"));
    ASSERT_ELEMENT(scene, 0, DC_SLOT_POSITION, 0, 0.625F, 0, 0);
    ASSERT_ELEMENT(scene, 0, DC_SLOT_POSITION, 6, 0.375F, 0.375F, 0);
    ASSERT_ELEMENT(scene, 0, DC_SLOT_UV, 6, 0.5F, 0.5F);
    ASSERT_ELEMENT(scene, 0, DC_SLOT_MORPH_POSITION, 0, 5, 0, 0);
    assert_int_equal(scene->draws[0].parts[0].count, 96);
    dc_scene_free(scene);
}

TEST(a_grid_runs_along_x_then_z_then_y_and_angles_turn_counter_clockwise) {
    dc_scene *scene = load_scene(
        write_quoted("scene.json", "%s",
                     "{'draws': [{'mesh': {'shape': 'quad'}, 'instances': {'grid': {'count': [2, "
                     "2, 3], 'spacing': [2, 4, 1],"
                     " 'center': [10, 0, 0]}, 'angles': [90, 90, 0], 'scales': [2, 3, 4]}}]}"));
    ASSERT_ELEMENT(scene, 0, DC_SLOT_MATRIX + 3, 1, 11, -2, -1);
    ASSERT_ELEMENT(scene, 0, DC_SLOT_MATRIX + 3, 2, 9, -2, 0);
    ASSERT_ELEMENT(scene, 0, DC_SLOT_MATRIX + 3, 6, 9, 2, -1);
    ASSERT_ELEMENT(scene, 0, DC_SLOT_MATRIX, 6, 0, 0, -2);
    ASSERT_ELEMENT(scene, 0, DC_SLOT_MATRIX + 1, 6, 3, 0, 0);
    dc_scene_free(scene);
}

TEST(scattered_instances_stand_on_the_ground) {
    dc_scene *scene = load_scene(write_quoted(
        "scene.json", "%s",
        "{'meshes': {'g': {'shape': {'type': 'terrain', 'size': [2, 2], 'cells': [1, 1], "
        "'heights': [0, 0, 0, 2]}}},"
        " 'draws': [{'mesh': 'g', 'instances': {'on': 'g', 'scatter': {'count': 200}}}]}"));
    for (int i = 0; i < 200; i++) {
        float at[4];
        assert_true(dc_element_read(scene, &scene->draws[0].attributes[DC_SLOT_MATRIX + 3], i, at));
        assert_true(fabsf(at[0]) <= 1 && fabsf(at[2]) <= 1);
        assert_true(fabsf(at[1] - (fminf(at[0], at[2]) + 1)) < 1e-6F);
    }
    dc_scene_free(scene);
}

TEST(varying_one_property_leaves_the_others) {
    dc_placement placement = dc_placement_create();
    placement.high[0] = 100;
    dc_mat4 plain[8];
    dc_mat4 turned[8];
    dc_mat4 reseeded[8];
    dc_place(&placement, plain, 8);
    placement.random_angles[1][1] = 360;
    dc_place(&placement, turned, 8);
    placement.seed = 1;
    dc_place(&placement, reseeded, 8);
    for (int i = 0; i < 8; i++) {
        assert_true(plain[i].m[12] == turned[i].m[12] && plain[i].m[0] != turned[i].m[0]);
        assert_true(plain[i].m[12] != reseeded[i].m[12]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solids_are_closed_and_stay_so_when_roughened_and_subdivided),
        cmocka_unit_test(subdivision_has_loops_weights_and_carries_morph_targets),
        cmocka_unit_test(a_grid_runs_along_x_then_z_then_y_and_angles_turn_counter_clockwise),
        cmocka_unit_test(scattered_instances_stand_on_the_ground),
        cmocka_unit_test(varying_one_property_leaves_the_others),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
