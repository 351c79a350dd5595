#include "gl/arrays.h"

#include "gl/repack/vertex.h"

#include <string.h>

static void point_at(const dc_gl_job *job, const dc_batch *batch, dc_slot slot) {
    const dc_gl *gl = &job->gl;
    const dc_attribute *attribute = &batch->draw.attributes[slot];
    const GLuint location = batch->locations[slot];
    const GLuint buffer = dc_job_buffer_name(job, attribute->buffer);
    const GLint size = attribute->bgra ? GL_BGRA : attribute->components;
    const int64_t shift = attribute->divisor ? batch->instance_shift : batch->vertex_shift;
    const uint64_t offset = attribute->offset + (uint64_t)shift * attribute->stride;
    if (attribute->stride) {
        gl->BindBuffer(GL_ARRAY_BUFFER, buffer);
        gl->VertexAttribPointer(location, size, dc_gl_type(attribute->type), attribute->normalized,
                                (GLsizei)attribute->stride, dc_gl_offset(offset));
    } else {
        /* To glVertexAttribPointer, a stride of 0 would mean tightly packed. */
        gl->VertexAttribFormat(location, size, dc_gl_type(attribute->type), attribute->normalized,
                               0);
        gl->BindVertexBuffer(location, buffer, (GLintptr)offset, 0);
    }
}

static void set_arrays(const dc_gl_job *job, const dc_batch *batch) {
    const dc_gl *gl = &job->gl;
    DC_EACH_SLOT(slot, batch->arrays) {
        point_at(job, batch, slot);
        gl->EnableVertexAttribArray(batch->locations[slot]);
        if (batch->draw.attributes[slot].divisor) {
            gl->VertexAttribDivisor(batch->locations[slot], batch->draw.attributes[slot].divisor);
        }
    }
    if (batch->draw.index_size) {
        gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, dc_job_buffer_name(job, batch->draw.index_buffer));
    }
}

static bool upload(dc_gl_job *job, const dc_batch *batch, dc_error *error) {
    const dc_draw *draw = &batch->draw;
    DC_EACH_SLOT(slot, batch->arrays) {
        const dc_attribute *attribute = &draw->attributes[slot];
        if (!dc_job_upload_buffer(job, GL_ARRAY_BUFFER, attribute->buffer, attribute->divisor > 0,
                                  error)) {
            return false;
        }
    }
    return draw->index_size == 0 ||
           dc_job_upload_buffer(job, GL_ELEMENT_ARRAY_BUFFER, draw->index_buffer, false, error);
}

bool dc_arrays_prepare(dc_gl_job *job, dc_batch *batch, dc_error *error) {
    const dc_gl *gl = &job->gl;
    batch->arrays = (dc_per_vertex_slots(&batch->draw) | dc_per_instance_slots(&batch->draw)) &
                    batch->inputs & ~batch->unbound;
    if (!dc_gl_has(gl, DC_GL_VERTEX_ARRAY)) {
        return upload(job, batch, error);
    }
    gl->GenVertexArrays(1, &batch->vertex_array);
    gl->BindVertexArray(batch->vertex_array);
    const bool uploaded = upload(job, batch, error);
    if (uploaded) {
        set_arrays(job, batch);
    }
    gl->BindVertexArray(0);
    return uploaded;
}

/* Without vertex array objects, what one batch sets would reach the next. */
static void clear_arrays(const dc_gl_job *job) {
    const dc_batch *batch = job->bound;
    DC_EACH_SLOT(slot, batch ? batch->arrays : 0) {
        job->gl.DisableVertexAttribArray(batch->locations[slot]);
        if (batch->draw.attributes[slot].divisor) {
            job->gl.VertexAttribDivisor(batch->locations[slot], 0);
        }
    }
}

void dc_arrays_bind(dc_gl_job *job, dc_batch *batch) {
    if (batch->vertex_array) {
        job->gl.BindVertexArray(batch->vertex_array);
    } else {
        clear_arrays(job);
        set_arrays(job, batch);
    }
    DC_EACH_SLOT(slot, batch->inputs & ~batch->arrays) {
        float value[4];
        if (dc_draw_reads(&batch->draw, slot) && !(batch->unbound & DC_SLOT_BIT(slot))) {
            memcpy(value, batch->draw.attributes[slot].constant, sizeof value);
        } else {
            dc_slot_neutral(slot, value);
        }
        job->gl.VertexAttrib4fv(batch->locations[slot], value);
    }
}

