/* A mesh's indices: their width, and primitive restart. */
#include "base/memory.h"
#include "scene/json/names.h"
#include "scene/json/reader.h"

#include <stdlib.h>
#include <string.h>

static uint32_t largest_of_size(uint32_t index_size) {
    return UINT32_MAX >> (32 - 8 * index_size);
}

static uint32_t largest_index(const dc_bytes *indices) {
    const uint32_t *values = (const uint32_t *)indices->data;
    uint32_t largest = 0;
    for (size_t i = 0; i < indices->size / sizeof *values; i++) {
        largest = DC_MAX(largest, values[i]);
    }
    return largest;
}

static bool store(dc_json_reader *reader, dc_draw *draw, dc_bytes indices) {
    if (draw->index_size == sizeof(uint32_t)) {
        return dc_scene_adopt_buffer(reader->scene, indices, &draw->index_buffer, reader->error);
    }
    const size_t count = indices.size / sizeof(uint32_t);
    uint8_t *narrow = dc_scene_add_buffer(reader->scene, NULL, count * draw->index_size,
                                          &draw->index_buffer, reader->error);
    for (size_t i = 0; narrow && i < count; i++) {
        memcpy(narrow + i * draw->index_size, indices.data + i * sizeof(uint32_t),
               draw->index_size);
    }
    free(indices.data);
    return narrow != NULL;
}

bool dc_bind_indices(dc_json_reader *reader, dc_draw *draw, dc_bytes indices) {
    const uint32_t largest = largest_index(&indices);
    draw->index_size = draw->index_size ? draw->index_size : sizeof(uint16_t);
    /* A type's last value is left to restart, which WebGL cannot turn off. */
    while (draw->index_size < sizeof(uint32_t) &&
           largest >= largest_of_size(draw->index_size) + draw->restart) {
        draw->index_size *= 2;
    }
    return store(reader, draw, indices);
}

static bool read_list(dc_json_reader *reader, const dc_json *at, dc_draw *draw) {
    dc_bytes indices;
    uint32_t stored_size;
    if (!dc_read_integers(reader, at, &indices, &stored_size)) {
        return false;
    }
    draw->index_size = draw->index_size ? draw->index_size : stored_size;
    if (!draw->index_size) {
        return dc_bind_indices(reader, draw, indices);
    }
    const uint32_t largest = largest_index(&indices);
    if (largest > largest_of_size(draw->index_size)) {
        free(indices.data);
        return dc_json_fail(at, NULL, "index %u does not fit the index type %s", largest,
                            dc_index_type_words[draw->index_size / 2]);
    }
    return store(reader, draw, indices);
}

bool dc_read_index_size(const dc_json *mesh, uint32_t *index_size) {
    unsigned type = 0;
    const bool ok = dc_json_choice(mesh, "index_type", dc_index_type_words, &type);
    *index_size = dc_json_has(mesh, "index_type") ? 1U << type : *index_size;
    return ok;
}

bool dc_read_indices(dc_json_reader *reader, const dc_json *mesh, dc_draw *draw) {
    const dc_json indices = dc_json_member(mesh, "indices");
    const bool raw = dc_json_has(mesh, "index_buffer");
    if (!dc_json_exclude(mesh, "indices", DC_NAMES("index_buffer")) ||
        !dc_json_flag(mesh, "restart", &draw->restart) ||
        ((indices.value || raw) && !dc_read_index_size(mesh, &draw->index_size)) ||
        (raw && (!dc_json_require(mesh, "index_type") ||
                 !dc_read_buffer_number(reader, mesh, "index_buffer", &draw->index_buffer))) ||
        (indices.value && !read_list(reader, &indices, draw))) {
        return false;
    }
    draw->restart_index = draw->restart && draw->index_size ? largest_of_size(draw->index_size) : 0;
    return dc_json_count(mesh, "restart_index", 0, UINT32_MAX, &draw->restart_index);
}
