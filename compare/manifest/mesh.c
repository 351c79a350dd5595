/* A part's mesh, by what its vertices hold: not by their numbers, layout or attributes' names. */
#include "compare/manifest/listing.h"

#include "base/memory.h"
#include "scene/assembly.h"
#include "scene/element.h"

#include <math.h>

uint32_t dc_mesh_slots(const dc_draw *draw) {
    uint32_t slots = 0;
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        const dc_attribute *attribute = &draw->attributes[slot];
        if (attribute->enabled && !attribute->divisor && dc_draw_reads(draw, slot)) {
            slots |= DC_SLOT_BIT(slot);
        }
    }
    return slots;
}

static bool add_vertex(dc_listing *work, int64_t number) {
    dc_listed_mesh *mesh = &work->mesh;
    const size_t first = (size_t)mesh->vertex_count * mesh->slot_count;
    if (!DC_RESERVE(mesh->vertices, mesh->vertex_capacity, mesh->vertex_count + 1, work->error) ||
        !DC_RESERVE(mesh->values, mesh->value_capacity, first + mesh->slot_count + 1,
                    work->error)) {
        return false;
    }
    /* With no attribute, the shader can only go by the vertex's number. */
    dc_mesh_vertex vertex = {number, mesh->slot_count ? 0 : dc_mix(0, (uint64_t)number), 0, {0}};
    for (uint32_t i = 0; i < mesh->slot_count; i++) {
        float *value = mesh->values[first + i];
        dc_element_read(work->scene, &work->draw->attributes[mesh->slots[i]], number, value);
        vertex.digest += dc_hash(0, value, sizeof mesh->values[0]);
    }
    mesh->range[0] = mesh->vertex_count ? DC_MIN(mesh->range[0], number) : number;
    mesh->range[1] = mesh->vertex_count ? DC_MAX(mesh->range[1], number) : number;
    mesh->vertices[mesh->vertex_count++] = vertex;
    return true;
}

/* Which corner comes first matters only to flat varyings. */
static bool has_flat_varyings(const dc_draw *draw) {
    const dc_shading *shading = draw->shading;
    for (uint32_t i = 0; shading && i < shading->ir->varying_count; i++) {
        const dc_varying *varying = &shading->ir->varyings[i];
        if (varying->interpolation == DC_INTERPOLATION_FLAT ||
            (varying->is_color && shading->state.flat_colors)) {
            return true;
        }
    }
    return false;
}

static bool add_primitives(dc_listing *work, const dc_assembly *assembly, dc_table *numbers) {
    dc_listed_mesh *mesh = &work->mesh;
    const bool turns = assembly->corners == 3 && !has_flat_varyings(work->draw);
    for (uint32_t primitive = 0; primitive < assembly->primitive_count; primitive++) {
        uint32_t entries[3];
        uint64_t corners[6] = {0};
        dc_assembly_entries(assembly, primitive, entries);
        for (uint32_t i = 0; i < assembly->corners; i++) {
            const int64_t vertex = dc_assembly_vertex(assembly, entries[i]);
            uint32_t number;
            if (!dc_table_add(numbers, &vertex, sizeof vertex, &number, work->error) ||
                (number == mesh->vertex_count && !add_vertex(work, vertex))) {
                return false;
            }
            mesh->vertices[number].uses++;
            corners[i] = corners[3 + i] = mesh->vertices[number].digest;
        }
        uint32_t first = 0;
        for (uint32_t i = 1; turns && i < 3; i++) {
            first = corners[i] < corners[first] ? i : first;
        }
        const uint64_t digest = dc_hash(0, corners + first, assembly->corners * sizeof *corners);
        mesh->digest += digest;
        mesh->order = dc_mix(mesh->order, digest + corners[0]);
    }
    return true;
}

/* From a half to 1 in size, so that every coordinate of every vertex counts. */
static void weigh_vertices(dc_listed_mesh *mesh) {
    for (dc_mesh_vertex *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count;
         vertex++) {
        for (uint32_t i = 0; i < 4; i++) {
            const uint32_t bits = (uint32_t)(vertex->digest >> 16 * i);
            const float size = 0.5F + (float)(bits & 0xff) * 0x1p-9F;
            vertex->weights[i] = (bits & 0x100 ? -size : size) * (float)vertex->uses;
        }
        mesh->uses += vertex->uses;
    }
    /* So scaled, the vertices' errors add up to about one's, whether or not they are welded. */
    mesh->weight = sqrt(mesh->uses) * 2;
}

bool dc_list_mesh(dc_listing *work) {
    dc_listed_mesh *mesh = &work->mesh;
    *mesh = (dc_listed_mesh){.vertices = mesh->vertices,
                             .values = mesh->values,
                             .vertex_capacity = mesh->vertex_capacity,
                             .value_capacity = mesh->value_capacity};
    const uint32_t slots = dc_mesh_slots(work->draw);
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        if (slots & DC_SLOT_BIT(slot)) {
            mesh->slots[mesh->slot_count++] = slot;
        }
    }
    dc_assembly assembly;
    if (!dc_assembly_create(&assembly, work->scene, work->draw, work->part, work->error)) {
        return false;
    }
    dc_table numbers = {0};
    const bool ok = add_primitives(work, &assembly, &numbers);
    mesh->primitive_count = assembly.primitive_count;
    weigh_vertices(mesh);
    dc_table_free(&numbers);
    dc_assembly_free(&assembly);
    return ok;
}
