/* Meshes that are computed. Each part is made on its own, from a shape or from its share of the
 * arrays; then the parts are joined in new arrays, with indices that stay local to each. */
#include "base/limits.h"
#include "base/memory.h"
#include "scene/assembly.h"
#include "scene/json/reader.h"

#include <inttypes.h>
#include <stdlib.h>

/* About what subdivision needs while it works. */
#define BYTES_PER_TRIANGLE 96

enum {
    NORMALS_SMOOTH,
    NORMALS_FLAT,
    NORMALS_KEPT
};

typedef struct recipe {
    uint32_t levels;
    float roughness;
    uint64_t seed;
    unsigned normals;
} recipe;

typedef struct piece {
    dc_mesh mesh;
    recipe steps;
} piece;

static bool asks_for_work(const dc_json *at) {
    return dc_json_has(at, "shape") || dc_json_has(at, "subdivide") || dc_json_has(at, "roughen") ||
           json_is_string(dc_json_member(at, "normals").value);
}

static bool read_recipe(const dc_json *at, bool may_list_normals, recipe *steps) {
    const dc_json roughen = dc_json_member(at, "roughen");
    const bool listed = may_list_normals && !json_is_string(dc_json_member(at, "normals").value);
    return dc_json_count(at, "subdivide", 0, DC_MAX_SUBDIVISION, &steps->levels) &&
           (listed || dc_json_choice(at, "normals", DC_NAMES("smooth", "flat"), &steps->normals)) &&
           (!roughen.value || (dc_json_check_keys(&roughen, DC_NAMES("amount", "seed")) &&
                               dc_json_require(&roughen, "amount") &&
                               dc_json_float(&roughen, "amount", &steps->roughness) &&
                               dc_json_size(&roughen, "seed", &steps->seed)));
}

static bool count_triangles(dc_json_reader *reader, const dc_json *mesh, uint64_t seed_triangles,
                            const recipe *steps, uint64_t *total) {
    const uint64_t triangles = seed_triangles << 2 * steps->levels;
    *total += triangles;
    if (*total > DC_MAX_COMPUTED_TRIANGLES) {
        return dc_json_fail(mesh, NULL, "%" PRIu64 " computed triangles is past the limit of %u",
                            *total, DC_MAX_COMPUTED_TRIANGLES);
    }
    return dc_source_spend(reader->source, triangles * BYTES_PER_TRIANGLE) ||
           dc_json_blame(mesh, NULL);
}

static bool read_piece(dc_json_reader *reader, const dc_json *mesh, dc_json_mesh *model,
                       size_t index, piece *result, uint64_t *total) {
    const dc_json parts = dc_json_member(mesh, "parts");
    const dc_json part = dc_json_item(&parts, index);
    recipe *steps = &result->steps;
    steps->normals = NORMALS_KEPT;
    if (!read_recipe(mesh, !dc_json_has(mesh, "shape"), steps) ||
        !read_recipe(&part, false, steps)) {
        return false;
    }
    const dc_json shape = dc_json_member(dc_json_has(&part, "shape") ? &part : mesh, "shape");
    if (shape.value) {
        return dc_read_shape(reader, &shape, &result->mesh, &model->ground) &&
               count_triangles(reader, mesh, result->mesh.triangle_count, steps, total);
    }
    const dc_draw *draw = &model->draw;
    return count_triangles(reader, mesh, dc_primitive_count(draw->mode, draw->parts[index].count),
                           steps, total) &&
           (dc_mesh_from_part(&result->mesh, reader->scene, draw, &draw->parts[index],
                              reader->error) ||
            dc_json_blame(part.value ? &part : mesh, NULL));
}

static bool follow_recipe(dc_mesh *mesh, const recipe *steps, dc_error *error) {
    const bool reshaped = steps->levels > 0 || steps->roughness != 0;
    const bool new_normals =
        steps->normals != NORMALS_KEPT || (reshaped && mesh->values[DC_SLOT_NORMAL]);
    return (steps->roughness == 0 || dc_mesh_roughen(mesh, steps->roughness, steps->seed, error)) &&
           (steps->levels == 0 || dc_mesh_subdivide(mesh, steps->levels, error)) &&
           (!new_normals || dc_mesh_make_normals(mesh, steps->normals == NORMALS_FLAT, error));
}

