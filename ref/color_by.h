/* Pictures in which colour tells what drew each pixel. */
#ifndef DC_REF_COLOR_BY_H
#define DC_REF_COLOR_BY_H

#include "ref/render.h"

typedef enum dc_color_key {
    DC_COLOR_AS_DRAWN,
    DC_COLOR_BY_PART,
    DC_COLOR_BY_INSTANCE,
    DC_COLOR_BY_TRIANGLE
} dc_color_key;

/* As dc_render, and then gives each part, instance or triangle a flat colour of its own. Numbers
 * that are close get colours that are far apart. The background stays. */
bool dc_render_color_by(dc_renderer *renderer, const dc_scene *scene, dc_color_key key,
                        dc_image *image, dc_error *error);

#endif
