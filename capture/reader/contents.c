#include "capture/reader/contents.h"

#include "base/limits.h"
#include "base/memory.h"

#include <stdlib.h>

#define WORTH_SPLITTING_BYTES (INT64_C(1) << 16)

dc_contents *dc_contents_hold(dc_contents *contents) {
    if (contents && contents->holders++ == 1) {
        contents->fetched = (dc_span){0};
    }
    return contents;
}

void dc_contents_release(dc_contents *contents) {
    if (contents && --contents->holders == 0) {
        free(contents->bytes.data);
        free(contents);
    }
}

/* Keeps the padding that dc_bytes promises. Bytes from `written` on are left to the caller. */
static bool extend(dc_contents *contents, size_t written, size_t size, dc_error *error) {
    dc_bytes *bytes = &contents->bytes;
    if (bytes->data && size <= bytes->size) {
        return true;
    }
    if (!DC_RESERVE(bytes->data, contents->capacity, size + DC_BYTES_PADDING, error)) {
        return false;
    }
    memset(bytes->data + bytes->size, 0, written - DC_MIN(written, bytes->size));
    memset(bytes->data + size, 0, DC_BYTES_PADDING);
    bytes->size = size;
    return true;
}

/* Starts contents that no draw holds, with the first `kept` bytes of the old ones. */
static bool renew(dc_buffer_copy *buffer, size_t kept, dc_error *error) {
    dc_contents *old = buffer->contents, *contents = dc_allocate(1, sizeof *contents, error);
    if (!contents || !extend(contents, 0, kept, error)) {
        free(contents);
        return false;
    }
    if (kept) {
        memcpy(contents->bytes.data, old->bytes.data, kept);
    }
    contents->holders = 1;
    buffer->contents = contents;
    dc_contents_release(old);
    return true;
}

/* For a large buffer whose start is rewritten for each draw: the draws so far keep only what they
 * fetched, and the memory goes on with the buffer. */
static bool split_off(dc_buffer_copy *buffer, dc_error *error) {
    dc_contents *held = buffer->contents;
    if (!renew(buffer, (size_t)DC_MAX(held->fetched.end, 0), error)) {
        return false;
    }
    const dc_contents part = *buffer->contents;
    buffer->contents->bytes = held->bytes;
    buffer->contents->capacity = held->capacity;
    held->bytes = part.bytes;
    held->capacity = part.capacity;
    return true;
}

/* Whether the write changes any byte that was written before. */
static bool changes(const dc_contents *old, dc_span written, const uint8_t *bytes) {
    const dc_span both = dc_span_intersect(written, (dc_span){0, (int64_t)old->bytes.size});
    return !dc_span_is_empty(both) &&
           memcmp(old->bytes.data + both.first, bytes, (size_t)(both.end - both.first)) != 0;
}

bool dc_buffer_copy_write(dc_buffer_copy *buffer, const dc_record_buffer *record,
                          const uint8_t *bytes, size_t size, uint64_t revision, dc_error *error) {
    if (record->offset > DC_MAX_FILE_BYTES || record->offset + size > DC_MAX_FILE_BYTES) {
        return dc_fail(error, "a buffer is past the limit of 2 GiB");
    }
    dc_contents *old = buffer->contents;
    const dc_span written = {(int64_t)record->offset, (int64_t)(record->offset + size)};
    const bool continues = old && !record->fresh;
    const bool overwrites = continues && changes(old, written, bytes);
    if (continues && !overwrites && (size_t)written.end <= old->bytes.size) {
        return true;
    }
    /* Client memory that has changed may be another array altogether, of another length. */
    const bool fresh = !continues || (overwrites && !record->size);
    bool ok = true;
    if (fresh && old && record->size && old->holders == 1) {
        /* A buffer that is refilled each frame keeps its memory. */
        old->bytes.size = 0;
        memset(old->bytes.data, 0, DC_BYTES_PADDING);
    } else if (fresh) {
        ok = renew(buffer, 0, error);
    } else if (overwrites && old->holders > 1 &&
               !dc_span_is_empty(dc_span_intersect(written, old->fetched))) {
        buffer->streamed = true;
        ok = old->fetched.end + WORTH_SPLITTING_BYTES < (int64_t)old->bytes.size
                 ? split_off(buffer, error)
                 : renew(buffer, old->bytes.size, error);
    }
    if (!ok || !extend(buffer->contents, (size_t)written.first, (size_t)written.end, error)) {
        return false;
    }
    memcpy(buffer->contents->bytes.data + written.first, bytes, size);
    buffer->contents->allocated = record->size;
    buffer->contents->dynamic = record->dynamic || !record->size;
    buffer->contents->revision = revision;
    return true;
}

const uint8_t *dc_contents_indices(const dc_contents *elements, const dc_record_draw *draw,
                                   uint32_t *entry_count) {
    *entry_count = draw->index_size ? 0 : draw->count;
    if (!draw->index_size || !elements || draw->index_offset > elements->bytes.size) {
        return NULL;
    }
    const uint64_t stored = (elements->bytes.size - draw->index_offset) / draw->index_size;
    *entry_count = (uint32_t)DC_MIN(stored, draw->count);
    return elements->bytes.data + draw->index_offset;
}

dc_span dc_contents_vertices(const dc_contents *elements, const dc_record_draw *draw) {
    uint32_t entry_count;
    const uint8_t *indices = dc_contents_indices(elements, draw, &entry_count);
    return dc_span_of_vertices(draw, indices, entry_count);
}
