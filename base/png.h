/* PNG files, as stored values: no gamma or colour profile is applied. */
#ifndef DC_BASE_PNG_H
#define DC_BASE_PNG_H

#include "base/file.h"
#include "base/image.h"

bool dc_png_decode(const uint8_t *data, size_t size, dc_image *image, dc_error *error);
bool dc_png_read(const char *path, dc_image *image, dc_error *error);

/* png->data is for free(), and has no padding. */
bool dc_png_encode(const dc_image *image, dc_bytes *png, dc_error *error);
bool dc_png_write(const char *path, const dc_image *image, dc_error *error);

#endif
