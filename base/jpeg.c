#include "base/jpeg.h"

#include <turbojpeg.h>

/* The accurate transform has the same bits on every CPU. A warning means damaged data. */
#define DECODE_FLAGS (TJFLAG_ACCURATEDCT | TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS)

bool dc_is_jpeg(const uint8_t *data, size_t size) {
    return size >= 2 && data[0] == 0xff && data[1] == 0xd8;
}

static bool check(int status, tjhandle decoder, dc_error *error) {
    return status == 0 || dc_fail(error, "not a readable JPEG: %s", tjGetErrorStr2(decoder));
}

bool dc_jpeg_decode(const uint8_t *data, size_t size, dc_image *image, dc_error *error) {
    *image = (dc_image){0};
    tjhandle decoder = tjInitDecompress();
    if (!decoder) {
        return dc_fail_memory(error);
    }
    int width = 0;
    int height = 0;
    int subsampling;
    int color_space;
    const bool ok =
        check(tjDecompressHeader3(decoder, data, size, &width, &height, &subsampling, &color_space),
              decoder, error) &&
        dc_image_create(image, (uint32_t)width, (uint32_t)height, error) &&
        check(tjDecompress2(decoder, data, size, image->pixels, width, 0, height, TJPF_RGBA,
                            DECODE_FLAGS),
              decoder, error);
    tjDestroy(decoder);
    if (!ok) {
        dc_image_free(image);
    }
    return ok;
}
