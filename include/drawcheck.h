/* drawcheck: a reference rasterizer and a judge for instanced OpenGL drawing. */
#ifndef DRAWCHECK_H
#define DRAWCHECK_H

#define DC_VERSION "0.1.0"

/* Why a call failed: the file, the place in it and the cause, as one line of text. */
typedef struct dc_error {
    char message[1024];
} dc_error;

#endif
