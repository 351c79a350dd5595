#include "api/pixels.h"

#include "scene/omissions.h"

#include <string.h>

#define PACK_ALIGNMENT 4

static size_t pixel_size(const dc_pixel_layout *layout) {
    return layout->rgb ? 3 : 4;
}

static bool check_layout(const void *pixels, const dc_pixel_layout *layout, dc_error *error) {
    if (!pixels || !layout) {
        return dc_fail(error, "pixels and their layout are required");
    }
    return dc_image_check_size(layout->width, layout->height, error) &&
           (!layout->row_bytes || layout->row_bytes >= layout->width * pixel_size(layout) ||
            dc_fail(error, "row_bytes is %zu, which is less than a row", layout->row_bytes));
}

/* Of the picture's row `y`, from the top. */
static size_t row_offset(const dc_pixel_layout *layout, uint32_t y) {
    const size_t padded =
        (layout->width * pixel_size(layout) + PACK_ALIGNMENT - 1) / PACK_ALIGNMENT * PACK_ALIGNMENT;
    return (layout->top_first ? y : layout->height - 1 - y) *
           (layout->row_bytes ? layout->row_bytes : padded);
}

static void copy_row(uint8_t *to, size_t to_size, const uint8_t *from, size_t from_size,
                     uint32_t width) {
    if (to_size == from_size) {
        memcpy(to, from, width * to_size);
        return;
    }
    for (size_t x = 0; x < width; x++) {
        memcpy(to + x * to_size, from + x * from_size, 3);
        if (to_size == 4) {
            to[x * 4 + 3] = UINT8_MAX;
        }
    }
}

bool dc_pixels_import(const void *pixels, const dc_pixel_layout *layout, dc_image *image,
                      dc_error *error) {
    if (!check_layout(pixels, layout, error) ||
        !dc_image_create(image, layout->width, layout->height, error)) {
        return false;
    }
    for (uint32_t y = 0; y < image->height; y++) {
        copy_row(dc_image_at(image, 0, y), 4, (const uint8_t *)pixels + row_offset(layout, y),
                 pixel_size(layout), image->width);
    }
    return true;
}

bool dc_scene_render(const dc_scene *scene, void *pixels, const dc_pixel_layout *layout,
                     dc_error *error) {
    if (!check_layout(pixels, layout, error)) {
        return false;
    }
    if (layout->width != scene->width || layout->height != scene->height) {
        return dc_fail(error, "the layout is %ux%u, but the scene is %ux%u", layout->width,
                       layout->height, scene->width, scene->height);
    }
    /* A saved frame is drawn even with fetches out of range: that is how its bug is found. */
    dc_renderer *renderer = (scene->passes ? dc_scene_validate : dc_scene_check_fit)(scene, error)
                                ? dc_renderer_create(NULL, error)
                                : NULL;
    dc_image image = {0};
    const bool ok = renderer && dc_render(renderer, scene, &image, NULL, error);
    for (uint32_t y = 0; ok && y < image.height; y++) {
        copy_row((uint8_t *)pixels + row_offset(layout, y), pixel_size(layout),
                 dc_image_at(&image, 0, y), 4, image.width);
    }
    dc_image_free(&image);
    dc_renderer_destroy(renderer);
    if (ok && (!scene->passes ||
               (!dc_describe_omissions(scene, error) && dc_scene_check_ranges(scene, error)))) {
        error->message[0] = '\0';
    }
    return ok;
}
