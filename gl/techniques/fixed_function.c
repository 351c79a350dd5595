/* OpenGL 1.x: glLoadMatrixf and glDrawElements from client memory for each instance. What GL 1
 * cannot do to a vertex, morphing it or tinting its colour, is done on the CPU before each call. */
#include "gl/fixed.h"
#include "gl/repack/repack.h"
#include "gl/repack/vertex.h"
#include "gl/techniques/techniques.h"

#include <string.h>

static void shape_vertices(const dc_gl_job *job, const dc_batch *batch, uint32_t instance) {
    dc_fixed_vertex *vertex = job->scratch;
    float values[DC_SLOT_COUNT][4] = {{0}};
    for (uint32_t i = 0; i < batch->vertex_count; i++, vertex++) {
        dc_shape_vertex(job->scene, &batch->draw, batch->draw.parts, i, instance, values);
        memcpy(vertex->position, values[DC_SLOT_POSITION], sizeof vertex->position);
        memcpy(vertex->color, values[DC_SLOT_COLOR], sizeof vertex->color);
        memcpy(vertex->normal, values[DC_SLOT_NORMAL], sizeof vertex->normal);
        memcpy(vertex->uv, values[DC_SLOT_UV], sizeof vertex->uv);
        memcpy(vertex->overlay_uv, values[DC_SLOT_OVERLAY_UV], sizeof vertex->overlay_uv);
    }
}

static void draw_instances(dc_gl_job *job, const dc_batch *batch) {
    const dc_gl *gl = &job->gl;
    const dc_draw *draw = &batch->draw;
    const dc_part *part = draw->parts;
    const bool has_colors = dc_fixed_has_color_array(batch);
    const bool shapes_differ =
        (dc_per_instance_slots(draw) & ~(has_colors ? DC_MATRIX_SLOTS : batch->folded)) != 0;
    for (uint32_t instance = 0; instance < part->instance_count; instance++) {
        if (instance == 0 || shapes_differ) {
            shape_vertices(job, batch, instance);
        }
        const dc_placed_instance placement = dc_place_instance(job, batch, part, instance);
        gl->LoadMatrixf(placement.model->m);
        if (!has_colors) {
            gl->Color4fv(placement.color);
        }
        gl->DrawElements(draw->mode, (GLsizei)part->count, dc_gl_index_type(draw->index_size),
                         job->scene->buffers[draw->index_buffer].data);
        job->draw_calls++;
    }
}

/* Sets alpha to 1 wherever the batch will be drawn. */
static void draw_alpha(dc_gl_job *job, const dc_batch *batch) {
    const dc_gl *gl = &job->gl;
    gl->ColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_TRUE);
    gl->DepthMask(GL_FALSE);
    gl->LogicOp(GL_SET);
    gl->Enable(GL_COLOR_LOGIC_OP);
    draw_instances(job, batch);
    gl->Disable(GL_COLOR_LOGIC_OP);
    gl->DepthMask(!batch->draw.depth_read_only);
}

/* GL 1 cannot test one alpha and write another, so an opaque draw leaves alpha alone. That takes a
 * second pass only if some pixel's alpha may be below 1. */
static void draw(dc_gl_job *job, dc_batch *batch) {
    const dc_alpha alpha = batch->draw.alpha;
    job->has_low_alpha =
        alpha == DC_ALPHA_KEEP || (job->bound ? job->has_low_alpha : job->scene->background[3] < 1);
    if (alpha == DC_ALPHA_OPAQUE && job->has_low_alpha) {
        draw_alpha(job, batch);
    }
    job->gl.ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, alpha != DC_ALPHA_OPAQUE);
    draw_instances(job, batch);
    job->gl.ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

const dc_technique dc_fixed_function_technique = {
    .name = "fixed-function",
    .summary = "GL 1.x: glLoadMatrix, fixed lights, texture environment and alpha test",
    .apis = DC_API_BIT(DC_GL_COMPATIBILITY),
    .needs = DC_GL_BIT(DC_GL_FIXED_FUNCTION),
    .pipeline = &dc_fixed_pipeline,
    .plan = dc_batch_split,
    .refine = dc_fold_instances,
    .draw = draw,
};
