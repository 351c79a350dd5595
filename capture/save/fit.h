/* Finds the matrices with which the fixed shader puts a call's vertices where the program's own
 * shader put them. */
#ifndef DC_CAPTURE_SAVE_FIT_H
#define DC_CAPTURE_SAVE_FIT_H

#include "capture/reader/frame.h"

/* Errors are relative to the size of a clip position. */
#define DC_EXACT_FIT 1e-4

typedef struct dc_fit_case {
    const dc_scene *scene;
    const dc_draw *draw;
    const dc_part *part;
    const dc_frame_call *call;
    dc_shaded_call shaded;
    const dc_mat4 *uniforms;
    uint32_t uniform_count;
} dc_fit_case;

typedef struct dc_fit {
    dc_mat4 view_projection, part;
    double error;
} dc_fit;

/* The product of the program's uniforms that does best with the draw's attributes as they are.
 * `previous` is tried first, so that the parts of a draw share it; it may be NULL. */
dc_fit dc_fit_uniforms(const dc_fit_case *work, const dc_mat4 *previous);

/* A matrix for each instance, by least squares, for a shader that places instances in another way.
 */
dc_fit dc_fit_instances(const dc_fit_case *work, dc_mat4 *instances);

#endif
