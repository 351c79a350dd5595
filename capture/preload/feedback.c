#include "capture/preload/feedback.h"

#define POSITION_BYTES (4 * sizeof(float))
#define MOST_POSITIONS (UINT64_C(1) << 26) /* 1 GiB of them */
#define POSITIONS_IN_A_RECORD 8192U

/* The state that our draw changes. */
typedef struct saved_state {
    GLint program, generic_buffer, buffer, object;
    GLuint our_object;
    GLint64 start, size;
} saved_state;

static const char *objection(dc_context *context, const dc_program *program) {
    const dc_gl *gl = &context->gl;
    if (!context->has_feedback || !dc_gl_has(gl, DC_GL_INSTANCED_ARRAYS)) {
        return "its context has no transform feedback";
    }
    if (context->open_scopes) {
        return "it is inside the program's own transform feedback, query, conditional rendering "
               "or display list";
    }
    if (program->fixed && dc_gl_has(gl, DC_GL_ARB_PROGRAMS) &&
        gl->IsEnabled(GL_VERTEX_PROGRAM_ARB)) {
        return "it uses an assembly vertex program";
    }
    if (program->link_failure) {
        return "its program's last link failed, so it could not be put to use again";
    }
    GLint deleted = 0;
    if (program->name) {
        gl->GetProgramiv(program->name, GL_DELETE_STATUS, &deleted);
    }
    return deleted ? "its program was deleted, and would not survive being set aside" : NULL;
}

static saved_state save_state(const dc_context *context) {
    saved_state saved = {
        .program = dc_gl_integer(&context->gl, GL_CURRENT_PROGRAM),
        .generic_buffer = dc_gl_integer(&context->gl, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING),
    };
    /* The program's object keeps the count that glDrawTransformFeedback draws. */
    if (context->has_feedback_objects) {
        saved.object = dc_gl_integer(&context->gl, GL_TRANSFORM_FEEDBACK_BINDING);
        context->queries.GenTransformFeedbacks(1, &saved.our_object);
        context->queries.BindTransformFeedback(GL_TRANSFORM_FEEDBACK, saved.our_object);
    }
    context->queries.GetIntegeri_v(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, 0, &saved.buffer);
    context->queries.GetInteger64i_v(GL_TRANSFORM_FEEDBACK_BUFFER_START, 0, &saved.start);
    context->queries.GetInteger64i_v(GL_TRANSFORM_FEEDBACK_BUFFER_SIZE, 0, &saved.size);
    return saved;
}

static void restore_state(const dc_context *context, const saved_state *saved,
                          const dc_record_draw *draw) {
    const dc_gl *gl = &context->gl;
    if (saved->our_object) {
        context->queries.BindTransformFeedback(GL_TRANSFORM_FEEDBACK, (GLuint)saved->object);
        context->queries.DeleteTransformFeedbacks(1, &saved->our_object);
    } else if (saved->size) {
        gl->BindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLuint)saved->buffer, saved->start,
                            saved->size);
    } else {
        gl->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLuint)saved->buffer);
    }
    gl->BindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, (GLuint)saved->generic_buffer);
    gl->UseProgram((GLuint)saved->program);
    if (!(draw->state & DC_STATE_DISCARD)) {
        gl->Disable(GL_RASTERIZER_DISCARD);
    }
}

static void draw_points(const dc_gl *gl, const dc_record_draw *draw,
                        const dc_record_positions *plan) {
    const GLsizei count = (GLsizei)plan->vertex_count, instances = (GLsizei)draw->instance_count;
    const void *indices = (const void *)(uintptr_t)draw->index_offset;
    if (!plan->by_entry && draw->base_instance) {
        gl->DrawArraysInstancedBaseInstance(GL_POINTS, (GLint)plan->first_vertex, count, instances,
                                            draw->base_instance);
    } else if (!plan->by_entry) {
        gl->DrawArraysInstanced(GL_POINTS, (GLint)plan->first_vertex, count, instances);
    } else if (draw->base_instance) {
        gl->DrawElementsInstancedBaseVertexBaseInstance(
            GL_POINTS, count, dc_gl_index_type(draw->index_size), indices, instances,
            draw->base_vertex, draw->base_instance);
    } else if (draw->base_vertex) {
        gl->DrawElementsInstancedBaseVertex(GL_POINTS, count, dc_gl_index_type(draw->index_size),
                                            indices, instances, draw->base_vertex);
    } else {
        gl->DrawElementsInstanced(GL_POINTS, count, dc_gl_index_type(draw->index_size), indices,
                                  instances);
    }
}

