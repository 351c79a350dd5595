/* Makes a script's calls. */
#ifndef DC_CONFORM_SCRIPT_PLAY_H
#define DC_CONFORM_SCRIPT_PLAY_H

#include "conform/script/script.h"
#include "gl/context.h"

#include <jansson.h>

typedef struct dc_playback {
    dc_gl_context *context; /* current, and with every feature that the script uses */
    json_t *programs;       /* an object, in which this context's linked programs are kept */
    /* Ask for GL's error after every call, to name the call. That can hide a threaded driver's
     * faults, so it is off otherwise. */
    bool careful;
    dc_image *image;  /* zeroed or an earlier image; gets the picture, with the top row first */
    dc_error refusal; /* result: if not empty, how the driver refused a shader or a call */
} dc_playback;

/* A script is played only once, since it may change its own data. */
bool dc_script_play(const dc_script *script, dc_playback *playback, dc_error *error);

#endif
