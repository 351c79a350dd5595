/* A part's primitives, over a list of just the vertices that they use. */
#ifndef DC_GL_REPACK_MESH_H
#define DC_GL_REPACK_MESH_H

#include "gl/job.h"

/* A run of indices, which count from the piece's own first vertex. */
typedef struct dc_piece {
    uint32_t first_index, index_count, first_vertex;
} dc_piece;

typedef struct dc_part_mesh {
    dc_mode mode;
    int64_t *vertices; /* each one's number in the draw, base vertex included */
    uint32_t *indices;
    dc_piece *pieces;
    uint32_t vertex_count, index_count, piece_count;
    size_t vertex_capacity, piece_capacity;
} dc_part_mesh;

/* Strips, fans and loops become lists if `as_list`, or if they restart or might have to be cut.
 * No piece has more than `most_vertices`. The mesh needs freeing even on failure. */
bool dc_part_mesh_create(dc_part_mesh *mesh, dc_gl_job *job, const dc_draw *draw,
                         const dc_part *part, uint32_t most_vertices, bool as_list,
                         dc_error *error);
void dc_part_mesh_free(dc_part_mesh *mesh);

/* Points, lines or triangles. */
dc_mode dc_list_mode(dc_mode mode);

/* Gives the draw a new, zeroed buffer of the narrowest indices that reach so many vertices. */
void *dc_add_indices(dc_gl_job *job, dc_draw *draw, uint64_t count, uint64_t vertices,
                     dc_error *error);

/* Stores indices, each plus `base`, and returns the place after them. */
void *dc_store_indices(void *place, uint32_t index_size, const uint32_t *indices, uint32_t count,
                       uint32_t base);

/* Gives the draw a new, zeroed buffer in which these slots are interleaved floats. */
float *dc_add_vertices(dc_gl_job *job, dc_draw *draw, dc_slots slots, uint64_t count,
                       dc_error *error);

/* Stores a vertex in that layout, and returns the place after it. */
float *dc_store_vertex(float *place, const dc_draw *draw, dc_slots slots,
                       float values[DC_SLOT_COUNT][4]);

#endif
