/* A recorded frame as a scene that stands on its own, and the reference's picture of it. */
#ifndef DC_CAPTURE_SAVE_SAVE_H
#define DC_CAPTURE_SAVE_SAVE_H

#include "capture/analysis/log.h"
#include "capture/save/programs.h"
#include "ref/render.h"

/* What frames can share. It starts as zeros, and must outlive their scenes. */
typedef struct dc_saver {
    dc_programs programs;
    dc_renderer *renderer; /* made by the first frame */
} dc_saver;

void dc_saver_free(dc_saver *saver);

typedef struct dc_saved_frame {
    dc_scene *scene;
    const dc_site *sites; /* where `run` saw each of its parts, in their order through all draws */
    dc_image picture, screenshot; /* the second may be empty */
    uint32_t number;
    uint64_t calls, redrawn_calls; /* of the frame itself */
    uint32_t most_samples;         /* of its surfaces, as the program had them */
} dc_saved_frame;

/* It must be freed even on failure. */
bool dc_saved_frame_create(dc_saved_frame *saved, dc_saver *saver, const dc_recording *recording,
                           dc_error *error);
void dc_saved_frame_free(dc_saved_frame *saved);

/* Fails if the folder has files in the way that drawcheck did not write. */
bool dc_saved_frame_check_folder(const char *folder, dc_error *error);

/* Writes FOLDER/frame.json with its data, frame.png and screenshot.png. */
bool dc_saved_frame_write(const dc_saved_frame *saved, const char *folder, dc_error *error);

#endif
