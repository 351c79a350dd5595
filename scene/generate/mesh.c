#include "scene/generate/mesh.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/table.h"
#include "scene/assembly.h"
#include "scene/element.h"

#include <inttypes.h>
#include <stdlib.h>

uint32_t dc_mesh_components(dc_slot slot) {
    if (slot == DC_SLOT_UV || slot == DC_SLOT_OVERLAY_UV) {
        return 2;
    }
    const bool is_vector =
        slot == DC_SLOT_POSITION || slot == DC_SLOT_NORMAL || slot >= DC_SLOT_MORPH_POSITION;
    return is_vector ? 3 : 4;
}

bool dc_mesh_add_slot(dc_mesh *mesh, dc_slot slot, dc_error *error) {
    free(mesh->values[slot]);
    mesh->values[slot] =
        dc_allocate(mesh->vertex_count, dc_mesh_components(slot) * sizeof(float), error);
    mesh->slots |= DC_SLOT_BIT(slot);
    return mesh->values[slot] != NULL;
}

bool dc_mesh_create(dc_mesh *mesh, uint32_t slots, uint32_t vertex_count, uint32_t triangle_count,
                    dc_error *error) {
    *mesh = (dc_mesh){.vertex_count = vertex_count, .triangle_count = triangle_count};
    mesh->indices = dc_allocate(triangle_count, 3 * sizeof(uint32_t), error);
    bool ok = mesh->indices && dc_mesh_add_slot(mesh, DC_SLOT_POSITION, error);
    for (dc_slot slot = DC_SLOT_POSITION + 1; ok && slot < DC_SLOT_COUNT; slot++) {
        ok = !(slots & DC_SLOT_BIT(slot)) || dc_mesh_add_slot(mesh, slot, error);
    }
    return ok;
}

void dc_mesh_free(dc_mesh *mesh) {
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        free(mesh->values[slot]);
    }
    free(mesh->indices);
    *mesh = (dc_mesh){0};
}

void dc_mesh_copy_vertex(const dc_mesh *to, uint32_t to_vertex, const dc_mesh *from,
                         uint32_t from_vertex) {
    for (uint32_t slots = to->slots & from->slots; slots; slots &= slots - 1) {
        const dc_slot slot = (dc_slot)__builtin_ctz(slots);
        memcpy(dc_mesh_at(to, slot, to_vertex), dc_mesh_at(from, slot, from_vertex),
               dc_mesh_components(slot) * sizeof(float));
    }
}

uint32_t *dc_first_equals(const void *keys, size_t count, size_t size, dc_error *error) {
    dc_table table = {0};
    uint32_t *by_number = dc_allocate(count, sizeof *by_number, error);
    uint32_t *firsts = by_number ? dc_allocate(count, sizeof *firsts, error) : NULL;
    for (uint32_t i = 0, number; firsts && i < count; i++) {
        const uint32_t known = table.count;
        if (!dc_table_add(&table, (const uint8_t *)keys + i * size, size, &number, error)) {
            free(firsts);
            firsts = NULL;
        } else {
            firsts[i] = by_number[number] = number == known ? i : by_number[number];
        }
    }
    dc_table_free(&table);
    free(by_number);
    return firsts;
}

uint32_t *dc_mesh_weld(const dc_mesh *mesh, dc_error *error) {
    float *positions = mesh->values[DC_SLOT_POSITION];
    for (size_t i = 0; i < (size_t)mesh->vertex_count * 3; i++) {
        positions[i] += 0.0F; /* -0 becomes 0 */
    }
    return dc_first_equals(positions, mesh->vertex_count, 3 * sizeof(float), error);
}

bool dc_mesh_roughen(const dc_mesh *mesh, double amount, uint64_t seed, dc_error *error) {
    uint32_t *welded = dc_mesh_weld(mesh, error);
    if (!welded) {
        return false;
    }
    dc_random random = {seed};
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        float *position = dc_mesh_at(mesh, DC_SLOT_POSITION, vertex);
        for (int axis = 0; axis < 3; axis++) {
            position[axis] =
                welded[vertex] == vertex
                    ? (float)(position[axis] + dc_random_between(&random, -amount, amount))
                    : dc_mesh_at(mesh, DC_SLOT_POSITION, welded[vertex])[axis];
        }
    }
    free(welded);
    return true;
}

static bool fetch_vertex(const dc_mesh *mesh, uint32_t vertex, const dc_scene *scene,
                         const dc_draw *draw, int64_t element, dc_error *error) {
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        float value[4];
        if (!mesh->values[slot]) {
            continue;
        }
        if (!dc_element_read(scene, &draw->attributes[slot], element, value)) {
            return dc_fail(error, "vertex %" PRId64 " is past the end of the %s array", element,
                           dc_slot_name(slot));
        }
        memcpy(dc_mesh_at(mesh, slot, vertex), value, dc_mesh_components(slot) * sizeof(float));
    }
    return true;
}

/* `corners` has the stored index of each corner of each triangle. */
static bool gather(dc_mesh *mesh, const uint32_t *corners, uint32_t triangle_count,
                   const dc_scene *scene, const dc_draw *draw, int32_t base_vertex,
                   dc_error *error) {
    const size_t count = (size_t)triangle_count * 3;
    uint32_t *firsts = dc_first_equals(corners, count, sizeof *corners, error);
    uint32_t vertex_count = 0;
    for (size_t i = 0; firsts && i < count; i++) {
        vertex_count += firsts[i] == i;
    }
    uint32_t slots = 0;
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        slots |= draw->attributes[slot].enabled ? DC_SLOT_BIT(slot) : 0;
    }
    bool ok = firsts && dc_mesh_create(mesh, slots, vertex_count, triangle_count, error);
    uint32_t next = 0;
    for (size_t i = 0; ok && i < count; i++) {
        mesh->indices[i] = firsts[i] == i ? next++ : mesh->indices[firsts[i]];
        ok = firsts[i] != i || fetch_vertex(mesh, mesh->indices[i], scene, draw,
                                            (int64_t)corners[i] + base_vertex, error);
    }
    free(firsts);
    return ok;
}

bool dc_mesh_from_part(dc_mesh *mesh, const dc_scene *scene, const dc_draw *draw,
                       const dc_part *part, dc_error *error) {
    *mesh = (dc_mesh){0};
    dc_assembly assembly;
    if (!dc_assembly_create(&assembly, scene, draw, part, error)) {
        return false;
    }
    uint32_t *corners = NULL;
    if (draw->index_size && assembly.stored_entries < assembly.entry_count) {
        dc_error_set(error, "the part goes past the end of the indices");
    } else {
        corners = dc_allocate(assembly.primitive_count, 3 * sizeof *corners, error);
    }
    for (size_t i = 0; corners && i < assembly.primitive_count; i++) {
        uint32_t entries[3];
        dc_assembly_entries(&assembly, (uint32_t)i, entries);
        for (size_t corner = 0; corner < 3; corner++) {
            corners[3 * i + corner] = dc_assembly_index(&assembly, entries[corner]);
        }
    }
    const bool ok = corners && gather(mesh, corners, assembly.primitive_count, scene, draw,
                                      part->base_vertex, error);
    free(corners);
    dc_assembly_free(&assembly);
    return ok;
}
