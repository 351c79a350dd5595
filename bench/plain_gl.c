/* The peer of `render`: a process that loads a scene, draws it once with GL and saves it with
 * stb_image_write as that comes. It shares our loader, so only drawing and saving differ.
 * Usage: plain_gl SCENE [OUT.png] */
#include "gl/render.h"
#include "scene/load.h"

#include <stb/stb_image_write.h>
#include <stdio.h>

int main(int argc, char **argv) {
    dc_error error = {"usage: plain_gl SCENE [OUT.png]"};
    dc_image image = {0};
    dc_scene *scene = argc >= 2 ? dc_scene_load(argv[1], NULL, &error) : NULL;
    dc_gl_driver *driver = scene ? dc_gl_driver_open(NULL, &error) : NULL;
    if (!driver || dc_gl_render(driver, dc_technique_default(driver), scene, &image, NULL,
                                &error) != DC_DONE) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    return argc < 3 ||
                   stbi_write_png(argv[2], (int)image.width, (int)image.height, 4, image.pixels, 0)
               ? 0
               : 2;
}
