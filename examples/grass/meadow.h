/* The data: one tuft of three parts, which share arrays, and a matrix for each place it grows. */
#ifndef GRASS_MEADOW_H
#define GRASS_MEADOW_H

#include <stdint.h>

enum {
    PART_COUNT = 3,
    MOST_VERTICES = 320,
    MOST_INDICES = 1024,
    TUFT_COUNT = 300
};

typedef struct vertex {
    float position[3], normal[3], color[3];
} vertex;

typedef struct matrix {
    float m[16]; /* column-major */
} matrix;

/* Its indices count from its own first vertex. */
typedef struct part {
    int first_index, index_count, base_vertex, vertex_count;
    matrix transform;
} part;

typedef struct meadow {
    vertex vertices[MOST_VERTICES];
    uint16_t indices[MOST_INDICES];
    int vertex_count, index_count;
    part parts[PART_COUNT]; /* stalk, flower and blades */
    matrix tufts[TUFT_COUNT];
} meadow;

void meadow_grow(meadow *field);

/* The view-projection matrix for a frame: it does not depend on the clock. */
matrix meadow_camera(int frame, float aspect);

extern const matrix identity;

#endif
