/* What a job lends to techniques: bounded memory, batches and GL buffers. */
#include "gl/job.h"

#include "base/memory.h"

bool dc_job_require(dc_gl_job *job, uint64_t features, dc_error *error) {
    job->skipped = !dc_gl_require(&job->gl, features, error);
    return !job->skipped;
}

bool dc_job_afford(dc_gl_job *job, uint64_t count, uint64_t item_size, dc_error *error) {
    const uint64_t left =
        DC_MAX_REPACKED_BYTES - DC_MIN(job->repacked_bytes, DC_MAX_REPACKED_BYTES);
    return item_size == 0 || count <= left / item_size ||
           dc_skip(job, error, "repacking the scene would take more than %u MiB",
                   (unsigned)(DC_MAX_REPACKED_BYTES >> 20));
}

void *dc_job_add_buffer(dc_gl_job *job, uint64_t count, uint64_t item_size, uint32_t *index,
                        dc_error *error) {
    if (!dc_job_afford(job, count, item_size, error)) {
        return NULL;
    }
    job->repacked_bytes += count * item_size + DC_BYTES_PADDING;
    return dc_scene_add_buffer(job->scene, NULL, count * item_size, index, error);
}

dc_batch *dc_job_add_batch(dc_gl_job *job, const dc_draw *draw, dc_error *error) {
    /* A batch for each draw is the least that any technique needs. */
    if (job->batch_count >= job->scene->draw_count) {
        if (!dc_job_afford(job, 1, sizeof(dc_batch), error)) {
            return NULL;
        }
        job->repacked_bytes += sizeof(dc_batch);
    }
    if (!DC_RESERVE(job->batches, job->batch_capacity, job->batch_count + 1, error)) {
        return NULL;
    }
    dc_batch *batch = &job->batches[job->batch_count++];
    *batch = (dc_batch){.draw = *draw};
    return batch;
}

void dc_draw_each_instance(dc_gl_job *job, dc_batch *batch) {
    const dc_draw *draw = &batch->draw;
    const uint32_t pieces = batch->is_cut ? draw->part_count : 1;
    for (uint32_t first = 0; first < draw->part_count; first += pieces) {
        for (uint32_t instance = 0; instance < draw->parts[first].instance_count; instance++) {
            for (uint32_t piece = 0; piece < pieces; piece++) {
                job->technique->draw_instance(job, batch, &draw->parts[first + piece], instance);
            }
        }
    }
}

bool dc_job_upload(dc_gl_job *job, GLenum target, const void *data, size_t size,
                   bool is_instance_data, GLuint *name, dc_error *error) {
    const dc_gl *gl = &job->gl;
    if (!DC_RESERVE(job->uploads, job->upload_capacity, job->upload_count + 1, error)) {
        return false;
    }
    const bool refilled = is_instance_data && job->options.refill;
    gl->GenBuffers(1, name);
    gl->BindBuffer(target, *name);
    gl->BufferData(target, (GLsizeiptr)size, refilled ? NULL : data,
                   refilled ? GL_STREAM_DRAW : GL_STATIC_DRAW);
    job->uploads[job->upload_count++] = (dc_upload){*name, data, size, refilled};
    return dc_gl_check(gl, "uploading a buffer", error);
}

bool dc_job_upload_buffer(dc_gl_job *job, GLenum target, uint32_t buffer, bool is_instance_data,
                          dc_error *error) {
    if (job->upload_of[buffer]) {
        job->uploads[job->upload_of[buffer] - 1].refilled |=
            is_instance_data && job->options.refill;
        return true;
    }
    const dc_bytes *bytes = &job->scene->buffers[buffer];
    GLuint name;
    job->upload_of[buffer] = (uint32_t)job->upload_count + 1;
    return dc_job_upload(job, target, bytes->data, bytes->size, is_instance_data, &name, error);
}
