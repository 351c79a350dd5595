#include "scene/mistakes/arrays.h"

#include "base/memory.h"
#include "scene/assembly.h"
#include "scene/element.h"
#include "scene/roles.h"

bool dc_has_instance_matrices(const dc_draw *draw) {
    for (uint32_t column = 0; column < 4; column++) {
        const dc_attribute *attribute = &draw->attributes[DC_SLOT_MATRIX + column];
        if (!attribute->enabled || attribute->divisor != 1 ||
            !dc_draw_has_role(draw, DC_SLOT_MATRIX + column)) {
            return false;
        }
    }
    return true;
}

uint32_t dc_slots_with_roles(const dc_draw *draw, uint32_t slots) {
    return draw->shading ? slots & draw->shading->roles : slots;
}

uint64_t dc_instance_reach(const dc_draw *draw) {
    uint64_t reach = 0;
    for (uint32_t p = 0; p < draw->part_count; p++) {
        const dc_part *part = &draw->parts[p];
        reach = DC_MAX(reach, (uint64_t)part->base_instance + part->instance_count);
    }
    return reach;
}

uint64_t dc_mesh_vertex_count(const dc_scene *scene, const dc_draw *draw) {
    uint64_t count = UINT64_MAX;
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        const dc_attribute *attribute = &draw->attributes[slot];
        if (attribute->enabled && !attribute->divisor) {
            const uint64_t held =
                dc_element_count(attribute, scene->buffers[attribute->buffer].size);
            count = DC_MIN(count, held);
        }
    }
    return count == UINT64_MAX ? 0 : count;
}

uint64_t dc_mesh_index_count(const dc_scene *scene, const dc_draw *draw) {
    return draw->index_size ? scene->buffers[draw->index_buffer].size / draw->index_size : 0;
}

uint32_t dc_mesh_index(const dc_scene *scene, const dc_draw *draw, uint64_t position) {
    const dc_assembly whole = {.indices = scene->buffers[draw->index_buffer].data,
                               .index_size = draw->index_size,
                               .stored_entries = UINT32_MAX};
    return dc_assembly_index(&whole, (uint32_t)position);
}

void dc_copy_elements(const dc_scene *scene, const dc_attribute *attribute, uint64_t count,
                      uint8_t *target, size_t stride) {
    for (uint64_t i = 0; i < count; i++) {
        float value[4];
        dc_element_read(scene, attribute, (int64_t)i, value);
        memcpy(target + i * stride, value, sizeof value);
    }
}

void dc_bind_elements(dc_attribute *attribute, uint32_t buffer, uint64_t offset, uint32_t stride) {
    attribute->normalized = attribute->bgra = false;
    attribute->components = 4;
    attribute->type = attribute->integer ? DC_INT : DC_FLOAT;
    attribute->buffer = buffer;
    attribute->offset = offset;
    attribute->stride = stride;
}

float *dc_copy_array(dc_scene *scene, dc_attribute *attribute, uint64_t kept, uint64_t count,
                     dc_error *error) {
    uint32_t buffer;
    uint8_t *bytes = dc_scene_add_buffer(scene, NULL, count * DC_COLUMN_BYTES, &buffer, error);
    if (bytes) {
        dc_copy_elements(scene, attribute, kept, bytes, DC_COLUMN_BYTES);
        dc_bind_elements(attribute, buffer, 0, DC_COLUMN_BYTES);
    }
    return (void *)bytes;
}

dc_mat4 *dc_copy_matrices(dc_scene *scene, dc_draw *draw, uint64_t count, dc_error *error) {
    uint32_t buffer;
    uint8_t *bytes = dc_scene_add_buffer(scene, NULL, count * DC_MATRIX_BYTES, &buffer, error);
    if (!bytes) {
        return NULL;
    }
    for (size_t column = 0; column < 4; column++) {
        dc_copy_elements(scene, &draw->attributes[DC_SLOT_MATRIX + column], count,
                         bytes + column * DC_COLUMN_BYTES, DC_MATRIX_BYTES);
    }
    dc_draw_bind_floats(draw, DC_SLOT_MATRIX, buffer, 16, 1);
    return (void *)bytes;
}

bool dc_copy_indices(dc_scene *scene, dc_draw *draw, uint32_t size, dc_error *error) {
    const uint64_t count = dc_mesh_index_count(scene, draw);
    uint32_t buffer;
    uint8_t *bytes = dc_scene_add_buffer(scene, NULL, count * size, &buffer, error);
    if (!bytes) {
        return false;
    }
    for (uint64_t i = 0; i < count; i++) {
        const uint32_t index = dc_mesh_index(scene, draw, i);
        memcpy(bytes + i * size, &index, size);
    }
    for (uint32_t p = 0; p < draw->part_count; p++) {
        draw->parts[p].index_offset = draw->parts[p].index_offset / draw->index_size * size;
    }
    draw->index_buffer = buffer;
    draw->index_size = size;
    return true;
}
