/* Between a program's pixels and the reference's images. */
#ifndef DC_API_PIXELS_H
#define DC_API_PIXELS_H

#include "ref/render.h"
#include "scene/validate.h"

/* With no alpha in the pixels, the image is opaque. */
bool dc_pixels_import(const void *pixels, const dc_pixel_layout *layout, dc_image *image,
                      dc_error *error);

static inline bool dc_scene_check_fit(const dc_scene *scene, dc_error *error) {
    return dc_scene_validate(scene, error) && dc_scene_check_ranges(scene, error);
}

#endif
