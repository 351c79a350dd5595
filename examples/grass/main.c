/* A meadow of instanced tufts in a GLFW window. Build it with `make grass`, or:
 *
 *   cc -g *.c -lglfw -lGL -lm -o grass */
#include "grass.h"

#include <GLFW/glfw3.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    static grass state;
    grass_read_arguments(&state, argc, argv);
    GLFWwindow *window = NULL;
    if (glfwInit()) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
        window = glfwCreateWindow(WIDTH, HEIGHT, "grass", NULL, NULL);
    }
    if (!window) {
        fputs("grass: cannot open a window with OpenGL 3.3; with no display, use xvfb-run\n",
              stderr);
        return EXIT_FAILURE;
    }
    glfwMakeContextCurrent(window);
    grass_create(&state);
    bool ok = true;
    for (int frame = 0, last = false; !last; frame++) {
        last = frame + 1 == state.frames || glfwWindowShouldClose(window);
        grass_draw(&state, frame);
        ok = !last || !state.screenshot || grass_write_screenshot(&state);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    glfwTerminate();
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
