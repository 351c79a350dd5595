/* Strict OpenGL ES 2.0: GLSL ES 1.00, no vertex array object, no base vertex, and indices of 16
 * bits at most. With an instancing extension the matrix is an instanced array; without one it is a
 * constant attribute, set before each instance's own call. */
#include "gl/arrays.h"
#include "gl/glsl.h"
#include "gl/techniques/techniques.h"

/* The extensions want one array with no divisor. Instancing a cut part piece by piece would change
 * the order of its triangles. */
static bool is_instanced(const dc_gl_job *job, const dc_batch *batch) {
    return dc_gl_has(&job->gl, DC_GL_INSTANCED_ARRAYS) && !batch->is_cut &&
           dc_per_vertex_slots(&batch->draw);
}

static bool refine(dc_gl_job *job, dc_batch *batch, dc_error *error) {
    (void)error;
    batch->unbound = is_instanced(job, batch) ? 0 : dc_per_instance_slots(&batch->draw);
    return true;
}

static void draw_instance(dc_gl_job *job, dc_batch *batch, const dc_part *part, uint32_t instance) {
    dc_glsl_set_part(job, batch, &part->transform, part->color);
    dc_arrays_set_instance(job, batch, part, instance);
    dc_call_plain(job, batch, part);
}

static void draw(dc_gl_job *job, dc_batch *batch) {
    if (is_instanced(job, batch)) {
        dc_glsl_draw_parts(job, batch);
    } else {
        dc_draw_each_instance(job, batch);
    }
}

const dc_technique dc_es2_technique = {
    .name = "es2",
    .summary = "strict OpenGL ES 2.0, with an instancing extension only where there is one",
    .apis = DC_API_BIT(DC_GL_ES2),
    .forgoes = DC_GL_BIT(DC_GL_VERTEX_ARRAY) | DC_GL_BIT(DC_GL_BASE_VERTEX) |
               DC_GL_BIT(DC_GL_BASE_INSTANCE) | DC_GL_BIT(DC_GL_INDEX_32),
    .refine = refine,
    .draw = draw,
    .draw_instance = draw_instance,
};
