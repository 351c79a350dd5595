#include "gl/glsl.h"

#include "gl/arrays.h"
#include "gl/shading.h"

static void bind(dc_gl_job *job, dc_batch *batch) {
    const dc_gl *gl = &job->gl;
    const dc_draw *draw = &batch->draw;
    dc_gl_shader *shader = batch->shader;
    if (!job->bound || job->bound->shader != shader) {
        gl->UseProgram(shader->program);
    }
    const float output[4] = {draw->alpha_cutoff, draw->alpha == DC_ALPHA_OPAQUE ? 1 : 0,
                             batch->is_flat ? 1 : 0};
    const float point_size[4] = {draw->point_size};
    dc_gl_shader_set(gl, shader, DC_UNIFORM_VIEW_PROJECTION, draw->view_projection.m);
    dc_gl_shader_set(gl, shader, DC_UNIFORM_OUTPUT, output);
    dc_gl_shader_set(gl, shader, DC_UNIFORM_POINT_SIZE, point_size);
    dc_gl_shader_set(gl, shader, DC_UNIFORM_LIGHTS, (const float *)job->lights[draw->lit]);
    dc_shading_bind_inputs(job, batch);
}

static void unbind(dc_gl_job *job) {
    dc_arrays_unbind(job);
    job->gl.UseProgram(0);
}

const dc_gl_pipeline dc_glsl_pipeline = {dc_shading_prepare, bind, unbind};

void dc_glsl_set_part(const dc_gl_job *job, const dc_batch *batch, const dc_mat4 *transform,
                      const float color[4]) {
    dc_gl_shader_set(&job->gl, batch->shader, DC_UNIFORM_PART, transform->m);
    dc_gl_shader_set(&job->gl, batch->shader,
                     batch->is_flat ? DC_UNIFORM_FLAT_COLOR : DC_UNIFORM_TINT, color);
}

void dc_glsl_draw_parts(dc_gl_job *job, dc_batch *batch) {
    for (uint32_t i = 0; i < batch->draw.part_count; i++) {
        const dc_part *part = &batch->draw.parts[i];
        dc_glsl_set_part(job, batch, &part->transform, part->color);
        dc_call_instanced(job, batch, part);
    }
}
