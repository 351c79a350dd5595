/* Normals from positions: at each vertex, the mean of its triangles', weighted by area. */
#include "scene/generate/mesh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define UNIT_SLACK 1e-6

bool dc_make_unit(float vector[3]) {
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        square += (double)vector[axis] * vector[axis];
    }
    for (int axis = 0; square > 0 && fabs(square - 1) > UNIT_SLACK && axis < 3; axis++) {
        vector[axis] = (float)(vector[axis] / sqrt(square));
    }
    return square > 0 && isfinite(square);
}

static bool separate_triangles(dc_mesh *mesh, dc_error *error) {
    dc_mesh apart;
    const bool ok =
        dc_mesh_create(&apart, mesh->slots, 3 * mesh->triangle_count, mesh->triangle_count, error);
    for (uint32_t corner = 0; ok && corner < apart.vertex_count; corner++) {
        dc_mesh_copy_vertex(&apart, corner, mesh, mesh->indices[corner]);
        apart.indices[corner] = corner;
    }
    dc_mesh_free(mesh);
    *mesh = apart;
    return ok;
}

/* Twice the triangle's area long. `shifts` is a morph target's displacements, or NULL. */
static void triangle_normal(const dc_mesh *mesh, const float *shifts, const uint32_t corners[3],
                            float normal[3]) {
    float points[3][3];
    for (int corner = 0; corner < 3; corner++) {
        for (size_t axis = 0; axis < 3; axis++) {
            const size_t at = 3 * (size_t)corners[corner] + axis;
            points[corner][axis] = mesh->values[DC_SLOT_POSITION][at] + (shifts ? shifts[at] : 0);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        normal[axis] = (points[1][u] - points[0][u]) * (points[2][v] - points[0][v]) -
                       (points[1][v] - points[0][v]) * (points[2][u] - points[0][u]);
    }
}

/* `welded` is NULL where each vertex stands alone. */
static void fill_normals(const dc_mesh *mesh, const uint32_t *welded, const float *shifts,
                         dc_slot slot) {
    for (size_t first = 0; first < (size_t)mesh->triangle_count * 3; first += 3) {
        float normal[3];
        triangle_normal(mesh, shifts, &mesh->indices[first], normal);
        for (size_t corner = 0; corner < 3; corner++) {
            const uint32_t vertex = mesh->indices[first + corner];
            float *sum = dc_mesh_at(mesh, slot, welded ? welded[vertex] : vertex);
            for (int axis = 0; axis < 3; axis++) {
                sum[axis] += normal[axis];
            }
        }
    }
    /* Backwards, as a sum is kept by the first of the vertices that share it. */
    for (uint32_t vertex = mesh->vertex_count; vertex-- > 0;) {
        float unit[3];
        memcpy(unit, dc_mesh_at(mesh, slot, welded ? welded[vertex] : vertex), sizeof unit);
        dc_make_unit(unit);
        for (int axis = 0; axis < 3; axis++) {
            /* A morph target's normal is a difference too. */
            dc_mesh_at(mesh, slot, vertex)[axis] =
                unit[axis] - (shifts ? dc_mesh_at(mesh, DC_SLOT_NORMAL, vertex)[axis] : 0);
        }
    }
}

bool dc_mesh_make_normals(dc_mesh *mesh, bool flat, dc_error *error) {
    uint32_t *welded = flat ? NULL : dc_mesh_weld(mesh, error);
    bool ok = (flat ? separate_triangles(mesh, error) : welded != NULL) &&
              dc_mesh_add_slot(mesh, DC_SLOT_NORMAL, error);
    if (ok) {
        fill_normals(mesh, welded, NULL, DC_SLOT_NORMAL);
    }
    for (uint32_t target = 0; ok && target < DC_MAX_MORPH_TARGETS; target++) {
        const float *shifts = mesh->values[DC_SLOT_MORPH_POSITION + target];
        ok = !shifts || dc_mesh_add_slot(mesh, DC_SLOT_MORPH_NORMAL + target, error);
        if (ok && shifts) {
            fill_normals(mesh, welded, shifts, DC_SLOT_MORPH_NORMAL + target);
        }
    }
    free(welded);
    return ok;
}
