/* A seeded scene as a program holds it: plain arrays, with no draw list in sight. */
#ifndef DC_TESTS_DIAGNOSIS_WORLD_H
#define DC_TESTS_DIAGNOSIS_WORLD_H

#include "scene/draw_list.h"

#define MOST_MODELS 3
#define MOST_PIECES 3
#define MOST_VERTICES 1024
#define MOST_INDICES 6144
#define MOST_COPIES 400

typedef struct vertex {
    float position[3], color[4], normal[3];
} vertex;

typedef struct piece {
    uint32_t first_index, index_count, first_vertex, vertex_count;
    dc_mat4 transform;
    float color[4];
} piece;

typedef struct copy {
    dc_mat4 transform;
    float color[4];
} copy;

typedef struct model {
    vertex vertices[MOST_VERTICES];
    uint32_t indices[MOST_INDICES]; /* local to their piece */
    piece pieces[MOST_PIECES];
    copy copies[MOST_COPIES];
    uint32_t vertex_count, index_count, piece_count, copy_count;
    bool culled;
} model;

typedef struct world {
    uint32_t width, height;
    float background[4];
    dc_mat4 view_projection;
    bool lit;
    float light[3];
    model models[MOST_MODELS];
    uint32_t model_count;
} world;

#define WORLD_AMBIENT 0.25
#define WORLD_LIGHT 0.75

void world_generate(world *made, uint64_t seed);

/* By way of the text of a scene file, as a user would describe it. */
dc_scene *world_to_scene(const world *source, dc_error *error);

#endif
