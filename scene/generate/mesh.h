/* An indexed list of triangles in floats: what shapes and subdivision work on. Whatever is made
 * here has the same bits on every machine, and goldens depend on them. */
#ifndef DC_SCENE_GENERATE_MESH_H
#define DC_SCENE_GENERATE_MESH_H

#include "scene/draw_list.h"

typedef struct dc_mesh {
    uint32_t slots; /* a DC_SLOT_BIT for each array that is there */
    float *values[DC_SLOT_COUNT];
    uint32_t *indices;
    uint32_t vertex_count, triangle_count;
} dc_mesh;

/* The floats that a vertex has in this slot. */
uint32_t dc_mesh_components(dc_slot slot);

static inline float *dc_mesh_at(const dc_mesh *mesh, dc_slot slot, uint32_t vertex) {
    return mesh->values[slot] + (size_t)vertex * dc_mesh_components(slot);
}

/* Zeroed. After any failure in this folder, the mesh is still fit for dc_mesh_free. */
bool dc_mesh_create(dc_mesh *mesh, uint32_t slots, uint32_t vertex_count, uint32_t triangle_count,
                    dc_error *error);
void dc_mesh_free(dc_mesh *mesh);
bool dc_mesh_add_slot(dc_mesh *mesh, dc_slot slot, dc_error *error);

/* Copies the arrays that both meshes have. */
void dc_mesh_copy_vertex(const dc_mesh *to, uint32_t to_vertex, const dc_mesh *from,
                         uint32_t from_vertex);

/* The triangles of one part, with the vertices that they use. */
bool dc_mesh_from_part(dc_mesh *mesh, const dc_scene *scene, const dc_draw *draw,
                       const dc_part *part, dc_error *error);

/* For each of `count` keys of `size` bytes, the position of the first equal key. For free(). */
uint32_t *dc_first_equals(const void *keys, size_t count, size_t size, dc_error *error);

/* For each vertex, the first that has the same position. For free(). */
uint32_t *dc_mesh_weld(const dc_mesh *mesh, dc_error *error);

/* Moves each position at random, by up to `amount` along each axis. Seams stay closed. */
bool dc_mesh_roughen(const dc_mesh *mesh, double amount, uint64_t seed, dc_error *error);

/* Loop's scheme: each level makes four triangles of one, and rounds the surface. Seams stay
 * closed, and open borders stay curves. */
bool dc_mesh_subdivide(dc_mesh *mesh, uint32_t levels, dc_error *error);

/* False if the vector has no length. One that is a unit long already keeps its bits. */
bool dc_make_unit(float vector[3]);

/* Replaces the normals, those of morph targets too. Flat ones need three vertices a triangle. */
bool dc_mesh_make_normals(dc_mesh *mesh, bool flat, dc_error *error);

#endif
