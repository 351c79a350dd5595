/* For the programs that the tests watch: a context with no window, and a framebuffer to draw in. */
#ifndef DC_TESTS_CAPTURE_STAGE_H
#define DC_TESTS_CAPTURE_STAGE_H

#define GL_GLEXT_PROTOTYPES 1
#include <GL/gl.h>

typedef enum stage_api {
    STAGE_CORE,
    STAGE_COMPATIBILITY,
    STAGE_ES,
    STAGE_NO_ERROR
} stage_api;

/* Makes a new context current in this thread, or exits. */
void stage_open(stage_api api, int width, int height);

#endif