/* A piece that lacks an array gets the attribute's neutral constant. */
static bool join_slot(dc_json_reader *reader, dc_draw *draw, const piece *pieces, dc_slot slot,
                      uint64_t vertex_count) {
    const uint32_t components = dc_mesh_components(slot);
    const size_t size = components * sizeof(float);
    dc_bytes bytes;
    if (!dc_source_allocate(reader->source, vertex_count * size, &bytes)) {
        return false;
    }
    uint8_t *out = bytes.data;
    for (const piece *next = pieces; next < pieces + draw->part_count; next++) {
        const dc_mesh *mesh = &next->mesh;
        const dc_slot from = slot == DC_SLOT_OVERLAY_UV && !mesh->values[slot] ? DC_SLOT_UV : slot;
        for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++, out += size) {
            memcpy(out,
                   mesh->values[from] ? dc_mesh_at(mesh, from, vertex)
                                      : draw->attributes[slot].constant,
                   size);
        }
    }
    return dc_bind_array(reader, draw, slot, &(dc_floats){(float *)bytes.data, vertex_count},
                         components, 0);
}

static bool join_indices(dc_json_reader *reader, dc_draw *draw, const piece *pieces,
                         uint64_t triangle_count) {
    dc_bytes indices;
    if (!dc_source_allocate(reader->source, triangle_count * 3 * sizeof(uint32_t), &indices)) {
        return false;
    }
    uint32_t *out = (uint32_t *)indices.data;
    for (uint32_t i = 0; i < draw->part_count; i++) {
        draw->parts[i].count = 3 * pieces[i].mesh.triangle_count;
        out = mempcpy(out, pieces[i].mesh.indices, draw->parts[i].count * sizeof *out);
    }
    draw->mode = DC_TRIANGLES;
    draw->restart = false;
    return dc_bind_indices(reader, draw, indices);
}

static bool join(dc_json_reader *reader, dc_draw *draw, const piece *pieces,
                 uint64_t triangle_count) {
    bool ok = join_indices(reader, draw, pieces, triangle_count);
    uint32_t slots = 0;
    uint64_t vertex_count = 0;
    uint64_t index_count = 0;
    for (uint32_t i = 0; i < draw->part_count; i++) {
        draw->parts[i].base_vertex = (int32_t)vertex_count;
        draw->parts[i].index_offset = index_count * draw->index_size;
        vertex_count += pieces[i].mesh.vertex_count;
        index_count += draw->parts[i].count;
        slots |= pieces[i].mesh.slots;
    }
    for (dc_slot slot = 0; ok && slot < DC_SLOT_COUNT; slot++) {
        draw->attributes[slot].enabled = false;
        ok = !(slots & DC_SLOT_BIT(slot)) || join_slot(reader, draw, pieces, slot, vertex_count);
    }
    return ok;
}

bool dc_refine_mesh(dc_json_reader *reader, const dc_json *mesh, dc_json_mesh *model) {
    dc_draw *draw = &model->draw;
    const dc_json parts = dc_json_member(mesh, "parts");
    bool wanted = asks_for_work(mesh);
    for (size_t i = 0; !wanted && i < json_array_size(parts.value); i++) {
        const dc_json part = dc_json_item(&parts, i);
        wanted = asks_for_work(&part) || dc_json_has(&part, "normals");
    }
    if (!wanted) {
        return true;
    }
    if (model->raw || draw->mode < DC_TRIANGLES) {
        return dc_json_fail(
            mesh, NULL, "shapes, subdivision, roughness and computed normals need %s",
            model->raw ? "arrays in place of \"attributes\"" : "a mode of triangles");
    }
    piece *pieces = dc_allocate(draw->part_count, sizeof *pieces, reader->error);
    uint64_t triangles = 0;
    bool ok = pieces != NULL;
    for (uint32_t i = 0; ok && i < draw->part_count; i++) {
        ok = read_piece(reader, mesh, model, i, &pieces[i], &triangles);
    }
    triangles = 0;
    for (uint32_t i = 0; ok && i < draw->part_count; i++) {
        ok = follow_recipe(&pieces[i].mesh, &pieces[i].steps, reader->error);
        triangles += pieces[i].mesh.triangle_count;
    }
    ok = ok && dc_read_index_size(mesh, &draw->index_size) &&
         (join(reader, draw, pieces, triangles) || dc_json_blame(mesh, NULL));
    for (uint32_t i = 0; pieces && i < draw->part_count; i++) {
        dc_mesh_free(&pieces[i].mesh);
    }
    free(pieces);
    return ok;
}
