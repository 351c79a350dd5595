#include "base/png.h"

#include <libdeflate.h>
#include <spng.h>
#include <stdlib.h>
#include <string.h>

/* For text and colour profiles, which are compressed and could unpack to any size. */
#define MOST_METADATA_BYTES (64U << 20)

#define SIGNATURE "\x89PNG\r\n\x1a\n"

static bool check(int status, dc_error *error) {
    if (status == SPNG_EMEM) {
        return dc_fail_memory(error);
    }
    return status == 0 || dc_fail(error, "not a readable PNG: %s", spng_strerror(status));
}

static bool starts_with(const uint8_t *data, size_t size, const char *start) {
    return size >= strlen(start) && !memcmp(data, start, strlen(start));
}

static bool check_signature(const uint8_t *data, size_t size, dc_error *error) {
    if (starts_with(data, size, SIGNATURE)) {
        return true;
    }
    return dc_fail(error, "not a PNG: %s",
                   !size                                     ? "the file is empty"
                   : starts_with(data, size, "\xff\xd8\xff") ? "it is a JPEG"
                   : starts_with(data, size, "version https://git-lfs")
                       ? "it is a Git LFS pointer; run `git lfs pull`"
                   : starts_with(data, size, "\x89PNG") ? "a transfer as text has damaged it"
                                                        : "it has no PNG signature");
}

static uint32_t big_endian(const uint8_t *at) {
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

/* libspng stops at the last row, so it would not notice a damaged end. */
static bool check_chunks(const uint8_t *data, size_t size, dc_error *error) {
    enum {
        FRAMING = 12 /* length, type and CRC */
    };
    bool has_pixels = false;
    for (size_t at = strlen(SIGNATURE);
         size - at >= FRAMING && big_endian(data + at) <= size - at - FRAMING;) {
        const size_t length = big_endian(data + at);
        const uint8_t *type = data + at + 4;
        const bool affects_pixels = type[0] <= 'Z' || !memcmp(type, "tRNS", 4);
        if (affects_pixels &&
            libdeflate_crc32(0, type, 4 + length) != big_endian(type + 4 + length)) {
            return dc_fail(error, "not a readable PNG: the chunk at byte %zu is damaged", at);
        }
        if (!memcmp(type, "IEND", 4)) {
            return has_pixels || dc_fail(error, "not a readable PNG: it has no pixels");
        }
        has_pixels |= length && !memcmp(type, "IDAT", 4);
        at += FRAMING + length;
    }
    return dc_fail(error, "not a readable PNG: the file is cut short");
}

/* `*decoder` is the caller's to free, even on failure. */
static bool open_png(const uint8_t *data, size_t size, spng_ctx **decoder, struct spng_ihdr *header,
                     dc_error *error) {
    /* check_chunks covers what libspng's checksums would, in a fraction of the time. */
    *decoder = spng_ctx_new(SPNG_CTX_IGNORE_ADLER32);
    return (*decoder || dc_fail_memory(error)) && check_signature(data, size, error) &&
           check(spng_set_crc_action(*decoder, SPNG_CRC_USE, SPNG_CRC_USE), error) &&
           check(spng_set_chunk_limits(*decoder, MOST_METADATA_BYTES, MOST_METADATA_BYTES),
                 error) &&
           check(spng_set_png_buffer(*decoder, data, size), error) &&
           check(spng_get_ihdr(*decoder, header), error) &&
           dc_image_check_size(header->width, header->height, error);
}

bool dc_png_is_intact(const uint8_t *data, size_t size) {
    dc_error error;
    spng_ctx *decoder;
    struct spng_ihdr header;
    const bool ok =
        open_png(data, size, &decoder, &header, &error) && check_chunks(data, size, &error);
    spng_ctx_free(decoder);
    return ok;
}

bool dc_png_decode(const uint8_t *data, size_t size, dc_image *image, dc_error *error) {
    *image = (dc_image){0};
    spng_ctx *decoder;
    struct spng_ihdr header;
    const bool ok = open_png(data, size, &decoder, &header, error) &&
                    check_chunks(data, size, error) &&
                    dc_image_create(image, header.width, header.height, error) &&
                    check(spng_decode_image(decoder, image->pixels, dc_image_area(image) * 4,
                                            SPNG_FMT_RGBA8, SPNG_DECODE_TRNS),
                          error);
    spng_ctx_free(decoder);
    if (!ok) {
        dc_image_free(image);
    }
    return ok;
}

bool dc_png_read(const char *path, dc_image *image, dc_error *error) {
    *image = (dc_image){0};
    dc_bytes file;
    if (!dc_file_read(path, &file, error)) {
        return false;
    }
    const bool ok = dc_png_decode(file.data, file.size, image, error);
    free(file.data);
    return ok || dc_fail_in(error, "%s", path);
}
