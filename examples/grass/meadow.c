#include "meadow.h"

#include <math.h>

#define TURN 6.2831853F

enum {
    BLADES = 36,
    BLADE_ROWS = 4,
    STALK_SIDES = 5,
    PETAL_CORNERS = 14
};

const matrix identity = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};

static float random_unit(uint32_t *seed) {
    *seed = *seed * 1664525U + 1013904223U;
    return (float)(*seed >> 8) * 0x1p-24F;
}

static void add_triangle(meadow *field, int a, int b, int c) {
    const int corners[] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        field->indices[field->index_count++] = (uint16_t)corners[i];
    }
}

static void add_blades(meadow *field) {
    uint32_t seed = 1;
    for (int blade = 0; blade < BLADES; blade++) {
        const float angle = TURN * random_unit(&seed), x = cosf(angle), z = sinf(angle);
        const float lean = 0.1F + 0.35F * random_unit(&seed),
                    height = 0.35F + 0.3F * random_unit(&seed);
        for (int i = 0; i < 2 * BLADE_ROWS; i++) {
            const int row = i / 2, at = 2 * BLADE_ROWS * blade + i;
            const float up = (float)row / (BLADE_ROWS - 1), out = 0.05F + lean * up * up;
            const float side = (i % 2 ? 0.03F : -0.03F) * (1.1F - up);
            field->vertices[field->vertex_count++] =
                (vertex){{out * x + side * z, height * up, out * z - side * x},
                         {0.6F * x, 0.8F, 0.6F * z},
                         {0.1F + 0.4F * up, 0.35F + 0.5F * up, 0.1F}};
            if (i % 2 && row) {
                add_triangle(field, at - 3, at - 2, at);
                add_triangle(field, at - 3, at, at - 1);
            }
        }
    }
}

static void add_stalk(meadow *field) {
    for (int i = 0; i < 2 * STALK_SIDES; i++) {
        const int side = i / 2, next = 2 * ((side + 1) % STALK_SIDES);
        const float angle = TURN * (float)side / STALK_SIDES, x = cosf(angle), z = -sinf(angle);
        field->vertices[field->vertex_count++] = (vertex){
            {0.015F * x, (float)(i % 2) * 0.9F, 0.015F * z}, {x, 0, z}, {0.5F, 0.6F, 0.2F}};
        if (i % 2) {
            add_triangle(field, i - 1, next, next + 1);
            add_triangle(field, i - 1, next + 1, i);
        }
    }
}

static void add_flower(meadow *field) {
    field->vertices[field->vertex_count++] = (vertex){{0, 0, 0}, {0, 1, 0}, {1, 0.8F, 0.1F}};
    for (int i = 0; i < PETAL_CORNERS; i++) {
        const float angle = TURN * (float)i / PETAL_CORNERS, radius = i % 2 ? 0.09F : 0.17F;
        field->vertices[field->vertex_count++] = (vertex){
            {radius * cosf(angle), 0.04F, -radius * sinf(angle)}, {0, 1, 0}, {1, 0.45F, 0.6F}};
        add_triangle(field, 0, 1 + i, 1 + (i + 1) % PETAL_CORNERS);
    }
}

void meadow_grow(meadow *field) {
    static void (*const builders[PART_COUNT])(meadow *) = {add_stalk, add_flower, add_blades};
    *field = (meadow){0};
    for (int i = 0; i < PART_COUNT; i++) {
        const int first_index = field->index_count, base_vertex = field->vertex_count;
        builders[i](field);
        field->parts[i] = (part){first_index, field->index_count - first_index, base_vertex,
                                 field->vertex_count - base_vertex, identity};
    }
    field->parts[1].transform.m[13] = 0.9F; /* the flower sits on the stalk */

    uint32_t seed = 7;
    for (int i = 0; i < TUFT_COUNT; i++) {
        const float angle = TURN * random_unit(&seed), width = 0.8F + 0.5F * random_unit(&seed);
        const float height = 0.6F + 0.8F * random_unit(&seed);
        const float x = 14 * random_unit(&seed) - 7, z = 14 * random_unit(&seed) - 11;
        const float c = width * cosf(angle), s = width * sinf(angle);
        field->tufts[i] = (matrix){{c, 0, -s, 0, 0, height, 0, 0, s, 0, c, 0, x, 0, z, 1}};
    }
}

matrix meadow_camera(int frame, float aspect) {
    const float focal = 2.2F, near = 0.1F, far = 50, pitch = 0.45F;
    const float eye[3] = {0.5F * sinf((float)frame * 0.01F), 3.6F, 5.5F};
    const float a = (far + near) / (near - far), b = 2 * far * near / (near - far);
    const float axes[3][3] = {
        {1, 0, 0}, {0, cosf(pitch), -sinf(pitch)}, {0, sinf(pitch), cosf(pitch)}};
    const float scales[4] = {focal / aspect, focal, a, -1};
    matrix camera = {{0}};
    for (int row = 0; row < 4; row++) {
        const float *axis = axes[row < 3 ? row : 2];
        for (int column = 0; column < 3; column++) {
            camera.m[4 * column + row] = scales[row] * axis[column];
            camera.m[12 + row] -= scales[row] * axis[column] * eye[column];
        }
    }
    camera.m[14] += b;
    return camera;
}
