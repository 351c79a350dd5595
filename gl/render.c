/* A job's life: making it, drawing frames, destroying it. */
#include "gl/render.h"

#include "base/memory.h"
#include "gl/framebuffer.h"
#include "gl/glsl.h"
#include "gl/repack/repack.h"
#include "gl/replay.h"
#include "gl/state.h"
#include "gl/textures.h"

#include <stdlib.h>

static bool plan_draw(dc_gl_job *job, dc_draw *draw, dc_error *error) {
    const dc_technique *technique = job->technique;
    size_t next = job->batch_count;
    bool ok = (technique->plan ? technique->plan : dc_batch_adapted)(job, draw, error);
    for (; ok && next < job->batch_count; next++) {
        dc_batch *batch = &job->batches[next];
        ok = (!technique->refine || technique->refine(job, batch, error)) &&
             dc_state_check(job, &batch->draw, error);
    }
    return ok;
}

static bool plan(dc_gl_job *job, dc_error *error) {
    for (uint32_t i = 0; i < job->scene->draw_count; i++) {
        if (!plan_draw(job, &job->scene->draws[i], error)) {
            return dc_fail_in(error, "draw %u", i);
        }
    }
    return true;
}

static bool prepare(dc_gl_job *job, dc_error *error) {
    const dc_technique *technique = job->technique;
    job->upload_of = dc_allocate(job->scene->buffer_count, sizeof *job->upload_of, error);
    bool ok = job->upload_of && (!technique->upload || technique->upload(job, error));
    for (size_t i = 0; ok && i < job->batch_count; i++) {
        dc_batch *batch = &job->batches[i];
        ok = (dc_textures_prepare(job, &batch->draw, error) &&
              job->pipeline->prepare(job, batch, error) &&
              dc_gl_check(&job->gl, "setting it up", error)) ||
             dc_fail_in(error, "the draw of \"%s\"", batch->draw.name);
    }
    job->pipeline->unbind(job);
    return ok;
}

static dc_outcome create_replay(dc_gl_driver *driver, const dc_technique *technique,
                                const dc_scene *scene, dc_gl_job **job, dc_error *error) {
    if (technique != dc_technique_default(driver)) {
        dc_error_set(error,
                     "techniques draw the built-in material, and the scene has its own shaders");
        return DC_SKIPPED;
    }
    dc_gl_job *made = dc_allocate(1, sizeof *made, error);
    const dc_outcome outcome =
        made ? dc_replay_create(driver, scene, &made->replay, error) : DC_FAILED;
    if (outcome != DC_DONE) {
        free(made);
        return outcome;
    }
    made->context = dc_replay_context(made->replay);
    made->gl = made->context->gl;
    *job = made;
    return DC_DONE;
}

dc_outcome dc_gl_job_create(dc_gl_driver *driver, const dc_technique *technique,
                            const dc_scene *scene, const dc_gl_options *options, dc_gl_job **job,
                            dc_error *error) {
    if (scene->passes) {
        return create_replay(driver, technique, scene, job, error);
    }
    dc_gl_context *context = dc_technique_context(technique, driver, error);
    if (!context || !dc_gl_framebuffer_fits(&context->gl, scene->width, scene->height, error)) {
        return DC_SKIPPED;
    }
    dc_gl_job *made = dc_allocate(1, sizeof *made, error);
    if (!made) {
        return DC_FAILED;
    }
    made->gl = context->gl;
    made->gl.features &= ~technique->forgoes;
    made->context = context;
    made->technique = technique;
    made->pipeline = technique->pipeline ? technique->pipeline : &dc_glsl_pipeline;
    made->options = options ? *options : (dc_gl_options){0};
    const dc_shader_part *part = technique->shader_part;
    made->table_vectors = part && part->table_vectors ? part->table_vectors(&made->gl) : 0;
    made->matrices = dc_matrix_stack_create();
    made->scene = dc_scene_derive(scene, error);
    dc_light_vectors(scene, false, made->lights[false]);
    dc_light_vectors(scene, true, made->lights[true]);
    if (!made->scene || !dc_gl_framebuffer_bind(context, scene->width, scene->height, error) ||
        !plan(made, error) || !prepare(made, error)) {
        const bool skipped = made->skipped;
        dc_gl_job_destroy(made);
        return skipped ? DC_SKIPPED : DC_FAILED;
    }
    *job = made;
    return DC_DONE;
}

