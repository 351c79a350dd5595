/* Stands for your own renderer: a model of two parts, drawn instanced. */
#ifndef RENDERER_H
#define RENDERER_H

#include <stdbool.h>
#include <stdint.h>

enum {
    WIDTH = 320,
    HEIGHT = 200,
    VERTICES = 7,
    INDICES = 9,
    INSTANCES = 3
};

extern const float positions[VERTICES * 3];
extern const float colors[VERTICES * 4];
extern const uint16_t indices[INDICES];
extern const float transforms[INSTANCES * 16];
extern const float view_projection[16];

/* Draws a frame offscreen, and fills `pixels` by glReadPixels. False if there is no GL. */
bool draw_frame(uint8_t pixels[WIDTH * HEIGHT * 4]);

#endif
