/* Primitive assembly (GL 4.6, 10.1): which entries of a part's index list make each primitive. */
#ifndef DC_SCENE_ASSEMBLY_H
#define DC_SCENE_ASSEMBLY_H

#include "scene/draw_list.h"

#include <string.h>

/* An "entry" is a position in the part's list of indices, or of vertices, counted from 0. */
typedef struct dc_assembly {
    dc_mode mode;
    uint32_t corners; /* of each primitive: 1, 2 or 3 */
    uint32_t primitive_count;
    uint32_t entry_count;
    uint32_t stored_entries; /* those inside the index buffer; the rest read as index 0 */
    uint32_t index_size;
    int32_t base_vertex;
    const uint8_t *indices;
    uint32_t *restarted; /* three entries for each primitive, only where a restart occurs */
} dc_assembly;

/* Of each primitive. */
static inline uint32_t dc_corner_count(dc_mode mode) {
    return mode >= DC_TRIANGLES ? 3 : mode == DC_POINTS ? 1 : 2;
}

/* Primitives in a run of entries with no restart. */
uint32_t dc_primitive_count(dc_mode mode, uint32_t entry_count);

/* Takes constant time and no memory unless restart is on. */
bool dc_assembly_create(dc_assembly *assembly, const dc_scene *scene, const dc_draw *draw,
                        const dc_part *part, dc_error *error);
void dc_assembly_free(dc_assembly *assembly);

/* In winding order. A line or a point repeats its last corner. */
void dc_assembly_entries(const dc_assembly *assembly, uint32_t primitive, uint32_t entries[3]);

/* The index as stored; with no indices, the entry itself. */
static inline uint32_t dc_assembly_index(const dc_assembly *assembly, uint32_t entry) {
    if (assembly->index_size == 0) {
        return entry;
    }
    if (entry >= assembly->stored_entries) {
        return 0;
    }
    const uint8_t *bytes = assembly->indices + (size_t)entry * assembly->index_size;
    /* Buffers are padded, so four bytes can always be read. */
    uint32_t index;
    memcpy(&index, bytes, sizeof index);
    return index & UINT32_MAX >> (32 - 8 * assembly->index_size);
}

/* gl_VertexID: the sum does not wrap at the index type. */
static inline int64_t dc_assembly_vertex(const dc_assembly *assembly, uint32_t entry) {
    return (int64_t)dc_assembly_index(assembly, entry) + assembly->base_vertex;
}

#endif