static bool make_current(const dc_gl_job *job, dc_error *error) {
    return dc_gl_driver_context(job->context->driver, job->context->api, error) != NULL;
}

static void delete_objects(dc_gl_job *job) {
    const dc_gl *gl = &job->gl;
    for (size_t i = 0; i < job->batch_count; i++) {
        if (job->batches[i].vertex_array) {
            gl->DeleteVertexArrays(1, &job->batches[i].vertex_array);
        }
    }
    for (size_t i = 0; i < job->upload_count; i++) {
        gl->DeleteBuffers(1, &job->uploads[i].name);
    }
    dc_textures_delete(job);
}

void dc_gl_job_destroy(dc_gl_job *job) {
    if (!job) {
        return;
    }
    dc_error ignored;
    const bool current = make_current(job, &ignored);
    if (job->replay) {
        dc_replay_destroy(job->replay, current);
    } else if (current) {
        delete_objects(job);
        /* An error of a job that failed must not be blamed on the next. */
        dc_gl_check(&job->gl, "cleaning up", &ignored);
    }
    dc_matrix_stack_free(&job->matrices);
    dc_scene_free(job->scene);
    free(job->batches);
    free(job->uploads);
    free(job->upload_of);
    free(job->textures);
    free(job->scratch);
    free(job);
}

static void refill(const dc_gl_job *job) {
    for (size_t i = 0; job->options.refill && i < job->upload_count; i++) {
        const dc_upload *upload = &job->uploads[i];
        if (upload->refilled) {
            job->gl.BindBuffer(GL_ARRAY_BUFFER, upload->name);
            job->gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)upload->size, upload->data,
                               GL_STREAM_DRAW);
        }
    }
}

bool dc_gl_job_draw(dc_gl_job *job, dc_error *error) {
    if (job->replay) {
        return make_current(job, error) && dc_replay_draw(job->replay, &job->draw_calls, error);
    }
    const dc_technique *technique = job->technique;
    const dc_scene *scene = job->scene;
    if (!make_current(job, error) ||
        !dc_gl_framebuffer_bind(job->context, scene->width, scene->height, error)) {
        return false;
    }
    dc_gl_framebuffer_clear(job->context, scene->background);
    refill(job);
    job->draw_calls = 0;
    for (size_t i = 0; i < job->batch_count; i++) {
        dc_batch *batch = &job->batches[i];
        dc_state_apply(job, &batch->draw);
        job->pipeline->bind(job, batch);
        technique->draw(job, batch);
        job->bound = batch;
    }
    job->pipeline->unbind(job);
    job->bound = NULL;
    dc_textures_unbind(job);
    dc_state_apply(job, NULL);
    job->gl.Finish();
    return dc_gl_check(&job->gl, "drawing", error);
}

bool dc_gl_job_read(dc_gl_job *job, dc_image *image, dc_error *error) {
    return make_current(job, error) &&
           (job->replay ? dc_replay_read(job->replay, image, error)
                        : dc_gl_framebuffer_read(job->context, image, error));
}

uint64_t dc_gl_job_draw_calls(const dc_gl_job *job) {
    return job->draw_calls;
}

dc_outcome dc_gl_render(dc_gl_driver *driver, const dc_technique *technique, const dc_scene *scene,
                        dc_image *image, dc_precision *precision, dc_error *error) {
    assert(driver && technique && scene->width && scene->height);
    static const dc_gl_options once = {.refill = true, .share_shaders = true};
    dc_gl_job *job;
    const dc_outcome outcome = dc_gl_job_create(driver, technique, scene, &once, &job, error);
    if (outcome != DC_DONE) {
        return outcome;
    }
    const bool drawn = dc_gl_job_draw(job, error) && dc_gl_job_read(job, image, error);
    if (precision) {
        *precision = job->context->precision;
    }
    dc_gl_job_destroy(job);
    return drawn ? DC_DONE : DC_FAILED;
}
