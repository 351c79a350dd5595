/* JPEG textures, as stored values. */
#ifndef DC_BASE_JPEG_H
#define DC_BASE_JPEG_H

#include "base/image.h"

bool dc_is_jpeg(const uint8_t *data, size_t size);
bool dc_jpeg_decode(const uint8_t *data, size_t size, dc_image *image, dc_error *error);

#endif
