#include "scene/assembly.h"

#include "base/memory.h"

#include <stdlib.h>

uint32_t dc_primitive_count(dc_mode mode, uint32_t entry_count) {
    switch (mode) {
    case DC_POINTS:
        return entry_count;
    case DC_LINES:
        return entry_count / 2;
    case DC_LINE_LOOP:
        return entry_count < 2 ? 0 : entry_count;
    case DC_LINE_STRIP:
        return entry_count < 2 ? 0 : entry_count - 1;
    case DC_TRIANGLES:
        return entry_count / 3;
    default:
        return entry_count < 3 ? 0 : entry_count - 2;
    }
}

/* Primitive `i` of a run of `length` entries that starts at entry `first`. */
static void run_entries(dc_mode mode, uint32_t first, uint32_t length, uint32_t i,
                        uint32_t entries[3]) {
    const uint32_t at = first + i;
    switch (mode) {
    case DC_POINTS:
        entries[0] = entries[1] = entries[2] = at;
        break;
    case DC_LINES:
        entries[0] = at + i;
        entries[1] = entries[2] = at + i + 1;
        break;
    case DC_LINE_LOOP:
    case DC_LINE_STRIP:
        entries[0] = at;
        entries[1] = entries[2] = i + 1 == length ? first : at + 1;
        break;
    case DC_TRIANGLES:
        entries[0] = at + 2 * i;
        entries[1] = entries[0] + 1;
        entries[2] = entries[0] + 2;
        break;
    case DC_TRIANGLE_STRIP:
        entries[0] = at + i % 2;
        entries[1] = at + 1 - i % 2;
        entries[2] = at + 2;
        break;
    default:
        entries[0] = first;
        entries[1] = at + 1;
        entries[2] = at + 2;
        break;
    }
}

/* The first entry from `entry` on that restarts, or the entry count. */
static uint32_t run_end(const dc_assembly *assembly, uint32_t restart_index, uint32_t entry) {
    for (; entry < assembly->stored_entries; entry++) {
        if (dc_assembly_index(assembly, entry) == restart_index) {
            return entry;
        }
    }
    return assembly->entry_count;
}

static bool split_at_restarts(dc_assembly *assembly, uint32_t restart_index, dc_error *error) {
    uint32_t end = run_end(assembly, restart_index, 0);
    if (end == assembly->entry_count) {
        return true;
    }
    /* Restarts never add a primitive, so the count without them is room enough. */
    assembly->restarted = dc_allocate(assembly->primitive_count, 3 * sizeof(uint32_t), error);
    if (!assembly->restarted) {
        return false;
    }
    assembly->primitive_count = 0;
    for (uint32_t first = 0;; first = end + 1, end = run_end(assembly, restart_index, first)) {
        const uint32_t count = dc_primitive_count(assembly->mode, end - first);
        for (uint32_t i = 0; i < count; i++) {
            run_entries(assembly->mode, first, end - first, i,
                        assembly->restarted + 3 * (size_t)assembly->primitive_count++);
        }
        if (end == assembly->entry_count) {
            return true;
        }
    }
}

bool dc_assembly_create(dc_assembly *assembly, const dc_scene *scene, const dc_draw *draw,
                        const dc_part *part, dc_error *error) {
    assert(draw->mode < DC_MODE_COUNT &&
           (!draw->index_size || draw->index_buffer < scene->buffer_count));
    *assembly = (dc_assembly){
        .mode = draw->mode,
        .corners = dc_corner_count(draw->mode),
        .primitive_count = dc_primitive_count(draw->mode, part->count),
        .entry_count = part->count,
        .stored_entries = part->count,
        .index_size = draw->index_size,
        .base_vertex = part->base_vertex,
    };
    if (draw->index_size == 0) {
        return true;
    }
    const dc_bytes *buffer = &scene->buffers[draw->index_buffer];
    const uint64_t offset = DC_MIN(part->index_offset, buffer->size);
    assembly->indices = buffer->data + offset;
    assembly->stored_entries =
        (uint32_t)DC_MIN(part->count, (buffer->size - offset) / draw->index_size);
    return !draw->restart || split_at_restarts(assembly, draw->restart_index, error);
}

void dc_assembly_free(dc_assembly *assembly) {
    free(assembly->restarted);
    assembly->restarted = NULL;
}

void dc_assembly_entries(const dc_assembly *assembly, uint32_t primitive, uint32_t entries[3]) {
    if (assembly->restarted) {
        memcpy(entries, assembly->restarted + 3 * (size_t)primitive, 3 * sizeof *entries);
    } else {
        run_entries(assembly->mode, 0, assembly->entry_count, primitive, entries);
    }
}
