#include "gl/table.h"

#include "base/memory.h"
#include "gl/arrays.h"
#include "gl/glsl.h"
#include "gl/repack/repack.h"
#include "gl/repack/vertex.h"

bool dc_table_refine(dc_gl_job *job, dc_batch *batch, dc_error *error) {
    const dc_record_options options = {.also = DC_MATRIX_SLOTS};
    if (!dc_require_instance_matrix(job, &batch->draw, error) ||
        !dc_pack_records(job, &batch->draw, &options, error)) {
        return false;
    }
    batch->unbound = dc_per_instance_slots(&batch->draw);
    return true;
}

void dc_table_draw(dc_gl_job *job, dc_batch *batch, dc_table_loader *load) {
    const dc_draw *draw = &batch->draw;
    const uint64_t record = dc_slot_count(batch->unbound);
    const uint64_t start =
        draw->attributes[dc_next_slot(batch->unbound, 0)].offset / DC_VECTOR_SIZE;
    for (uint32_t i = 0; i < draw->part_count; i++) {
        const dc_part *part = &draw->parts[i];
        dc_glsl_set_part(job, batch, &part->transform, part->color);
        dc_part run = *part;
        run.base_instance = 0;
        for (uint32_t done = 0; done < part->instance_count; done += run.instance_count) {
            const uint64_t left = part->instance_count - done;
            const uint64_t loaded =
                load(job, batch, start + (part->base_instance + done) * record, left * record);
            run.instance_count = (uint32_t)DC_MIN(left, loaded / record);
            dc_call_instanced(job, batch, &run);
        }
    }
}

static uint64_t page_step(const dc_gl_job *job) {
    return job->table_vectors - DC_SLOT_COUNT;
}

bool dc_table_upload_pages(dc_gl_job *job, dc_error *error) {
    if (!dc_records_extend(job, 0, error)) {
        return false;
    }
    const dc_bytes *records = &job->scene->buffers[job->records];
    const size_t page_size = (size_t)job->table_vectors * DC_VECTOR_SIZE;
    bool ok = true;
    for (size_t at = 0; ok && at < records->size; at += page_step(job) * DC_VECTOR_SIZE) {
        GLuint name;
        ok = dc_job_upload(job, GL_ARRAY_BUFFER, records->data + at,
                           DC_MIN(page_size, records->size - at), true, &name, error);
    }
    return ok;
}

static uint64_t load_page(dc_gl_job *job, const dc_batch *batch, uint64_t first, uint64_t wanted) {
    const uint64_t within = first % page_step(job);
    /* The pages are the job's first uploads. */
    job->technique->bind_page(job, job->uploads[first / page_step(job)].name);
    job->gl.Uniform1i(batch->shader->uniforms[DC_UNIFORM_FIRST], (GLint)within);
    return DC_MIN(wanted, job->table_vectors - within);
}

void dc_table_draw_pages(dc_gl_job *job, dc_batch *batch) {
    dc_table_draw(job, batch, load_page);
}

uint32_t dc_table_limit(const dc_gl *gl, GLenum name, uint32_t unit) {
    return (uint32_t)dc_gl_integer(gl, name) / unit;
}
