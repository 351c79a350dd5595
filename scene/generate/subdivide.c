/* Loop subdivision, with Warren's weights. Positions are rounded on a welded copy of the mesh,
 * so that a seam in the texture coordinates does not open. All else is interpolated linearly. */
#include "scene/generate/mesh.h"

#include "base/memory.h"

#include <stdlib.h>

#define ROUNDED_SLOTS                                                                              \
    (DC_SLOT_BIT(DC_SLOT_POSITION) |                                                               \
     (DC_SLOT_BIT(DC_SLOT_MORPH_NORMAL) - DC_SLOT_BIT(DC_SLOT_MORPH_POSITION)))

typedef struct edge {
    uint32_t ends[2];
    uint32_t opposite[2];
    uint32_t triangles; /* any but 2 makes it a border */
} edge;

typedef struct valence {
    uint32_t edges, borders;
} valence;

typedef struct topology {
    edge *edges;
    uint32_t edge_count;
    uint32_t *edge_after; /* for each corner, the edge that leads to the next */
    valence *valences;
} topology;

static size_t next_corner(size_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static bool number_edges(const dc_mesh *mesh, topology *links, dc_error *error) {
    const size_t corners = (size_t)mesh->triangle_count * 3;
    uint64_t *keys = dc_allocate(corners, sizeof *keys, error);
    for (size_t i = 0; keys && i < corners; i++) {
        const uint64_t from = mesh->indices[i];
        const uint64_t to = mesh->indices[next_corner(i)];
        keys[i] = DC_MIN(from, to) << 32 | DC_MAX(from, to);
    }
    uint32_t *numbers = keys ? dc_first_equals(keys, corners, sizeof *keys, error) : NULL;
    free(keys);
    for (size_t i = 0; numbers && i < corners; i++) {
        numbers[i] = numbers[i] == i ? links->edge_count++ : numbers[numbers[i]];
    }
    links->edge_after = numbers;
    return numbers != NULL;
}

static bool find_topology(const dc_mesh *mesh, topology *links, dc_error *error) {
    if (!number_edges(mesh, links, error)) {
        return false;
    }
    links->edges = dc_allocate(links->edge_count, sizeof(edge), error);
    links->valences = dc_allocate(mesh->vertex_count, sizeof(valence), error);
    if (!links->edges || !links->valences) {
        return false;
    }
    for (size_t i = 0; i < (size_t)mesh->triangle_count * 3; i++) {
        edge *side = &links->edges[links->edge_after[i]];
        side->ends[0] = mesh->indices[i];
        side->ends[1] = mesh->indices[next_corner(i)];
        side->opposite[side->triangles++ % 2] = mesh->indices[next_corner(next_corner(i))];
    }
    for (const edge *side = links->edges; side < links->edges + links->edge_count; side++) {
        for (int end = 0; end < 2; end++) {
            links->valences[side->ends[end]].edges++;
            links->valences[side->ends[end]].borders += side->triangles != 2;
        }
    }
    return true;
}

/* How far a vertex moves towards its neighbour. Corners and junctions of borders stay put. */
static float pull(const valence *vertex, const edge *side) {
    if (vertex->borders == 0) {
        return vertex->edges > 3 ? 3.0F / (8.0F * (float)vertex->edges) : 3.0F / 16;
    }
    return vertex->borders == 2 && vertex->edges > 2 && side->triangles != 2 ? 1.0F / 8 : 0;
}

static void split_values(const dc_mesh *fine, const dc_mesh *coarse, dc_slot slot,
                         const topology *links, bool rounded) {
    const size_t width = dc_mesh_components(slot);
    for (size_t component = 0; component < width; component++) {
        const float *in = coarse->values[slot] + component;
        float *out = fine->values[slot] + component;
        for (size_t vertex = 0; vertex < coarse->vertex_count; vertex++) {
            out[vertex * width] = in[vertex * width];
        }
        for (size_t i = 0; i < links->edge_count; i++) {
            const edge *side = &links->edges[i];
            const float ends[2] = {in[side->ends[0] * width], in[side->ends[1] * width]};
            float middle = (ends[0] + ends[1]) / 2;
            if (rounded && side->triangles == 2) {
                middle = middle * 0.75F +
                         (in[side->opposite[0] * width] + in[side->opposite[1] * width]) / 8;
            }
            out[(coarse->vertex_count + i) * width] = middle;
            for (int end = 0; rounded && end < 2; end++) {
                out[side->ends[end] * width] +=
                    pull(&links->valences[side->ends[end]], side) * (ends[1 - end] - ends[end]);
            }
        }
    }
}

static void split_triangles(const dc_mesh *fine, const dc_mesh *coarse, const topology *links) {
    uint32_t *out = fine->indices;
    for (size_t first = 0; first < (size_t)coarse->triangle_count * 3; first += 3) {
        const uint32_t *middles = &links->edge_after[first];
        for (size_t corner = 0; corner < 3; corner++) {
            *out++ = coarse->indices[first + corner];
            *out++ = coarse->vertex_count + middles[corner];
            *out++ = coarse->vertex_count + middles[(corner + 2) % 3];
        }
        for (size_t corner = 0; corner < 3; corner++) {
            *out++ = coarse->vertex_count + middles[corner];
        }
    }
}

static bool split(dc_mesh *mesh, bool rounded, dc_error *error) {
    topology links = {0};
    dc_mesh fine = {0};
    const bool ok = find_topology(mesh, &links, error) &&
                    dc_mesh_create(&fine, mesh->slots, mesh->vertex_count + links.edge_count,
                                   4 * mesh->triangle_count, error);
    if (ok) {
        split_triangles(&fine, mesh, &links);
    }
    for (dc_slot slot = 0; ok && slot < DC_SLOT_COUNT; slot++) {
        if (mesh->values[slot] && fine.values[slot]) {
            split_values(&fine, mesh, slot, &links, rounded);
        }
    }
    free(links.edges);
    free(links.edge_after);
    free(links.valences);
    dc_mesh_free(mesh);
    *mesh = fine;
    return ok;
}

static bool welded_copy(dc_mesh *copy, const dc_mesh *mesh, dc_error *error) {
    uint32_t *welded = dc_mesh_weld(mesh, error);
    const bool ok = welded && dc_mesh_create(copy, mesh->slots & ROUNDED_SLOTS, mesh->vertex_count,
                                             mesh->triangle_count, error);
    for (uint32_t vertex = 0; ok && vertex < mesh->vertex_count; vertex++) {
        dc_mesh_copy_vertex(copy, vertex, mesh, vertex);
    }
    for (size_t i = 0; ok && i < (size_t)mesh->triangle_count * 3; i++) {
        copy->indices[i] = welded[mesh->indices[i]];
    }
    free(welded);
    return ok;
}

bool dc_mesh_subdivide(dc_mesh *mesh, uint32_t levels, dc_error *error) {
    dc_mesh surface = {0};
    bool ok = welded_copy(&surface, mesh, error);
    for (uint32_t level = 0; ok && level < levels; level++) {
        ok = split(&surface, true, error) && split(mesh, false, error);
    }
    /* The two have the same triangles in the same order. */
    for (size_t i = 0; ok && i < (size_t)mesh->triangle_count * 3; i++) {
        dc_mesh_copy_vertex(mesh, mesh->indices[i], &surface, surface.indices[i]);
    }
    dc_mesh_free(&surface);
    return ok;
}
