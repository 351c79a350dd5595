/* The fixed shader in OpenGL 1.x state: lights, the texture environment and the alpha test. */
#ifndef DC_GL_FIXED_H
#define DC_GL_FIXED_H

#include "gl/job.h"

/* The view-projection is the projection, so that eye space is the world. It leaves the modelview
 * matrix current, and the arrays pointing at the job's scratch memory, as dc_fixed_vertex. */
extern const dc_gl_pipeline dc_fixed_pipeline;

/* No array starts at a multiple of 16, where malloc may later put something else: Mesa 26 takes a
 * buffer at the address of the last client array for that array, and corrupts the heap. */
typedef struct dc_fixed_vertex {
    float unused, position[4], color[4], uv[2], overlay_uv[2], normal[3];
} dc_fixed_vertex;

/* Whether colours come from the array, and not from glColor. */
bool dc_fixed_has_color_array(const dc_batch *batch);

#endif
