#include "scene/generate/shapes.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SHAPE_SLOTS (DC_SLOT_BIT(DC_SLOT_UV) | DC_SLOT_BIT(DC_SLOT_NORMAL))

static void set(const dc_mesh *mesh, dc_slot slot, uint32_t vertex, const double value[3]) {
    for (int i = 0; i < (slot == DC_SLOT_UV ? 2 : 3); i++) {
        dc_mesh_at(mesh, slot, vertex)[i] = (float)value[i];
    }
}

/* Shapes count their triangles as they add them. */
static bool start(dc_mesh *mesh, uint32_t vertices, uint32_t most_triangles, dc_error *error) {
    const bool ok = dc_mesh_create(mesh, SHAPE_SLOTS, vertices, most_triangles, error);
    mesh->triangle_count = 0;
    return ok;
}

static void add_triangle(dc_mesh *mesh, uint32_t first, uint32_t second, uint32_t third) {
    memcpy(&mesh->indices[3 * (size_t)mesh->triangle_count++], (uint32_t[]){first, second, third},
           3 * sizeof(uint32_t));
}

/* The first so many sides of a cube, each `distance` from the origin. */
static bool make_sides(dc_mesh *mesh, uint32_t sides, double distance, dc_error *error) {
    enum {
        OUT,
        RIGHT,
        UP
    };
    static const double AXES[6][3][3] = {
        {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, 1, 0}},
        {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
        {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}}, {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}};
    static const double UVS[4][3] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    if (!start(mesh, 4 * sides, 2 * sides, error)) {
        return false;
    }
    for (uint32_t vertex = 0; vertex < 4 * sides; vertex++) {
        const double(*axes)[3] = AXES[vertex / 4];
        const double *uv = UVS[vertex % 4];
        double position[3];
        for (int i = 0; i < 3; i++) {
            position[i] = distance * axes[OUT][i] + (uv[0] - 0.5) * axes[RIGHT][i] +
                          (0.5 - uv[1]) * axes[UP][i];
        }
        set(mesh, DC_SLOT_POSITION, vertex, position);
        set(mesh, DC_SLOT_UV, vertex, uv);
        set(mesh, DC_SLOT_NORMAL, vertex, axes[OUT]);
    }
    for (uint32_t first = 0; first < 4 * sides; first += 4) {
        add_triangle(mesh, first, first + 1, first + 2);
        add_triangle(mesh, first + 2, first + 3, first);
    }
    return true;
}

bool dc_shape_quad(dc_mesh *mesh, dc_error *error) {
    return make_sides(mesh, 1, 0, error);
}

bool dc_shape_cube(dc_mesh *mesh, dc_error *error) {
    return make_sides(mesh, 6, 0.5, error);
}

/* Two poles, and between them a band that zigzags between two rings of five. */
bool dc_shape_icosahedron(dc_mesh *mesh, dc_error *error) {
    enum {
        BAND = 10,
        TOP = BAND,
        BOTTOM
    };
    if (!start(mesh, BAND + 2, 2 * BAND, error)) {
        return false;
    }
    const double ring_radius = 1 / sqrt(5);
    for (uint32_t i = 0; i < BAND + 2; i++) {
        double sine;
        double cosine;
        dc_sin_cos_degrees(i * 360.0 / BAND, &sine, &cosine);
        const double radius = i < BAND ? ring_radius : 0;
        const double y = (i % 2 ? -0.5 : 0.5) * (i < BAND ? ring_radius : 1);
        set(mesh, DC_SLOT_POSITION, i, (double[]){radius * sine, y, radius * cosine});
        set(mesh, DC_SLOT_UV, i, (double[3]){0.5 + radius * sine, 0.5 - y});
    }
    for (uint32_t i = 0; i < BAND; i++) {
        const uint32_t next = (i + 2) % BAND;
        add_triangle(mesh, i, i % 2 ? BOTTOM : next, i % 2 ? next : TOP);
        add_triangle(mesh, i, i % 2 ? next : i + 1, i % 2 ? (i + 1) % BAND : next);
    }
    return dc_mesh_make_normals(mesh, false, error);
}

static void turn_point(const dc_mesh *mesh, const float *profile, uint32_t point_count,
                       size_t point, uint32_t segments) {
    const float *before = &profile[2 * (point > 0 ? point - 1 : 0)];
    const float *after = &profile[2 * DC_MIN(point + 1, point_count - 1)];
    const double outwards = (double)after[1] - before[1];
    const double upwards = (double)before[0] - after[0];
    const double length = sqrt(outwards * outwards + upwards * upwards);
    const double scale = length > 0 ? 1 / length : 0;
    const double radius = profile[2 * point];
    for (uint32_t segment = 0; segment <= segments; segment++) {
        const uint32_t vertex = (uint32_t)point * (segments + 1) + segment;
        const double turn = (double)segment / segments;
        double sine;
        double cosine;
        dc_sin_cos_degrees(360 * turn, &sine, &cosine);
        set(mesh, DC_SLOT_POSITION, vertex,
            (double[]){radius * sine, profile[2 * point + 1], radius * cosine});
        set(mesh, DC_SLOT_UV, vertex, (double[3]){turn, 1 - (double)point / (point_count - 1)});
        set(mesh, DC_SLOT_NORMAL, vertex,
            (double[]){scale * outwards * sine, scale * upwards, scale * outwards * cosine});
    }
}

