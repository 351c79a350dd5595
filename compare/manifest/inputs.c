/* The inputs that every call has: its arguments, indices and attributes. */
#include "compare/manifest/listing.h"

#include "base/memory.h"
#include "scene/element.h"
#include "scene/json/names.h"

#include <inttypes.h>
#include <string.h>

uint32_t *dc_listing_words(dc_listing *work, size_t count) {
    work->blobs->failed |= !DC_RESERVE(work->words, work->word_capacity, count + 1, work->error);
    return work->blobs->failed ? NULL : work->words;
}

void dc_list_input(dc_listing *work, dc_manifest_input input, const char *name, const void *values,
                   size_t size) {
    const bool kept = size <= DC_MOST_KEPT_BYTES || input.scope == DC_SCOPE_INSTANCE ||
                      input.form == DC_VALUES_TEXT;
    input.name = dc_blobs_add_string(work->blobs, name);
    input.values = kept ? dc_blobs_add(work->blobs, values, size) : 0;
    input.digest = input.digest || !size ? input.digest : dc_hash(0, values, size);
    if (!DC_RESERVE(work->inputs, work->input_capacity, work->input_count + 1, work->error)) {
        work->blobs->failed = true;
        return;
    }
    work->inputs[work->input_count++] = dc_blobs_add(work->blobs, &input, sizeof input);
}

void dc_list_setting(dc_listing *work, dc_cause_kind kind, uint32_t feeds, const char *name,
                     int64_t value) {
    const dc_manifest_input input = {
        .kind = kind, .feeds = feeds, .form = DC_VALUES_INT, .width = 1, .offset = DC_NO_OFFSET};
    dc_list_input(work, input, name, &(int32_t){(int32_t)value}, sizeof(int32_t));
}

/* Of a large mesh's attribute, whatever the vertices' numbers. */
static uint64_t digest_of_vertices(const dc_listing *work, const dc_slot *slots, uint32_t columns) {
    const dc_listed_mesh *mesh = &work->mesh;
    uint64_t digest = 0;
    for (uint32_t i = 0; i < mesh->slot_count; i++) {
        for (uint32_t column = 0; column < columns; column++) {
            for (size_t v = 0; slots[column] == mesh->slots[i] && v < mesh->vertex_count; v++) {
                digest += dc_hash(column, mesh->values[v * mesh->slot_count + i], sizeof(float[4]));
            }
        }
    }
    return digest;
}

/* The column that says how the input is read: one that is unlike the first is the telling one. */
static const dc_attribute *telling_column(const dc_draw *draw, const dc_slot *slots,
                                          uint32_t columns) {
    const dc_attribute *first = &draw->attributes[slots[0]];
    for (uint32_t column = 1; column < columns; column++) {
        const dc_attribute *other = &draw->attributes[slots[column]];
        if (other->enabled != first->enabled || other->divisor != first->divisor ||
            other->stride != first->stride) {
            return other;
        }
    }
    return first;
}

void dc_list_attribute(dc_listing *work, const char *name, uint32_t feeds, const dc_slot *slots,
                       uint32_t columns, uint32_t rows) {
    const dc_part *part = work->part;
    const dc_attribute *array = telling_column(work->draw, slots, columns);
    const int64_t first_vertex = work->mesh.range[0];
    dc_manifest_input input = {
        .source = array->enabled ? work->buffer_digests[array->buffer] : 0,
        .kind = DC_CAUSE_ATTRIBUTE,
        .scope = !array->enabled  ? DC_SCOPE_CALL
                 : array->divisor ? DC_SCOPE_INSTANCE
                                  : DC_SCOPE_VERTEX,
        .feeds = feeds,
        .form = array->integer ? DC_VALUES_INT : DC_VALUES_FLOAT,
        .layout = dc_list_layout(work, array),
        .width = columns * rows,
        .offset = DC_NO_OFFSET,
    };
    uint64_t count = input.scope == DC_SCOPE_INSTANCE ? part->instance_count : 1;
    if (array->enabled && array->divisor <= 1) {
        input.stride = array->stride;
        input.offset = (uint32_t)((int64_t)work->draw->attributes[slots[0]].offset +
                                  dc_element_index(array, part, first_vertex, 0) * array->stride);
    }
    if (input.scope == DC_SCOPE_VERTEX) {
        input.digest = digest_of_vertices(work, slots, columns);
        count = (uint64_t)(work->mesh.range[1] - first_vertex) + 1;
        count = count * input.width * sizeof(float) <= DC_MOST_KEPT_BYTES ? count : 0;
    }
    uint32_t *words = dc_listing_words(work, count * input.width);
    if (!words) {
        return;
    }
    for (size_t i = 0; i < count * columns; i++) {
        const uint32_t element = (uint32_t)(i / columns);
        const bool by_vertex = input.scope == DC_SCOPE_VERTEX;
        float value[4];
        dc_slot_read(work->scene, work->draw, part, slots[i % columns],
                     first_vertex + (by_vertex ? element : 0), by_vertex ? 0 : element, value);
        memcpy(words + i * rows, value, rows * sizeof *value);
    }
    dc_list_input(work, input, name, words, count * input.width * sizeof *words);
}

