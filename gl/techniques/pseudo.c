/* Pseudo-instancing, from before GL had the real thing: the matrix goes in the texture coordinates
 * of units 4 to 7, which are cheaper to change than program parameters, and each instance has a
 * draw call. ARB vertex and fragment programs do the shading. */
#include "gl/arb.h"
#include "gl/arrays.h"
#include "gl/repack/vertex.h"
#include "gl/techniques/techniques.h"

static bool refine(dc_gl_job *job, dc_batch *batch, dc_error *error) {
    if (!(dc_per_vertex_slots(&batch->draw) & DC_SLOT_BIT(DC_SLOT_POSITION))) {
        return dc_skip(job, error, "its positions do not change from vertex to vertex");
    }
    if (dc_gl_integer(&job->gl, GL_MAX_TEXTURE_COORDS) < DC_ARB_MATRIX_UNIT + 4) {
        return dc_skip(job, error, "the driver has fewer than 8 sets of texture coordinates");
    }
    return dc_fold_instances(job, batch, error);
}

static void draw_instance(dc_gl_job *job, dc_batch *batch, const dc_part *part, uint32_t instance) {
    const dc_placed_instance placement = dc_place_instance(job, batch, part, instance);
    job->gl.MultiTexCoord4fv(GL_TEXTURE0 + DC_ARB_TINT_UNIT, placement.color);
    for (GLenum column = 0; column < 4; column++) {
        job->gl.MultiTexCoord4fv(GL_TEXTURE0 + DC_ARB_MATRIX_UNIT + column,
                                 &placement.model->m[(size_t)4 * column]);
    }
    dc_arrays_set_instance(job, batch, part, instance);
    dc_call_plain(job, batch, part);
}

const dc_technique dc_pseudo_technique = {
    .name = "pseudo",
    .summary = "the matrix in texture coordinates 4 to 7; ARB programs; a call for each instance",
    .apis = DC_API_BIT(DC_GL_COMPATIBILITY),
    .needs = DC_GL_BIT(DC_GL_ARB_PROGRAMS),
    .forgoes = DC_GL_BIT(DC_GL_VERTEX_ARRAY) | DC_GL_BIT(DC_GL_BASE_VERTEX) |
               DC_GL_BIT(DC_GL_ATTRIBUTE_BINDING),
    .pipeline = &dc_arb_pipeline,
    .shader_part = &dc_arb_programs,
    .refine = refine,
    .draw = dc_draw_each_instance,
    .draw_instance = draw_instance,
};