static void send_positions(dc_record_positions record, uint32_t instance_count,
                           const uint8_t *positions) {
    const uint32_t step = DC_MAX(1, POSITIONS_IN_A_RECORD / record.vertex_count);
    const size_t instance_bytes = record.vertex_count * POSITION_BYTES;
    for (; record.first_instance < instance_count; record.first_instance += step) {
        record.instance_count = DC_MIN(step, instance_count - record.first_instance);
        dc_send(DC_RECORD_POSITIONS, &record, sizeof record,
                positions + record.first_instance * instance_bytes,
                record.instance_count * instance_bytes);
    }
}

static const char *shade(dc_context *context, const dc_program *program, const dc_record_draw *draw,
                         const dc_record_positions *plan) {
    const dc_gl *gl = &context->gl;
    const GLsizeiptr size =
        (GLsizeiptr)(POSITION_BYTES * plan->vertex_count * draw->instance_count);
    const saved_state saved = save_state(context);
    dc_context_failed(context);
    GLuint buffer;
    gl->GenBuffers(1, &buffer);
    gl->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    gl->BufferData(GL_TRANSFORM_FEEDBACK_BUFFER, size, NULL, GL_STREAM_READ);
    gl->UseProgram(program->clone->name);
    dc_clone_update(context, program);
    gl->Uniform1i(program->clone->draw_id, (GLint)draw->draw_id);
    gl->Uniform1i(program->clone->base_vertex, draw->index_size ? draw->base_vertex : 0);
    gl->Enable(GL_RASTERIZER_DISCARD);
    context->queries.BeginTransformFeedback(GL_POINTS);
    draw_points(gl, draw, plan);
    context->queries.EndTransformFeedback();
    const void *positions =
        dc_context_failed(context)
            ? NULL
            : gl->MapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, size, GL_MAP_READ_BIT);
    if (positions) {
        send_positions(*plan, draw->instance_count, positions);
        gl->UnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
    }
    restore_state(context, &saved, draw);
    gl->DeleteBuffers(1, &buffer);
    return positions ? NULL : "the driver refused to draw it";
}

/* Shades each vertex in the span once, unless the indices are fewer than those. */
static const char *plan_and_shade(dc_context *context, dc_program *program,
                                  const dc_record_draw *draw, dc_span vertices) {
    const bool by_entry = draw->index_size && context->indexed_feedback &&
                          !(draw->state & DC_STATE_RESTART) &&
                          vertices.end - vertices.first > draw->count;
    const uint64_t count = by_entry ? draw->count : (uint64_t)(vertices.end - vertices.first);
    if (count > MOST_POSITIONS / draw->instance_count) {
        return "it has more than 67 million vertices";
    }
    if (vertices.first < 0 || (!by_entry && vertices.end > INT32_MAX)) {
        return "its vertex numbers are out of range";
    }
    const dc_clone *clone = dc_clone_of(context, program);
    if (!clone || clone->problem) {
        return clone ? clone->problem : "memory ran out";
    }
    const dc_record_positions plan = {
        .first_vertex = vertices.first, .vertex_count = (uint32_t)count, .by_entry = by_entry};
    return shade(context, program, draw, &plan);
}

void dc_feedback_send(dc_context *context, dc_program *program, const dc_record_draw *draw,
                      dc_span vertices) {
    if (dc_span_is_empty(vertices) || !draw->instance_count) {
        return;
    }
    dc_context_begin_quiet(context);
    const char *problem = objection(context, program);
    problem = problem ? problem : plan_and_shade(context, program, draw, vertices);
    if (problem) {
        dc_send_text(DC_RECORD_UNSHADED, problem);
    }
}
