/* Sends what a draw's vertex shader reads other than attributes. */
#include "capture/preload/buffers.h"
#include "capture/preload/program.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct bound_range {
    dc_buffer *buffer;
    dc_record_range range;
} bound_range;

/* A size of 0 means the rest of the buffer. */
static bound_range clip_range(dc_context *context, GLint name, int64_t offset, int64_t size) {
    bound_range bound = {dc_buffer_named(context, (GLuint)name), {.texel_size = 1}};
    const int64_t rest = bound.buffer ? dc_buffer_size(context, bound.buffer) - offset : 0;
    bound.range.offset = (uint64_t)offset;
    bound.range.size = (uint64_t)DC_MAX(0, size ? DC_MIN(size, rest) : rest);
    return bound;
}

GLuint dc_block_binding(const dc_context *context, GLuint program, GLuint block, bool storage) {
    GLint binding = 0;
    if (storage) {
        context->queries.GetProgramResourceiv(program, GL_SHADER_STORAGE_BLOCK, block, 1,
                                              &(GLenum){GL_BUFFER_BINDING}, 1, NULL, &binding);
    } else {
        context->queries.GetActiveUniformBlockiv(program, block, GL_UNIFORM_BLOCK_BINDING,
                                                 &binding);
    }
    return (GLuint)binding;
}

static bound_range block_range(dc_context *context, GLuint program, GLint block, bool storage) {
    const dc_queries *queries = &context->queries;
    const GLuint binding = dc_block_binding(context, program, (GLuint)block, storage);
    GLint name = 0;
    GLint64 offset = 0, size = 0;
    queries->GetIntegeri_v(storage ? GL_SHADER_STORAGE_BUFFER_BINDING : GL_UNIFORM_BUFFER_BINDING,
                           binding, &name);
    queries->GetInteger64i_v(storage ? GL_SHADER_STORAGE_BUFFER_START : GL_UNIFORM_BUFFER_START,
                             binding, &offset);
    queries->GetInteger64i_v(storage ? GL_SHADER_STORAGE_BUFFER_SIZE : GL_UNIFORM_BUFFER_SIZE,
                             binding, &size);
    return clip_range(context, name, offset, size);
}

static GLint texture_state(const dc_context *context, GLenum name) {
    GLint value = 0;
    context->queries.GetTexLevelParameteriv(GL_TEXTURE_BUFFER, 0, name, &value);
    return value;
}

static bound_range texture_range(dc_context *context, GLuint program, GLint location) {
    static const GLint formats[] = {GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F};
    GLint unit = 0;
    context->queries.GetUniformiv(program, location, &unit);
    const GLenum active = (GLenum)dc_gl_integer(&context->gl, GL_ACTIVE_TEXTURE);
    context->gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    const GLint format = texture_state(context, GL_TEXTURE_INTERNAL_FORMAT);
    bound_range bound =
        clip_range(context, texture_state(context, GL_TEXTURE_BUFFER_DATA_STORE_BINDING),
                   texture_state(context, GL_TEXTURE_BUFFER_OFFSET),
                   texture_state(context, GL_TEXTURE_BUFFER_SIZE));
    context->gl.ActiveTexture(active);
    bound.range.texel_size = 0;
    for (uint32_t i = 0; i < DC_COUNT(formats) && bound.range.size; i++) {
        bound.range.texel_size = format == formats[i] ? (i + 1) * 4 : bound.range.texel_size;
    }
    return bound;
}

/* GL does not promise that an array's locations are consecutive. */
static const GLint *element_locations(const dc_context *context, dc_program *program,
                                      uint32_t index) {
    const dc_record_store *store = &program->record.stores[index];
    GLint **locations = &program->element_locations[index];
    if (!*locations && (*locations = dc_process_allocate(store->length * sizeof(GLint)))) {
        for (uint32_t i = 0; i < store->length; i++) {
            char name[DC_GLSL_NAME + 16];
            snprintf(name, sizeof name, "%s[%u]", program->stores[index].name, i);
            (*locations)[i] = context->gl.GetUniformLocation(program->name, name);
        }
    }
    return *locations;
}

