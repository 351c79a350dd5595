/* Mistakes in the indices of a part, and in the call's arguments that find them. */
#include "base/memory.h"
#include "scene/mistakes/makers.h"
#include "scene/validate.h"

static uint64_t first_index(const dc_draw *draw, const dc_part *part) {
    return draw->index_size ? part->index_offset / draw->index_size : (uint64_t)part->base_vertex;
}

static int64_t wrong_base_vertex(const dc_alteration *change, uint32_t p) {
    const dc_part *part = &change->was->parts[p];
    const int64_t base = part->base_vertex;
    switch (change->how) {
    case DC_BASE_FIRST_INDEX:
        return (int64_t)first_index(change->was, part);
    case DC_BASE_TIMES_VALUE:
        return base * change->value;
    case DC_BASE_NOT_SUMMED:
        return p ? base - part[-1].base_vertex : base;
    case DC_BASE_ONE_LESS:
        return base - (base > 0);
    case DC_BASE_ONE_MORE:
        return base + (base > 0);
    default:
        return 0;
    }
}

bool dc_change_base_vertex(const dc_alteration *change) {
    bool uses_base_vertex = false;
    for (uint32_t p = 0; p < change->was->part_count; p++) {
        uses_base_vertex |= change->was->parts[p].base_vertex != 0;
    }
    for (uint32_t p = 0; uses_base_vertex && p < change->draw->part_count; p++) {
        const int64_t base = wrong_base_vertex(change, p);
        change->draw->parts[p].base_vertex = (int32_t)DC_MAX(DC_MIN(base, INT32_MAX), INT32_MIN);
    }
    return true;
}

bool dc_drop_first_index(const dc_alteration *change) {
    for (uint32_t p = 0; p < change->draw->part_count; p++) {
        dc_part *part = &change->draw->parts[p];
        if (change->draw->index_size) {
            part->index_offset = 0;
        } else {
            part->base_vertex = 0;
        }
    }
    return true;
}

static void scale_first_index(const dc_alteration *change, uint32_t bytes) {
    for (uint32_t p = 0; p < change->draw->part_count; p++) {
        dc_part *part = &change->draw->parts[p];
        part->index_offset = first_index(change->was, part) * bytes;
    }
}

bool dc_scale_first_index(const dc_alteration *change) {
    if (change->was->index_size && change->value != change->was->index_size) {
        scale_first_index(change, change->value);
    }
    return true;
}

static bool is_index_width(uint32_t bits) {
    return bits == 8 || bits == 16 || bits == 32;
}

bool dc_change_index_type(const dc_alteration *change) {
    if (change->was->index_size && is_index_width(change->value)) {
        change->draw->index_size = change->value / 8;
        if (change->how == DC_OFFSET_AS_DRAWN) {
            scale_first_index(change, change->draw->index_size);
        }
    }
    return true;
}

static bool has_index_between(const dc_alteration *change, uint64_t low, uint64_t high) {
    const uint64_t stored = dc_mesh_index_count(change->scene, change->was);
    for (uint32_t p = 0; p < change->was->part_count; p++) {
        const dc_part *part = &change->was->parts[p];
        const uint64_t first = first_index(change->was, part);
        for (uint64_t i = first; i < DC_MIN(first + part->count, stored); i++) {
            const uint32_t index = dc_mesh_index(change->scene, change->was, i);
            if (index >= low && index <= high) {
                return true;
            }
        }
    }
    return false;
}

bool dc_narrow_indices(const dc_alteration *change) {
    return !is_index_width(change->value) ||
           !has_index_between(change, UINT64_C(1) << change->value, UINT32_MAX) ||
           dc_copy_indices(change->scene, change->draw, change->value / 8, change->error);
}

bool dc_enable_restart(const dc_alteration *change) {
    if (!change->was->restart && has_index_between(change, change->value, change->value)) {
        change->draw->restart = true;
        change->draw->restart_index = change->value;
    }
    return true;
}

static uint64_t wrong_count(const dc_alteration *change, const dc_part *part, uint64_t vertices) {
    switch (change->how) {
    case DC_COUNT_PRIMITIVES:
        return dc_primitive_count(change->was->mode, part->count);
    case DC_COUNT_QUADS:
        return vertices * 6 / 4;
    case DC_COUNT_WHOLE_QUADS:
        return vertices / 4 * 6;
    case DC_COUNT_FAN:
        return (DC_MAX(vertices, 2) - 2) * 3;
    case DC_COUNT_MESH_QUADS:
        return dc_mesh_vertex_count(change->scene, change->was) * 6 / 4;
    case DC_COUNT_MESH_VERTICES:
        return dc_mesh_vertex_count(change->scene, change->was);
    default:
        return vertices;
    }
}

bool dc_change_count(const dc_alteration *change) {
    const uint64_t held = dc_mesh_vertex_count(change->scene, change->was);
    for (uint32_t p = 0; p < change->draw->part_count; p++) {
        dc_part *part = &change->draw->parts[p];
        dc_assembly assembly;
        if (!dc_assembly_create(&assembly, change->scene, change->was, part, change->error)) {
            return false;
        }
        dc_assembly_free(&assembly);
        if (part->count) {
            int64_t range[2];
            dc_vertex_range(change->was, &assembly, range);
            const uint64_t span = (uint64_t)DC_MAX(range[1] - range[0] + 1, 0);
            const uint64_t count = wrong_count(change, part, DC_MIN(span, held));
            part->count = (uint32_t)DC_MIN(count, UINT32_MAX);
        }
    }
    return true;
}
