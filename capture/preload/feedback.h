/* Clip positions from the program's own vertex shader. A clone of the program, linked to record
 * gl_Position, draws the vertices as points with the rasterizer off. Points keep their order on
 * every driver, which the corners of strips and fans do not. */
#ifndef DC_CAPTURE_PRELOAD_FEEDBACK_H
#define DC_CAPTURE_PRELOAD_FEEDBACK_H

#include "capture/preload/program.h"
#include "capture/shared/span.h"

typedef struct dc_clone {
    GLuint name;
    const char *problem;        /* why there is none */
    GLint draw_id, base_vertex; /* the locations of what stands in for those built-ins */
    struct dc_copied_uniform *uniforms;
    size_t uniform_count, uniform_capacity;
} dc_clone;

/* Made on first use. NULL if memory runs out. */
dc_clone *dc_clone_of(dc_context *context, dc_program *program);
void dc_clone_destroy(dc_context *context, dc_clone *clone);

/* Gives the clone, which must be in use, the program's uniform values and block bindings. */
void dc_clone_update(dc_context *context, const dc_program *program);

/* Sends the positions of the draw that is about to be made, or why it cannot. Needs the lock. */
void dc_feedback_send(dc_context *context, dc_program *program, const dc_record_draw *draw,
                      dc_span vertices);

#endif
