/* Between a program's pixels and the reference's images. */
#ifndef DC_API_PIXELS_H
#define DC_API_PIXELS_H

#include "ref/render.h"

/* With no alpha in the pixels, the image is opaque. */
bool dc_pixels_import(const void *pixels, const dc_pixel_layout *layout, dc_image *image,
                      dc_error *error);

/* A renderer for one call, once the scene is known to be fit to draw. */
dc_renderer *dc_renderer_for(const dc_scene *scene, dc_error *error);

#endif
