/* Runs of bytes, each kept once. So two are equal if their numbers are. */
#ifndef DC_COMPARE_MANIFEST_BLOBS_H
#define DC_COMPARE_MANIFEST_BLOBS_H

#include "base/file.h"
#include "base/table.h"
#include "base/text.h"

/* 0 is the empty one. */
typedef uint32_t dc_blob;

/* Starts as zeros. A failed allocation is remembered, so that only the end needs a check. */
typedef struct dc_blobs {
    dc_table digests;
    dc_bytes *items; /* blob n is at n - 1 */
    size_t capacity;
    uint32_t count;
    bool failed;
} dc_blobs;

dc_blob dc_blobs_add(dc_blobs *blobs, const void *bytes, size_t size);
dc_blob dc_blobs_add_string(dc_blobs *blobs, const char *string);

/* Ends the text. */
dc_blob dc_blobs_take_text(dc_blobs *blobs, dc_text *text);

/* A zero follows the bytes. A number that stands for nothing gives the empty one. */
dc_bytes dc_blob_bytes(const dc_blobs *blobs, dc_blob blob);

static inline const char *dc_blob_string(const dc_blobs *blobs, dc_blob blob) {
    return (const char *)dc_blob_bytes(blobs, blob).data;
}

/* `count` 32-bit words from word `first`; NULL unless it has them all. */
const uint32_t *dc_blob_words(const dc_blobs *blobs, dc_blob blob, uint64_t first, uint64_t count);

void dc_blobs_free(dc_blobs *blobs);

#endif
