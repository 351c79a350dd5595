/* PNG files. Their CRCs are mended first, or the fuzzer would rarely get past them. */
#include "base/png.h"
#include "base/memory.h"
#include "tests/fuzz/shared/fuzz.h"

#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>

enum {
    SIGNATURE_SIZE = 8,
    FRAMING = 12,
    WIDTH_AT = 16,
    HEIGHT_AT = 20,
    MOST_PIXELS = 1 << 20
};

static void mend_crcs(uint8_t *data, size_t size) {
    for (size_t at = SIGNATURE_SIZE; at + FRAMING <= size;) {
        const size_t length = png_get_uint_32(data + at);
        if (length > size - at - FRAMING) {
            return;
        }
        png_save_uint_32(data + at + 8 + length, libdeflate_crc32(0, data + at + 4, 4 + length));
        at += FRAMING + length;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size >= HEIGHT_AT + 4 &&
        (uint64_t)png_get_uint_32(data + WIDTH_AT) * png_get_uint_32(data + HEIGHT_AT) >
            MOST_PIXELS) {
        return 0;
    }
    dc_error error;
    uint8_t *mended = dc_duplicate(data, size, 1, &error);
    mend_crcs(mended, size);
    dc_image image;
    if (dc_png_decode(mended, size, &image, &error) &&
        !dc_png_has_size(mended, size, image.width, image.height)) {
        abort();
    }
    dc_image_free(&image);
    free(mended);
    return 0;
}
