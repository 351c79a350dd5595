#include "cli/painter.h"

#include "scene/validate.h"

#include <stdio.h>
#include <string.h>

bool dc_painter_open(dc_painter *painter, const dc_painter_options *options, dc_error *error) {
    *painter = (dc_painter){0};
    if (options->technique) {
        painter->technique = dc_technique_find(options->technique, error);
        if (!painter->technique) {
            return false;
        }
    }
    if (options->driver && strcmp(options->driver, "ref") == 0) {
        if (painter->technique) {
            return dc_fail(error,
                           "the reference has no techniques: name a GL driver with --driver");
        }
        painter->reference = dc_renderer_create(&options->reference, error);
        return painter->reference != NULL;
    }
    painter->driver = dc_gl_driver_open(options->driver, error);
    if (painter->driver && !painter->technique) {
        painter->technique = dc_technique_default(painter->driver);
    }
    return painter->driver != NULL;
}

void dc_painter_close(dc_painter *painter) {
    if (painter->reference) {
        dc_renderer_destroy(painter->reference);
    }
    dc_gl_driver_close(painter->driver);
    *painter = (dc_painter){0};
}

void dc_painter_announce(const dc_painter *painter) {
    if (painter->driver) {
        fprintf(stderr, "driver: %s (%s)\n", dc_gl_driver_name(painter->driver),
                dc_gl_driver_description(painter->driver));
    } else {
        fprintf(stderr, "driver: ref (%s)\n", dc_renderer_isa(painter->reference));
    }
}

dc_outcome dc_painter_draw(dc_painter *painter, const dc_scene *scene, dc_image *image,
                           dc_error *error) {
    if (painter->reference) {
        return dc_render(painter->reference, scene, image, NULL, error) ? DC_DONE : DC_FAILED;
    }
    dc_error out_of_range;
    if (!dc_scene_check_ranges(scene, &out_of_range)) {
        dc_gl_driver_make_robust(painter->driver);
    }
    const dc_outcome outcome =
        dc_gl_render(painter->driver, painter->technique, scene, image, &painter->precision, error);
    if (outcome != DC_DONE) {
        dc_error_prefix(error, "%s on %s", dc_technique_name(painter->technique),
                        dc_gl_driver_name(painter->driver));
    }
    return outcome;
}