static void list_indices(dc_listing *work) {
    const dc_draw *draw = work->draw;
    const dc_bytes *buffer = &work->scene->buffers[draw->index_buffer];
    const uint64_t offset = DC_MIN(work->part->index_offset, buffer->size);
    const size_t count = DC_MIN(work->part->count, (buffer->size - offset) / draw->index_size);
    const size_t kept = count * sizeof(uint32_t) <= DC_MOST_KEPT_BYTES ? count : 0;
    char layout[96];
    snprintf(layout, sizeof layout, "type=%s\noffset=%" PRIu64 "\nrestart=%s\n",
             dc_index_type_words[draw->index_size / 2], work->part->index_offset,
             draw->restart ? "on" : "off");
    const dc_manifest_input input = {
        .digest = dc_hash(draw->restart, buffer->data + offset, count * draw->index_size),
        .source = work->buffer_digests[draw->index_buffer],
        .kind = DC_CAUSE_INDICES,
        .scope = DC_SCOPE_VERTEX,
        .feeds = DC_FEEDS_VERTICES,
        .form = DC_VALUES_INT,
        .layout = dc_blobs_add_string(work->blobs, layout),
        .width = 1,
        .offset = (uint32_t)offset,
        .stride = draw->index_size};
    uint32_t *words = dc_listing_words(work, kept);
    for (size_t i = 0; words && i < kept; i++) {
        words[i] = 0;
        memcpy(&words[i], buffer->data + offset + i * draw->index_size, draw->index_size);
    }
    dc_list_input(work, input, "indices", words, words ? kept * sizeof *words : 0);
}

void dc_list_arguments(dc_listing *work) {
    const dc_part *part = work->part;
    const char *mode = dc_mode_words[work->draw->mode];
    dc_list_input(work,
                  (dc_manifest_input){.kind = DC_CAUSE_CALL,
                                      .scope = DC_SCOPE_VERTEX,
                                      .feeds = DC_FEEDS_VERTICES,
                                      .form = DC_VALUES_TEXT},
                  "mode", mode, strlen(mode));
    const struct {
        const char *name;
        dc_input_scope scope; /* that it bears on */
        uint32_t value;
    } arguments[] = {
        {"count", DC_SCOPE_VERTEX, part->count},
        {work->draw->index_size ? "base_vertex" : "first", DC_SCOPE_VERTEX,
         (uint32_t)part->base_vertex},
        {"base_instance", DC_SCOPE_CALL, part->base_instance},
    };
    for (size_t i = 0; i < DC_COUNT(arguments); i++) {
        const dc_manifest_input input = {.kind = DC_CAUSE_CALL,
                                         .scope = arguments[i].scope,
                                         .feeds = DC_FEEDS_VERTICES,
                                         .form = DC_VALUES_INT,
                                         .width = 1,
                                         .offset = DC_NO_OFFSET};
        dc_list_input(work, input, arguments[i].name, &arguments[i].value, sizeof(uint32_t));
    }
    if (work->draw->index_size) {
        list_indices(work);
    }
}
