#include "base/png_rows.h"

#include "base/limits.h"
#include "base/memory.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum {
    FILTER_NONE,
    FILTER_SUB,
    FILTER_UP,
    FILTER_AVERAGE,
    FILTER_PAETH
};

/* A pixel is a word, whose four bytes are worked on at once. */
#define LOW_BITS 0x7f7f7f7fU
#define OPAQUE 0xff000000U

typedef uint8_t bytes4 __attribute__((vector_size(4)));
typedef int16_t shorts4 __attribute__((vector_size(8)));

static inline uint32_t add(uint32_t a, uint32_t b) {
    return ((a & LOW_BITS) + (b & LOW_BITS)) ^ ((a ^ b) & ~LOW_BITS);
}

static inline uint32_t average(uint32_t a, uint32_t b) {
    return (a & b) + ((a ^ b) >> 1 & LOW_BITS);
}

static inline shorts4 widen(uint32_t pixel) {
    return __builtin_convertvector((bytes4)pixel, shorts4);
}

static inline shorts4 magnitude(shorts4 value) {
    const shorts4 sign = value >> 15;
    return (value ^ sign) - sign;
}

/* For each channel, the neighbour that is nearest to left + up - corner (PNG, section 9.4). */
static inline uint32_t paeth(uint32_t left_pixel, uint32_t up_pixel, uint32_t corner_pixel) {
    if (up_pixel == corner_pixel) {
        return left_pixel;
    }
    const shorts4 left = widen(left_pixel);
    const shorts4 up = widen(up_pixel);
    const shorts4 corner = widen(corner_pixel);
    const shorts4 to_left = magnitude(up - corner);
    const shorts4 to_up = magnitude(left - corner);
    const shorts4 to_corner = magnitude(left + up - corner - corner);
    const shorts4 not_left = (to_left > to_up) | (to_left > to_corner);
    const shorts4 other = up ^ ((up ^ corner) & (to_up > to_corner));
    return (uint32_t) __builtin_convertvector(left ^ ((left ^ other) & not_left), bytes4);
}

static bool unfilter(uint8_t filter, uint32_t *restrict row, const uint32_t *restrict above,
                     size_t width) {
    uint32_t left = 0;
    uint32_t corner = 0;
    switch (filter) {
    case FILTER_SUB:
        for (size_t x = 0; x < width; x++) {
            row[x] = left = add(row[x], left);
        }
        break;
    case FILTER_UP:
        for (size_t x = 0; x < width; x++) {
            row[x] = add(row[x], above[x]);
        }
        break;
    case FILTER_AVERAGE:
        for (size_t x = 0; x < width; x++) {
            row[x] = left = add(row[x], average(left, above[x]));
        }
        break;
    case FILTER_PAETH:
        for (size_t x = 0; x < width; corner = above[x++]) {
            row[x] = left = add(row[x], paeth(left, above[x], corner));
        }
        break;
    default:
        return filter == FILTER_NONE;
    }
    return true;
}

/* The stored rows lie at the end of the image's own memory, and each moves forward to its place. */
static bool place_rows(const uint8_t *stored, uint32_t channels, const dc_image *image) {
    const uint32_t zeros[DC_MAX_IMAGE_SIDE] = {0};
    const size_t width = image->width;
    uint32_t *row = (uint32_t *)(void *)image->pixels;
    for (uint32_t y = 0; y < image->height; y++, row += width, stored += 1 + width * channels) {
        const uint8_t filter = *stored;
        if (channels == 4) {
            memmove(row, stored + 1, width * 4);
        }
        for (size_t x = 0; channels == 3 && x < width; x++) {
            memcpy(&row[x], stored + 1 + 3 * x, 4);
        }
        if (!unfilter(filter, row, y ? row - width : zeros, width)) {
            return false;
        }
        for (size_t x = 0; channels == 3 && x < width; x++) {
            row[x] |= OPAQUE;
        }
    }
    return true;
}

void dc_png_unpack_rows(const dc_bytes *packed, uint32_t width, uint32_t height, uint32_t channels,
                        dc_image *image) {
    const size_t stored_size = ((size_t)width * channels + 1) * height;
    const size_t room = ((size_t)width * 4 + 1) * height + 4;
    dc_error error;
    *image = (dc_image){width, height, dc_allocate_dense(room + 1, &error)};
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    if (!image->pixels || !decompressor ||
        libdeflate_zlib_decompress(decompressor, packed->data, packed->size,
                                   image->pixels + room - stored_size, stored_size,
                                   NULL) != LIBDEFLATE_SUCCESS ||
        !place_rows(image->pixels + room - stored_size, channels, image)) {
        dc_image_free(image);
    }
    libdeflate_free_decompressor(decompressor);
}
