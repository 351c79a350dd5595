/* Images in memory. */
#ifndef DC_BASE_IMAGE_H
#define DC_BASE_IMAGE_H

#include "base/error.h"

/* RGBA, 8 bits each, with no row padding. The first row is the top of the picture. */
typedef struct dc_image {
    uint32_t width, height;
    uint8_t *pixels;
} dc_image;

/* Refuses an empty size, or one past DC_MAX_IMAGE_SIDE. */
bool dc_image_check_size(uint64_t width, uint64_t height, dc_error *error);

/* Transparent black. */
bool dc_image_create(dc_image *image, uint32_t width, uint32_t height, dc_error *error);

/* Keeps the image's memory if it has this size already. Its pixels are unspecified. */
bool dc_image_resize(dc_image *image, uint32_t width, uint32_t height, dc_error *error);

void dc_image_free(dc_image *image);
void dc_image_flip(dc_image *image);

/* In size and in every byte. An image with no pixels equals none. */
bool dc_images_equal(const dc_image *image, const dc_image *other);

static inline size_t dc_image_area(const dc_image *image) {
    return (size_t)image->width * image->height;
}

static inline uint8_t *dc_image_at(const dc_image *image, uint32_t x, uint32_t y) {
    return image->pixels + ((size_t)y * image->width + x) * 4;
}

#endif
