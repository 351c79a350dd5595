#include "base/png.h"

#include <spng.h>
#include <stdlib.h>

static bool check(int status, dc_error *error) {
    return status == 0 || dc_fail(error, "not a readable PNG: %s", spng_strerror(status));
}

bool dc_png_decode(const uint8_t *data, size_t size, dc_image *image, dc_error *error) {
    *image = (dc_image){0};
    spng_ctx *decoder = spng_ctx_new(0);
    if (!decoder) {
        return dc_fail_memory(error);
    }
    struct spng_ihdr header;
    const bool ok = check(spng_set_png_buffer(decoder, data, size), error) &&
                    check(spng_get_ihdr(decoder, &header), error) &&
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