void dc_arrays_unbind(dc_gl_job *job) {
    if (dc_gl_has(&job->gl, DC_GL_VERTEX_ARRAY)) {
        job->gl.BindVertexArray(0);
    } else {
        clear_arrays(job);
        job->gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    }
    job->gl.BindBuffer(GL_ARRAY_BUFFER, 0);
}

void dc_arrays_set_instance(const dc_gl_job *job, const dc_batch *batch, const dc_part *part,
                            uint32_t instance) {
    const dc_slots slots = batch->inputs & batch->unbound & ~batch->folded;
    float values[DC_SLOT_COUNT][4];
    dc_read_slots(job->scene, &batch->draw, part, slots, 0, instance, values);
    DC_EACH_SLOT(slot, slots) {
        job->gl.VertexAttrib4fv(batch->locations[slot], values[slot]);
    }
}

static void shift_arrays(const dc_gl_job *job, dc_batch *batch, int64_t vertices,
                         int64_t instances) {
    const bool moves[2] = {vertices != batch->vertex_shift, instances != batch->instance_shift};
    batch->vertex_shift = vertices;
    batch->instance_shift = instances;
    DC_EACH_SLOT(slot, moves[0] || moves[1] ? batch->arrays : 0) {
        if (moves[batch->draw.attributes[slot].divisor > 0]) {
            point_at(job, batch, slot);
        }
    }
}

void dc_gl_call(const dc_gl *gl, const dc_draw *draw, const dc_part *part, bool passes_vertex,
                bool passes_instance) {
    const GLsizei count = (GLsizei)part->count;
    const GLsizei instances = (GLsizei)part->instance_count;
    const GLenum type = dc_gl_index_type(draw->index_size);
    const void *indices = dc_gl_offset(part->index_offset);
    if (draw->index_size == 0 && passes_instance) {
        gl->DrawArraysInstancedBaseInstance(draw->mode, part->base_vertex, count, instances,
                                            part->base_instance);
    } else if (draw->index_size == 0) {
        gl->DrawArraysInstanced(draw->mode, part->base_vertex, count, instances);
    } else if (passes_instance) {
        gl->DrawElementsInstancedBaseVertexBaseInstance(draw->mode, count, type, indices, instances,
                                                        part->base_vertex, part->base_instance);
    } else if (passes_vertex) {
        gl->DrawElementsInstancedBaseVertex(draw->mode, count, type, indices, instances,
                                            part->base_vertex);
    } else {
        gl->DrawElementsInstanced(draw->mode, count, type, indices, instances);
    }
}

void dc_call_instanced(dc_gl_job *job, dc_batch *batch, const dc_part *part) {
    const dc_gl *gl = &job->gl;
    const dc_draw *draw = &batch->draw;
    const bool passes_vertex = draw->index_size == 0 || dc_gl_has(gl, DC_GL_BASE_VERTEX);
    const bool passes_instance =
        part->base_instance && passes_vertex && dc_gl_has(gl, DC_GL_BASE_INSTANCE);
    shift_arrays(job, batch, passes_vertex ? 0 : part->base_vertex,
                 passes_instance ? 0 : part->base_instance);
    dc_gl_call(gl, draw, part, passes_vertex, passes_instance);
    job->draw_calls++;
}

void dc_call_plain(dc_gl_job *job, dc_batch *batch, const dc_part *part) {
    const dc_gl *gl = &job->gl;
    const dc_draw *draw = &batch->draw;
    const GLsizei count = (GLsizei)part->count;
    const GLenum type = dc_gl_index_type(draw->index_size);
    const void *indices = dc_gl_offset(part->index_offset);
    if (draw->index_size == 0) {
        gl->DrawArrays(draw->mode, part->base_vertex, count);
    } else if (dc_gl_has(gl, DC_GL_BASE_VERTEX)) {
        gl->DrawElementsBaseVertex(draw->mode, count, type, indices, part->base_vertex);
    } else {
        shift_arrays(job, batch, part->base_vertex, 0);
        gl->DrawElements(draw->mode, count, type, indices);
    }
    job->draw_calls++;
}
