/* The meshes and textures of random scenes. */
#ifndef DC_TESTS_RANDOM_MESH_H
#define DC_TESTS_RANDOM_MESH_H

#include "base/random.h"
#include "scene/draw_list.h"

#define MESH_VERTICES 512
#define MESH_INDICES 3072
#define MESH_PARTS 3

typedef enum shape {
    SHAPE_CUBE,
    SHAPE_ROCK,
    SHAPE_TERRAIN,
    SHAPE_QUAD,
    SHAPE_FAN,
    SHAPE_STRIP,
    SHAPE_SOUP, /* from here on they are nasty */
    SHAPE_SLIVERS,
    SHAPE_COUNT
} shape;

/* All parts have one mode, and indices that are local to them. It spans about -1 to 1. */
typedef struct test_mesh {
    float positions[MESH_VERTICES][3];
    float normals[MESH_VERTICES][3];
    float uvs[MESH_VERTICES][2];
    uint16_t indices[MESH_INDICES];
    uint32_t vertex_count, index_count;
    dc_mode mode;
    struct {
        uint32_t first_index, index_count, base_vertex;
    } parts[MESH_PARTS];
    uint32_t part_count;
} test_mesh;

/* Adds a part. Only shapes up to SHAPE_QUAD, and the nasty ones, mix with others. */
void mesh_add_shape(test_mesh *mesh, shape kind, dc_random *random);

/* With every mipmap level. */
bool add_random_texture(dc_scene *scene, dc_random *random, uint32_t *index, dc_error *error);

static inline float random_float(dc_random *random, double low, double high) {
    return (float)dc_random_between(random, low, high);
}

static inline bool one_in(dc_random *random, uint32_t chances) {
    return dc_random_below(random, chances) == 0;
}

#endif
