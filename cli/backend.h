/* Who draws, as --driver and --technique say: the reference, or a GL driver. */
#ifndef DC_CLI_BACKEND_H
#define DC_CLI_BACKEND_H

#include "gl/render.h"
#include "ref/render.h"

#define DC_DRIVER_HELP "ref, osmesa, egl or egl:N"

typedef struct dc_backend_options {
    const char *driver;    /* NULL: the best GL driver */
    const char *technique; /* NULL: the driver's default */
    dc_renderer_options reference;
} dc_backend_options;

/* Has either `reference`, or `driver` and `technique`. */
typedef struct dc_backend {
    dc_renderer *reference;
    dc_gl_driver *driver;
    const dc_technique *technique; /* may be changed between images */
    dc_precision precision;        /* of the context that drew the last image */
} dc_backend;

/* On failure there is nothing to close. */
bool dc_backend_open(dc_backend *backend, const dc_backend_options *options, dc_error *error);
void dc_backend_close(dc_backend *backend);

/* Prints "driver: osmesa (llvmpipe ...)" on standard error. */
void dc_backend_announce(const dc_backend *backend);

/* `image` is zeroed or an earlier image, whose memory is reused. */
dc_outcome dc_backend_draw(dc_backend *backend, const dc_scene *scene, dc_image *image,
                           dc_error *error);

#endif
