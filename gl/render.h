/* Draws a scene through a GL driver, by one of the techniques. */
#ifndef DC_GL_RENDER_H
#define DC_GL_RENDER_H

#include "gl/context.h"

typedef enum dc_outcome {
    DC_DONE,
    DC_SKIPPED, /* the driver or the technique cannot express it: the error has the reason */
    DC_FAILED
} dc_outcome;

typedef struct dc_technique dc_technique;

/* NULL past the last. The first is `attribute`. */
const dc_technique *dc_technique_at(size_t index);

/* The error names the nearest. */
const dc_technique *dc_technique_find(const char *name, dc_error *error);

const char *dc_technique_name(const dc_technique *technique);
const char *dc_technique_summary(const dc_technique *technique);

/* The context in which the driver runs this technique, now current; or NULL, with the reason. */
dc_gl_context *dc_technique_context(const dc_technique *technique, dc_gl_driver *driver,
                                    dc_error *error);

/* `attribute`, or on a driver without desktop GL 3.3 the nearest thing to it. */
const dc_technique *dc_technique_default(dc_gl_driver *driver);

/* Zero is the fastest way to draw the same frame many times. */
typedef struct dc_gl_options {
    bool refill;        /* fill the buffers of instance data with glBufferData in every frame */
    bool share_shaders; /* a cached shader with more features may serve, to save compiling */
} dc_gl_options;

/* A scene made ready to draw: buffers uploaded, shaders compiled. */
typedef struct dc_gl_job dc_gl_job;

/* The scene has passed dc_scene_validate. It and the driver must outlive the job. `options` may
 * be NULL. Sets *job only when done. */
dc_outcome dc_gl_job_create(dc_gl_driver *driver, const dc_technique *technique,
                            const dc_scene *scene, const dc_gl_options *options, dc_gl_job **job,
                            dc_error *error);
void dc_gl_job_destroy(dc_gl_job *job);

/* One whole frame, from the clear to glFinish. It expects GL's state as a new context has it, and
 * leaves nothing enabled and no program or array bound. */
bool dc_gl_job_draw(dc_gl_job *job, dc_error *error);

/* The frame just drawn. `image` is zeroed or an earlier image, whose memory is reused. */
bool dc_gl_job_read(dc_gl_job *job, dc_image *image, dc_error *error);

/* In the last frame. */
uint64_t dc_gl_job_draw_calls(const dc_gl_job *job);

/* All of the above for one image. `precision`, which may be NULL, gets the context's. */
dc_outcome dc_gl_render(dc_gl_driver *driver, const dc_technique *technique, const dc_scene *scene,
                        dc_image *image, dc_precision *precision, dc_error *error);

#endif
