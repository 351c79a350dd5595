/* Who draws, as --driver and --technique say: the reference, or a GL driver. */
#ifndef DC_CLI_PAINTER_H
#define DC_CLI_PAINTER_H

#include "gl/render.h"
#include "ref/render.h"

#define DC_DRIVER_HELP "ref, osmesa, egl or egl:N"

typedef struct dc_painter_options {
    const char *driver;    /* NULL: the best GL driver */
    const char *technique; /* NULL: the driver's default */
    dc_renderer_options reference;
} dc_painter_options;

/* Has either `reference`, or `driver` and `technique`. */
typedef struct dc_painter {
    dc_renderer *reference;
    dc_gl_driver *driver;
    const dc_technique *technique; /* may be changed between images */
    dc_precision precision;        /* of the context that drew the last image */
} dc_painter;

/* On failure there is nothing to close. */
bool dc_painter_open(dc_painter *painter, const dc_painter_options *options, dc_error *error);
void dc_painter_close(dc_painter *painter);

/* Prints "driver: osmesa (llvmpipe ...)" on standard error. */
void dc_painter_announce(const dc_painter *painter);

/* `image` is zeroed or an earlier image, whose memory is reused. */
dc_outcome dc_painter_draw(dc_painter *painter, const dc_scene *scene, dc_image *image,
                           dc_error *error);

#endif