bool dc_shape_lathe(dc_mesh *mesh, const float *profile, uint32_t point_count, uint32_t segments,
                    dc_error *error) {
    const uint32_t ring = segments + 1;
    if (!start(mesh, point_count * ring, 2 * point_count * segments, error)) {
        return false;
    }
    for (size_t point = 0; point < point_count; point++) {
        turn_point(mesh, profile, point_count, point, segments);
    }
    for (uint32_t point = 0; point + 1 < point_count; point++) {
        const float *lower = &profile[2 * (size_t)point];
        const float *upper = lower + 2;
        const bool repeated = lower[0] == upper[0] && lower[1] == upper[1];
        for (uint32_t at = point * ring; !repeated && at < point * ring + segments; at++) {
            if (lower[0] != 0) {
                add_triangle(mesh, at, at + 1, at + ring + 1);
            }
            if (upper[0] != 0) {
                add_triangle(mesh, at + ring + 1, at + ring, at);
            }
        }
    }
    return true;
}

bool dc_shape_sphere(dc_mesh *mesh, uint32_t segments, dc_error *error) {
    *mesh = (dc_mesh){0};
    const uint32_t rings = (segments + 1) / 2;
    float *profile = dc_allocate(rings + 1, 2 * sizeof(float), error);
    for (size_t ring = 0; profile && ring <= rings; ring++) {
        double sine;
        double cosine;
        dc_sin_cos_degrees(180.0 * (double)ring / rings, &sine, &cosine);
        profile[2 * ring] = (float)(sine / 2);
        profile[2 * ring + 1] = (float)(-cosine / 2);
    }
    const bool ok = profile && dc_shape_lathe(mesh, profile, rings + 1, segments, error);
    free(profile);
    for (size_t i = 0; ok && i < (size_t)mesh->vertex_count * 3; i++) {
        mesh->values[DC_SLOT_NORMAL][i] = 2 * mesh->values[DC_SLOT_POSITION][i];
    }
    return ok;
}

bool dc_shape_terrain(dc_mesh *mesh, const dc_height_field *field, dc_error *error) {
    const uint32_t row = field->cells[0] + 1;
    if (!start(mesh, row * (field->cells[1] + 1), 2 * field->cells[0] * field->cells[1], error)) {
        return false;
    }
    for (uint32_t at = 0; at < mesh->vertex_count; at++) {
        const uint32_t x = at % row;
        const uint32_t z = at / row;
        const double uv[3] = {(double)x / field->cells[0], (double)z / field->cells[1]};
        set(mesh, DC_SLOT_UV, at, uv);
        set(mesh, DC_SLOT_POSITION, at,
            (double[]){(uv[0] - 0.5) * field->size[0], field->heights[at],
                       (uv[1] - 0.5) * field->size[1]});
        if (x < field->cells[0] && z < field->cells[1]) {
            add_triangle(mesh, at, at + row, at + row + 1);
            add_triangle(mesh, at + row + 1, at + 1, at);
        }
    }
    return dc_mesh_make_normals(mesh, false, error);
}

void dc_gradient_at(const dc_gradient *gradient, double share, float color[4]) {
    const double along = (share > 0 ? DC_MIN(share, 1) : 0) * (double)(gradient->count - 1);
    const float *from = gradient->colors + 4 * (size_t)along;
    const float *to = gradient->colors + 4 * DC_MIN((size_t)along + 1, gradient->count - 1);
    for (int i = 0; i < 4; i++) {
        color[i] = (float)(from[i] + (along - floor(along)) * (to[i] - from[i]));
    }
}

bool dc_shape_paint(dc_mesh *mesh, const dc_gradient *gradient, dc_error *error) {
    if (!dc_mesh_add_slot(mesh, DC_SLOT_COLOR, error)) {
        return false;
    }
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const double y = dc_mesh_at(mesh, DC_SLOT_POSITION, vertex)[1];
        lowest = DC_MIN(lowest, y);
        highest = DC_MAX(highest, y);
    }
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const double y = dc_mesh_at(mesh, DC_SLOT_POSITION, vertex)[1];
        dc_gradient_at(gradient, (y - lowest) / (highest - lowest),
                       dc_mesh_at(mesh, DC_SLOT_COLOR, vertex));
    }
    return true;
}
