#include "compare/manifest/blobs.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

dc_blob dc_blobs_add(dc_blobs *blobs, const void *bytes, size_t size) {
    if (!size || blobs->failed) {
        return 0;
    }
    const uint64_t key[2] = {dc_hash(0, bytes, size), size};
    const uint32_t known = dc_table_find(&blobs->digests, key, sizeof key);
    if (known != DC_NO_KEY) {
        return known + 1;
    }
    dc_error error;
    uint32_t number;
    uint8_t *copy = malloc(size + 1);
    if (!copy || !DC_RESERVE(blobs->items, blobs->capacity, blobs->count + 1, &error) ||
        !dc_table_add(&blobs->digests, key, sizeof key, &number, &error)) {
        free(copy);
        blobs->failed = true;
        return 0;
    }
    memcpy(copy, bytes, size);
    copy[size] = 0;
    blobs->items[blobs->count++] = (dc_bytes){copy, size};
    return blobs->count;
}

dc_blob dc_blobs_add_string(dc_blobs *blobs, const char *string) {
    return dc_blobs_add(blobs, string, strlen(string));
}

dc_blob dc_blobs_take_text(dc_blobs *blobs, dc_text *text) {
    blobs->failed |= text->failed;
    const dc_blob blob = dc_blobs_add(blobs, text->data, text->size);
    free(text->data);
    *text = (dc_text){0};
    return blob;
}

dc_bytes dc_blob_bytes(const dc_blobs *blobs, dc_blob blob) {
    static const uint32_t NOTHING = 0;
    return blob - 1 < blobs->count ? blobs->items[blob - 1] : (dc_bytes){(uint8_t *)&NOTHING, 0};
}

const uint32_t *dc_blob_words(const dc_blobs *blobs, dc_blob blob, uint64_t first, uint64_t count) {
    const dc_bytes bytes = dc_blob_bytes(blobs, blob);
    const uint64_t words = bytes.size / sizeof(uint32_t);
    return first <= words && count <= words - first ? (const uint32_t *)bytes.data + first : NULL;
}

void dc_blobs_free(dc_blobs *blobs) {
    for (uint32_t i = 0; i < blobs->count; i++) {
        free(blobs->items[i].data);
    }
    free(blobs->items);
    dc_table_free(&blobs->digests);
    *blobs = (dc_blobs){0};
}
