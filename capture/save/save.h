/* A captured frame as a scene that stands on its own. */
#ifndef DC_CAPTURE_SAVE_SAVE_H
#define DC_CAPTURE_SAVE_SAVE_H

#include "capture/reader/frame.h"

typedef struct dc_saved_frame {
    dc_scene *scene; /* NULL if no call could be saved */
    dc_image screenshot;
    uint32_t number;
    /* Counts of calls. */
    uint32_t as_captured;  /* with every buffer and layout as the program had it */
    uint32_t refitted;     /* with instance matrices worked out from the shader's results */
    uint32_t approximated; /* of those two: no matrix does quite what the shader does */
    uint32_t left_out;
} dc_saved_frame;

/* Takes the calls that drew into the frame's main framebuffer. The frame must have its positions.
 */
bool dc_saved_frame_create(dc_saved_frame *saved, const dc_frame *frame, dc_error *error);

/* Writes FOLDER/frame.json with its data, the reference's frame.png, and screenshot.png. */
bool dc_saved_frame_write(const dc_saved_frame *saved, const char *folder, dc_error *error);

void dc_saved_frame_free(dc_saved_frame *saved);

#endif
