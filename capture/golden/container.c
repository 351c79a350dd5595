#include "capture/golden/container.h"

#include <libdeflate.h>
#include <string.h>

#define COMPRESSION_LEVEL 6
#define DEFLATE_BEST_RATIO 1032U

typedef struct header {
    char magic[8];
    uint32_t version, flat_size;
} header;

static const header MARK = {{'D', 'C', 'G', 'O', 'L', 'D', 'E', 'N'}, 0, 0};

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are stored as they are held");

bool dc_golden_pack(const dc_bytes *flat, uint32_t version, dc_bytes *file, dc_error *error) {
    header start = MARK;
    start.version = version;
    start.flat_size = (uint32_t)flat->size;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    const bool ok =
        (compressor || dc_fail_memory(error)) &&
        dc_bytes_create(file, sizeof start + libdeflate_zlib_compress_bound(compressor, flat->size),
                        error);
    if (ok) {
        memcpy(file->data, &start, sizeof start);
        file->size = sizeof start + libdeflate_zlib_compress(compressor, flat->data, flat->size,
                                                             file->data + sizeof start,
                                                             file->size - sizeof start);
    }
    libdeflate_free_compressor(compressor);
    return ok;
}

bool dc_golden_unpack(const uint8_t *bytes, size_t size, uint32_t version, dc_bytes *flat,
                      dc_error *error) {
    header start;
    if (size < sizeof start || memcmp(bytes, MARK.magic, sizeof MARK.magic) != 0) {
        return dc_fail(error, "is not a golden of `drawcheck run`");
    }
    memcpy(&start, bytes, sizeof start);
    if (start.version != version) {
        return dc_fail(error, "has version %u, and this drawcheck reads version %u", start.version,
                       version);
    }
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    const bool ok =
        (decompressor || dc_fail_memory(error)) &&
        (start.flat_size / DEFLATE_BEST_RATIO <= size || dc_fail_damaged(error)) &&
        dc_bytes_create(flat, start.flat_size, error) &&
        (libdeflate_zlib_decompress(decompressor, bytes + sizeof start, size - sizeof start,
                                    flat->data, flat->size, NULL) == LIBDEFLATE_SUCCESS ||
         dc_fail_damaged(error));
    libdeflate_free_decompressor(decompressor);
    return ok;
}