static dc_record_range send_matrix_array(dc_context *context, dc_program *program, uint32_t index,
                                         uint32_t instance_count) {
    const dc_record_store *store = &program->record.stores[index];
    const uint32_t count = DC_MIN(instance_count, store->length);
    dc_record_range range = {.size = count * sizeof(dc_mat4), .texel_size = 1};
    const GLint *locations = element_locations(context, program, index);
    dc_mat4 *matrices = locations ? dc_process_allocate(range.size) : NULL;
    for (uint32_t i = 0; matrices && i < count; i++) {
        context->queries.GetUniformfv(program->name, locations[i], matrices[i].m);
    }
    if (matrices) {
        range.buffer = dc_client_send(context, store, matrices, (dc_span){0, (int64_t)range.size});
    }
    free(matrices);
    return range;
}

static dc_record_range send_store(dc_context *context, dc_program *program, uint32_t index,
                                  const dc_record_draw *draw) {
    const dc_record_store *store = &program->record.stores[index];
    const dc_uniform_place place = program->stores[index];
    if (store->kind == DC_STORE_UNIFORM_ARRAY) {
        return store->matrix == DC_NO_MATRIX
                   ? (dc_record_range){0}
                   : send_matrix_array(context, program, index, draw->instance_count);
    }
    bound_range bound = store->kind == DC_STORE_TEXTURE_BUFFER
                            ? texture_range(context, program->name, place.offset)
                            : block_range(context, program->name, place.block,
                                          store->kind == DC_STORE_STORAGE_BLOCK);
    const uint64_t read =
        store->offset + (uint64_t)draw->instance_count * store->stride * bound.range.texel_size;
    const dc_span bytes = {(int64_t)bound.range.offset,
                           (int64_t)(bound.range.offset + DC_MIN(read, bound.range.size))};
    if (program->may_index && store->stride && bound.range.size &&
        dc_buffer_send(context, bound.buffer, bytes)) {
        bound.range.buffer = bound.buffer->id;
    }
    return bound.range;
}

static void send_matrices(dc_context *context, const dc_program *program) {
    dc_mat4 matrices[DC_MAX_MATRICES] = {0};
    for (uint32_t i = 0; i < program->record.matrix_count; i++) {
        const dc_uniform_place place = program->matrices[i];
        if (place.block == DC_IN_GL_STATE) {
            context->gl.GetFloatv((GLenum)place.offset, matrices[i].m);
        } else if (place.block < 0) {
            context->queries.GetUniformfv(program->name, place.offset, matrices[i].m);
        } else {
            const bound_range bound = block_range(context, program->name, place.block, false);
            const int64_t first = (int64_t)bound.range.offset + place.offset;
            if ((uint64_t)place.offset + sizeof(dc_mat4) <= bound.range.size) {
                dc_buffer_read(context, bound.buffer,
                               (dc_span){first, first + (int64_t)sizeof(dc_mat4)}, matrices[i].m);
            }
        }
    }
    dc_send(DC_RECORD_MATRICES, matrices, program->record.matrix_count * sizeof *matrices, NULL, 0);
}

void dc_program_send_uniforms(dc_context *context, dc_program *program,
                              const dc_record_draw *draw) {
    const dc_record_program *record = &program->record;
    const uint32_t frame = context->frames.ended + 1;
    const bool geometry = dc_process_wants_geometry();
    if (record->store_count &&
        ((program->may_index && draw->instanced) || program->stores_sent_in != frame)) {
        dc_record_range ranges[DC_MAX_STORES];
        dc_context_begin_quiet(context);
        for (uint32_t i = 0; i < record->store_count; i++) {
            ranges[i] = send_store(context, program, i, draw);
        }
        dc_send(DC_RECORD_RANGES, ranges, record->store_count * sizeof *ranges, NULL, 0);
        program->stores_sent_in = frame;
    }
    if (record->matrix_count &&
        (geometry || (draw->instanced && program->matrices_sent_in != frame))) {
        dc_context_begin_quiet(context);
        send_matrices(context, program);
        program->matrices_sent_in = frame;
    }
}
