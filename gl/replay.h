/* Draws a scene that has programs and passes through a driver, with its own shaders. gl/render.h is
 * the way in: its jobs come here for such a scene. */
#ifndef DC_GL_REPLAY_H
#define DC_GL_REPLAY_H

#include "gl/render.h"

typedef struct dc_replay dc_replay;

/* Uploads and compiles everything, in the first of the driver's contexts that takes the scene. */
dc_outcome dc_replay_create(dc_gl_driver *driver, const dc_scene *scene, dc_replay **replay,
                            dc_error *error);

dc_gl_context *dc_replay_context(const dc_replay *replay);

/* These need that context to be current. */
bool dc_replay_draw(dc_replay *replay, uint64_t *draw_calls, dc_error *error);
bool dc_replay_read(dc_replay *replay, dc_image *image, dc_error *error);

/* Its GL objects go too, if its context is current. */
void dc_replay_destroy(dc_replay *replay, bool current);

#endif
