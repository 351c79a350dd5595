#include "gl/repack/mesh.h"

#include "base/memory.h"
#include "base/table.h"
#include "scene/assembly.h"

#include <stdlib.h>

typedef struct builder {
    dc_part_mesh *mesh;
    dc_table piece_vertices;
} builder;

dc_mode dc_list_mode(dc_mode mode) {
    return mode >= DC_TRIANGLES ? DC_TRIANGLES : mode == DC_POINTS ? DC_POINTS : DC_LINES;
}

static bool add_index(builder *self, int64_t vertex, dc_error *error) {
    dc_part_mesh *mesh = self->mesh;
    dc_piece *piece = &mesh->pieces[mesh->piece_count - 1];
    uint32_t index;
    if (!dc_table_add(&self->piece_vertices, &vertex, sizeof vertex, &index, error) ||
        !DC_RESERVE(mesh->vertices, mesh->vertex_capacity, mesh->vertex_count + 1, error)) {
        return false;
    }
    mesh->vertices[piece->first_vertex + index] = vertex;
    mesh->vertex_count = piece->first_vertex + self->piece_vertices.count;
    mesh->indices[mesh->index_count++] = index;
    piece->index_count++;
    return true;
}

static bool start_piece(builder *self, dc_error *error) {
    dc_part_mesh *mesh = self->mesh;
    dc_table_free(&self->piece_vertices);
    if (!DC_RESERVE(mesh->pieces, mesh->piece_capacity, mesh->piece_count + 1, error)) {
        return false;
    }
    mesh->pieces[mesh->piece_count++] = (dc_piece){mesh->index_count, 0, mesh->vertex_count};
    return true;
}

static bool add_entries(builder *self, const dc_assembly *assembly, dc_error *error) {
    bool ok = true;
    for (uint32_t entry = 0; ok && entry < assembly->entry_count; entry++) {
        ok = add_index(self, dc_assembly_vertex(assembly, entry), error);
    }
    return ok;
}

static bool add_primitives(builder *self, const dc_assembly *assembly, uint32_t most_vertices,
                           dc_error *error) {
    dc_part_mesh *mesh = self->mesh;
    bool ok = true;
    for (uint32_t primitive = 0; ok && primitive < assembly->primitive_count; primitive++) {
        const uint32_t used = mesh->vertex_count - mesh->pieces[mesh->piece_count - 1].first_vertex;
        ok = used + assembly->corners <= most_vertices || start_piece(self, error);
        uint32_t entries[3];
        dc_assembly_entries(assembly, primitive, entries);
        for (uint32_t corner = 0; ok && corner < assembly->corners; corner++) {
            ok = add_index(self, dc_assembly_vertex(assembly, entries[corner]), error);
        }
    }
    return ok;
}

static bool build(dc_part_mesh *mesh, dc_gl_job *job, const dc_assembly *assembly,
                  uint32_t most_vertices, bool as_list, dc_error *error) {
    const uint64_t indices =
        as_list ? (uint64_t)assembly->primitive_count * assembly->corners : assembly->entry_count;
    builder self = {.mesh = mesh};
    const uint64_t vertices = DC_MIN(assembly->entry_count, most_vertices);
    if (!dc_job_afford(job, indices + 2 * vertices, sizeof(uint32_t), error)) {
        return false;
    }
    mesh->mode = as_list ? dc_list_mode(assembly->mode) : assembly->mode;
    mesh->indices = dc_allocate(indices, sizeof *mesh->indices, error);
    const bool ok = mesh->indices && start_piece(&self, error) &&
                    (as_list ? add_primitives(&self, assembly, most_vertices, error)
                             : add_entries(&self, assembly, error));
    dc_table_free(&self.piece_vertices);
    return ok;
}

bool dc_part_mesh_create(dc_part_mesh *mesh, dc_gl_job *job, const dc_draw *draw,
                         const dc_part *part, uint32_t most_vertices, bool as_list,
                         dc_error *error) {
    *mesh = (dc_part_mesh){0};
    dc_assembly assembly;
    if (!dc_assembly_create(&assembly, job->scene, draw, part, error)) {
        return false;
    }
    as_list = as_list || assembly.restarted || assembly.entry_count > most_vertices;
    const bool ok = build(mesh, job, &assembly, most_vertices, as_list, error);
    dc_assembly_free(&assembly);
    return ok;
}

void dc_part_mesh_free(dc_part_mesh *mesh) {
    free(mesh->vertices);
    free(mesh->indices);
    free(mesh->pieces);
}

void *dc_add_indices(dc_gl_job *job, dc_draw *draw, uint64_t count, uint64_t vertices,
                     dc_error *error) {
    /* The last value of each width is left alone: some drivers always restart at it. */
    draw->index_size = vertices <= UINT8_MAX ? 1 : vertices <= UINT16_MAX ? 2 : 4;
    draw->restart = false;
    if (draw->index_size == 4 && !dc_job_require(job, DC_GL_BIT(DC_GL_INDEX_32), error)) {
        return NULL;
    }
    return dc_job_add_buffer(job, count, draw->index_size, &draw->index_buffer, error);
}

void *dc_store_indices(void *place, uint32_t index_size, const uint32_t *indices, uint32_t count,
                       uint32_t base) {
    uint8_t *bytes = place;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t byte = 0; byte < index_size; byte++) {
            *bytes++ = (uint8_t)((indices[i] + base) >> 8 * byte);
        }
    }
    return bytes;
}

/* As many as the shader reads. A position keeps a w only if it had one. */
static uint32_t components_of(const dc_draw *draw, dc_slot slot) {
    if (slot == DC_SLOT_POSITION) {
        return draw->attributes[slot].enabled && draw->attributes[slot].components < 4 ? 3 : 4;
    }
    if (slot == DC_SLOT_UV || slot == DC_SLOT_OVERLAY_UV) {
        return 2;
    }
    return slot == DC_SLOT_NORMAL || slot >= DC_SLOT_MORPH_POSITION ? 3 : 4;
}

float *dc_add_vertices(dc_gl_job *job, dc_draw *draw, dc_slots slots, uint64_t count,
                       dc_error *error) {
    uint32_t stride = 0;
    DC_EACH_SLOT(slot, slots) {
        stride += components_of(draw, slot) * (uint32_t)sizeof(float);
    }
    uint32_t buffer = 0;
    float *vertices = dc_job_add_buffer(job, count, stride, &buffer, error);
    uint32_t offset = 0;
    DC_EACH_SLOT(slot, slots) {
        dc_attribute *attribute = &draw->attributes[slot];
        dc_draw_bind_floats(draw, slot, buffer, components_of(draw, slot), 0);
        attribute->stride = stride;
        attribute->offset = offset;
        offset += attribute->components * (uint32_t)sizeof(float);
    }
    return vertices;
}

float *dc_store_vertex(float *place, const dc_draw *draw, dc_slots slots,
                       float values[DC_SLOT_COUNT][4]) {
    DC_EACH_SLOT(slot, slots) {
        for (uint32_t i = 0; i < draw->attributes[slot].components; i++) {
            *place++ = values[slot][i];
        }
    }
    return place;
}
