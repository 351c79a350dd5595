#include "cli/backend.h"

#include "base/text.h"
#include "scene/omissions.h"
#include "scene/validate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool dc_backend_open(dc_backend *backend, const dc_backend_options *options, dc_error *error) {
    *backend = (dc_backend){0};
    if (options->technique) {
        backend->technique = dc_technique_find(options->technique, error);
        if (!backend->technique) {
            return false;
        }
    }
    if (options->driver && strcmp(options->driver, "ref") == 0) {
        if (backend->technique) {
            return dc_fail(error,
                           "the reference has no techniques: name a GL driver with --driver");
        }
        backend->reference = dc_renderer_create(&options->reference, error);
        return backend->reference != NULL;
    }
    backend->driver = dc_gl_driver_open(options->driver, error);
    if (backend->driver && !backend->technique) {
        backend->technique = dc_technique_default(backend->driver);
    }
    return backend->driver != NULL;
}

void dc_backend_close(dc_backend *backend) {
    dc_renderer_destroy(backend->reference);
    dc_gl_driver_close(backend->driver);
}

void dc_backend_announce(const dc_backend *backend) {
    if (backend->driver) {
        fprintf(stderr, "driver: %s (%s)\n", dc_gl_driver_name(backend->driver),
                dc_gl_driver_description(backend->driver));
    }
}

void dc_warn_of_omissions(const dc_scene *scene, const char *path) {
    dc_error note;
    if (dc_describe_omissions(scene, &note)) {
        fprintf(stderr, "%s: %s\n", path, note.message);
    }
}

bool dc_check_drawable(const dc_scene *scene, const char *path, dc_error *error) {
    dc_warn_of_omissions(scene, path);
    if (dc_scene_check_ranges(scene, error)) {
        return true;
    }
    if (!scene->passes || dc_error_is_memory(error)) {
        return dc_fail_in(error, "%s", path);
    }
    char *printable = dc_printable(error->message, "\n", error);
    if (printable) {
        fprintf(stderr,
                "%s: %s. GL leaves that undefined, and the reference reads zeros there; `drawcheck "
                "lint` says more\n",
                path, printable);
    }
    free(printable);
    return printable != NULL;
}

bool dc_backend_draw(const dc_backend *backend, const dc_scene *scene, dc_image *image,
                     dc_error *error) {
    if (backend->reference) {
        return dc_render(backend->reference, scene, image, NULL, error);
    }
    dc_error out_of_range;
    if (!dc_scene_check_ranges(scene, &out_of_range)) {
        dc_gl_driver_make_robust(backend->driver);
    }
    return dc_gl_render(backend->driver, backend->technique, scene, image, NULL, error) ==
               DC_DONE ||
           dc_fail_in(error, "%s on %s",
                      scene->passes ? "replay" : dc_technique_name(backend->technique),
                      dc_gl_driver_name(backend->driver));
}
