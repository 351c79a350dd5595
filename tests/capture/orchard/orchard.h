/* A small renderer: swaying trees of two parts, 10,000 pebbles and panes of glass, with a shadow
 * pass and a post pass. It makes the one change that it is asked for; changes.txt lists them. */
#ifndef DC_TESTS_CAPTURE_ORCHARD_H
#define DC_TESTS_CAPTURE_ORCHARD_H

#include "tests/capture/programs/stage.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    WIDTH = 480,
    HEIGHT = 320,
    SEEN_TREES = 64,
    SHADING_TREE = 64, /* out of view, but its shadow is not */
    TREES = 69,        /* the last four are far from both */
    PEBBLES = 10000,
    PANES = 6,
    LAYERS = 4
};

/* Whether this is the change to make. */
bool is(const char *change);

typedef struct matrix {
    float m[16];
} matrix;

matrix product(matrix left, matrix right);
matrix placement(float x, float y, float z, float turn, float scale);
matrix perspective(float focal_length, float near, float far);
matrix orthographic(float half_side, float depth);
matrix looking_at_origin(float x, float y, float z);

typedef struct vertex {
    float position[3], normal[3], uv[2];
} vertex;

typedef struct part {
    int first_index, index_count, base_vertex;
} part;

/* All shapes share two buffers. */
typedef struct meshes {
    vertex vertices[256];
    uint16_t indices[256];
    int vertex_count, index_count;
    part trunk, crown, pebble, ground, pane;
} meshes;

typedef struct instance {
    matrix model;
    float tint[4];
    float layer;
} instance;

void build_meshes(meshes *all);

/* Each returns how many it made. */
int place_trees(instance *trees, float seconds);
int place_pebbles(instance *pebbles);
int place_panes(instance *panes);
int place_ground(instance *ground);

GLuint make_layers(void);

typedef enum shading {
    SHADOW,
    LIT,
    GLASS,
    POST
} shading;

GLuint make_program(shading kind);

/* The name that a shader's input now has. */
const char *named(const char *name);

#endif
