#include "base/png.h"

#include <libdeflate.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static unsigned char *compress_rows(unsigned char *rows, int size, int *packed_size, int level) {
    (void)level;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    if (!compressor) {
        return NULL;
    }
    const size_t room = libdeflate_zlib_compress_bound(compressor, (size_t)size);
    unsigned char *packed = malloc(room);
    if (packed) {
        *packed_size = (int)libdeflate_zlib_compress(compressor, rows, (size_t)size, packed, room);
    }
    libdeflate_free_compressor(compressor);
    return packed;
}

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBIW_ZLIB_COMPRESS compress_rows
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, (size_t)(size))
#include <stb/stb_image_write.h>

/* Left to itself stb tries all five filters on each row, which takes longer than compressing. */
static void choose_filter(void) {
    enum {
        FILTER_UP = 2
    };
    stbi_write_force_png_filter = FILTER_UP;
}

bool dc_png_encode_source(const dc_png_source *source, dc_bytes *png, dc_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_filter);
    int size = 0;
    png->data = stbi_write_png_to_mem(source->pixels, (int)source->row_bytes, (int)source->width,
                                      (int)source->height, (int)source->channels, &size);
    png->size = (size_t)size;
    return png->data || dc_fail_memory(error);
}

bool dc_png_encode(const dc_image *image, dc_bytes *png, dc_error *error) {
    const dc_png_source source = {image->pixels, image->width, image->height, 4, image->width * 4};
    return dc_png_encode_source(&source, png, error);
}

/* A tEXt chunk and the IEND chunk, each with its length and CRC. */
static const char ending[] = "\0\0\0\x12tEXtSoftware\0drawcheck\x09\x95\xf4\x65"
                             "\0\0\0\0IEND\xae\x42\x60\x82";

enum {
    ENDING_SIZE = sizeof ending - 1,
    IEND_SIZE = 12
};

static bool sign(dc_bytes *png, dc_error *error) {
    uint8_t *data = realloc(png->data, png->size - IEND_SIZE + ENDING_SIZE);
    if (!data) {
        return dc_fail_memory(error);
    }
    memcpy(data + png->size - IEND_SIZE, ending, ENDING_SIZE);
    *png = (dc_bytes){data, png->size - IEND_SIZE + ENDING_SIZE};
    return true;
}

bool dc_png_is_by_drawcheck(const uint8_t *data, size_t size) {
    return size >= ENDING_SIZE && !memcmp(data + size - ENDING_SIZE, ending, ENDING_SIZE);
}

bool dc_png_write(const char *path, const dc_image *image, dc_error *error) {
    dc_bytes png;
    const bool ok = dc_png_encode(image, &png, error) && sign(&png, error) &&
                    dc_file_write(path, png.data, png.size, error);
    free(png.data);
    return ok;
}
