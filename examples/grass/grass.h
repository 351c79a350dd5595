/* Draws the meadow with OpenGL 3.3 and base instance, rightly or with one mistake. */
#ifndef GRASS_GRASS_H
#define GRASS_GRASS_H

#include "meadow.h"
#include "mistakes.h"

#include <stdbool.h>

#define GL_GLEXT_PROTOTYPES 1
#include <GL/gl.h>

enum {
    WIDTH = 640,
    HEIGHT = 360
};

typedef struct grass {
    mistake mistake;
    int frames;             /* 0: until the window is closed */
    const char *screenshot; /* a PPM file of the last frame, or NULL */
    meadow field;
    GLuint program, vertex_array;
    int index_size;
} grass;

/* Reads [--mistake ID] [--frames N] [--screenshot FILE], or --list. Exits if there is nothing to
 * draw. */
void grass_read_arguments(grass *state, int argc, char **argv);

void grass_create(grass *state);
void grass_draw(const grass *state, int frame);
bool grass_write_screenshot(const grass *state);

#endif
