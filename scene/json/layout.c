/* The raw form: buffers of bytes, and attributes that say where they lie in them. */
#include "base/memory.h"
#include "scene/element.h"
#include "scene/json/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A saved frame keeps all its buffers in one file, which is read once. */
typedef struct open_file {
    const char *name;
    dc_bytes bytes;
} open_file;

static bool read_buffer(dc_json_reader *reader, const dc_json *at, open_file *file) {
    const char *name = "";
    if (!dc_json_check_keys(at, DC_NAMES("file", "offset", "length")) ||
        !dc_json_require(at, "file") || !dc_json_text(at, "file", &name)) {
        return false;
    }
    if (!file->bytes.data || strcmp(file->name, name) != 0) {
        free(file->bytes.data);
        file->name = name;
        if (!dc_source_read(reader->source, name, false, &file->bytes)) {
            return dc_json_blame(at, "file");
        }
    }
    uint64_t offset = 0;
    if (!dc_json_size(at, "offset", &offset)) {
        return false;
    }
    uint64_t length = file->bytes.size - DC_MIN(offset, file->bytes.size);
    if (!dc_json_size(at, "length", &length)) {
        return false;
    }
    if (offset + length > file->bytes.size) {
        return dc_json_fail(at, NULL, "ends at byte %" PRIu64 ", but %s has only %zu",
                            offset + length, name, file->bytes.size);
    }
    return dc_source_add_buffer(reader->source, file->bytes.data + offset, length,
                                &(uint32_t){0}) ||
           dc_json_blame(at, NULL);
}

bool dc_read_buffers(dc_json_reader *reader, const dc_json *root) {
    dc_json buffers;
    open_file file = {0};
    bool ok = dc_json_list(root, "buffers", &buffers);
    for (size_t i = 0; ok && i < json_array_size(buffers.value); i++) {
        const dc_json buffer = dc_json_item(&buffers, i);
        ok = read_buffer(reader, &buffer, &file);
    }
    free(file.bytes.data);
    reader->raw_buffers = reader->scene->buffer_count;
    return ok;
}

bool dc_read_buffer_number(const dc_json_reader *reader, const dc_json *object, const char *key,
                           uint32_t *buffer) {
    return dc_json_require(object, key) && dc_json_count(object, key, 0, UINT32_MAX, buffer) &&
           (*buffer < reader->raw_buffers ||
            dc_json_fail(object, key, "there is no buffer %u: \"buffers\" has %u", *buffer,
                         reader->raw_buffers));
}

static bool read_attribute(dc_json_reader *reader, const dc_json *at, dc_attribute *attribute) {
    if (!dc_json_check_keys(at, DC_NAMES("buffer", "type", "components", "normalized", "bgra",
                                         "offset", "stride", "divisor", "constant")) ||
        !dc_read_vector(reader, at, "constant", 4, 4, attribute->constant) ||
        !dc_json_count(at, "divisor", 0, UINT32_MAX, &attribute->divisor)) {
        return false;
    }
    attribute->enabled = dc_json_has(at, "buffer") || !dc_json_has(at, "constant");
    if (!attribute->enabled) {
        return true;
    }
    uint32_t components = 0;
    if (!dc_read_buffer_number(reader, at, "buffer", &attribute->buffer) ||
        !dc_json_require(at, "components") || !dc_json_count(at, "components", 1, 4, &components) ||
        !dc_read_type(at, &attribute->type) ||
        !dc_json_flag(at, "normalized", &attribute->normalized) ||
        !dc_json_flag(at, "bgra", &attribute->bgra) ||
        !dc_json_size(at, "offset", &attribute->offset)) {
        return false;
    }
    attribute->components = (uint8_t)components;
    attribute->stride = dc_element_size(attribute);
    return dc_json_count(at, "stride", 0, INT32_MAX, &attribute->stride);
}

bool dc_read_layouts(dc_json_reader *reader, const dc_json *mesh, dc_draw *draw) {
    const dc_json attributes = dc_json_member(mesh, "attributes");
    if (!attributes.value) {
        return true;
    }
    const char *names[DC_SLOT_COUNT + 1] = {0};
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        names[slot] = dc_slot_name(slot);
    }
    bool ok = dc_json_check_keys(&attributes, names);
    for (dc_slot slot = 0; ok && slot < DC_SLOT_COUNT; slot++) {
        const dc_json at = dc_json_member(&attributes, names[slot]);
        ok = !at.value || read_attribute(reader, &at, &draw->attributes[slot]);
        if (at.value && slot >= DC_SLOT_MORPH_POSITION && slot < DC_SLOT_MORPH_NORMAL) {
            draw->morph_targets = slot - DC_SLOT_MORPH_POSITION + 1;
        }
    }
    return ok;
}
