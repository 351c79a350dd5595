/* A draw's arrays and bindings, and its calls. */
#include "gl/arrays.h"
#include "gl/replay/frame.h"

#include <string.h>

#define MOST_COMMANDS (1U << 24)

/* As glMultiDrawElementsIndirect reads it. For arrays, the last two move up by one. */
typedef struct command {
    uint32_t count, instance_count, first, rest[2];
} command;

static GLuint bind_buffer(dc_replay *replay, GLenum target, uint32_t buffer) {
    const dc_bytes *bytes = &replay->scene->buffers[buffer];
    if (!replay->buffers[buffer]) {
        replay->buffers[buffer] = dc_replay_upload(replay, target, bytes->data, bytes->size);
    }
    replay->gl->BindBuffer(target, replay->buffers[buffer]);
    return replay->buffers[buffer];
}

/* Negative for a slot that feeds nothing, or an input that the driver finds no use for. */
static GLint location_of(const dc_replay_program *program, const dc_draw *draw, dc_slot slot) {
    const dc_slot_input fed = draw->shading->inputs[slot];
    return fed.input == DC_NOT_FOUND || program->inputs[fed.input] < 0
               ? -1
               : program->inputs[fed.input] + (GLint)fed.column;
}

static void point_at(dc_replay *replay, GLuint location, const dc_attribute *array) {
    const dc_gl *gl = replay->gl;
    if (!dc_replay_needs_features(replay,
                                  dc_gl_format_features(array) |
                                      (array->stride ? 0 : DC_GL_BIT(DC_GL_ATTRIBUTE_BINDING)))) {
        return;
    }
    const GLuint buffer = bind_buffer(replay, GL_ARRAY_BUFFER, array->buffer);
    const GLint size = array->bgra ? GL_BGRA : array->components;
    const GLenum type = dc_gl_type(array->type);
    if (array->integer) {
        gl->VertexAttribIPointer(location, size, type, (GLsizei)array->stride,
                                 dc_gl_offset(array->offset));
    } else {
        gl->VertexAttribPointer(location, size, type, array->normalized, (GLsizei)array->stride,
                                dc_gl_offset(array->offset));
    }
    /* To those two, a stride of 0 means tightly packed. */
    if (!array->stride) {
        gl->BindVertexBuffer(location, buffer, (GLintptr)array->offset, 0);
    }
    gl->VertexAttribDivisor(location, array->divisor);
    gl->EnableVertexAttribArray(location);
}

static void make_vertex_array(dc_replay *replay, const dc_draw *draw,
                              dc_replay_draw_objects *objects) {
    objects->vertex_array = dc_replay_make(replay, DC_OBJECT_VERTEX_ARRAY);
    replay->gl->BindVertexArray(objects->vertex_array);
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        const GLint location = location_of(&replay->programs[objects->program], draw, slot);
        if (location >= 0 && draw->attributes[slot].enabled) {
            point_at(replay, (GLuint)location, &draw->attributes[slot]);
        }
    }
    if (draw->index_size) {
        bind_buffer(replay, GL_ELEMENT_ARRAY_BUFFER, draw->index_buffer);
    }
    replay->gl->BindVertexArray(0);
}

static GLenum block_target(const dc_block_variable *block) {
    return block->storage ? GL_SHADER_STORAGE_BUFFER : GL_UNIFORM_BUFFER;
}

/* This driver may want a coarser alignment than the one that the frame was made for. */
static dc_replay_block place_block(dc_replay *replay, const dc_block_variable *block,
                                   dc_buffer_range range) {
    const GLint alignment =
        dc_gl_integer(replay->gl, block->storage ? GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT
                                                 : GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT);
    if (alignment > 0 && range.offset % (uint32_t)alignment == 0) {
        return (dc_replay_block){bind_buffer(replay, block_target(block), range.buffer),
                                 (GLintptr)range.offset};
    }
    return (dc_replay_block){
        dc_replay_upload(replay, block_target(block),
                         replay->scene->buffers[range.buffer].data + range.offset, range.size),
        0};
}

/* The parts from `first` on that one multi-draw can make. */
static uint32_t run_length(const dc_draw *draw, uint32_t first) {
    uint32_t end = first + 1;
    while (end < draw->part_count && draw->parts[end].draw_id == draw->parts[end - 1].draw_id + 1 &&
           draw->parts[end].uniforms == draw->parts[first].uniforms) {
        end++;
    }
    return end - first;
}

/* Only a multi-draw sets gl_DrawID. Empty commands stand for those before a run's first. */
static void make_commands(dc_replay *replay, const dc_draw *draw, dc_replay_draw_objects *objects) {
    uint64_t count = 0;
    bool numbered = false;
    for (uint32_t i = 0, length; i < draw->part_count; i += length) {
        length = run_length(draw, i);
        count += draw->parts[i].draw_id + length;
        numbered = numbered || draw->parts[i].draw_id + length > 1;
    }
    if (!numbered || !dc_replay_needs_features(replay, DC_GL_BIT(DC_GL_MULTI_INDIRECT))) {
        return;
    }
    if (count > MOST_COMMANDS) {
        dc_replay_fail(replay, "the draw ids need more than %u indirect commands", MOST_COMMANDS);
        return;
    }
    command *commands = dc_replay_allocate(replay, count, sizeof *commands);
    command *next = commands;
    for (uint32_t i = 0, end = 0; commands && i < draw->part_count; i++) {
        const dc_part *part = &draw->parts[i];
        if (i == end) {
            end += run_length(draw, i);
            next += part->draw_id;
        }
        const uint32_t base = (uint32_t)part->base_vertex;
        *next++ = draw->index_size
                      ? (command){part->count,
                                  part->instance_count,
                                  (uint32_t)(part->index_offset / draw->index_size),
                                  {base, part->base_instance}}
                      : (command){part->count, part->instance_count, base, {part->base_instance}};
    }
    objects->commands = commands ? dc_replay_upload(replay, GL_DRAW_INDIRECT_BUFFER, commands,
                                                    count * sizeof *commands)
                                 : 0;
}

static void check_calls(dc_replay *replay, const dc_draw *draw) {
    for (const dc_part *part = draw->parts; part < draw->parts + draw->part_count; part++) {
        dc_replay_needs_features(
            replay, (part->base_instance ? DC_GL_BIT(DC_GL_BASE_INSTANCE) : 0) |
                        (draw->index_size && part->base_vertex ? DC_GL_BIT(DC_GL_BASE_VERTEX) : 0));
    }
    if (draw->restart && draw->index_size &&
        draw->restart_index != UINT32_MAX >> (32 - 8 * draw->index_size)) {
        dc_replay_needs_features(replay, DC_GL_BIT(DC_GL_RESTART_INDEX));
    }
}

void dc_replay_prepare_draw(dc_replay *replay, uint32_t number) {
    const dc_draw *draw = &replay->scene->draws[number];
    const dc_shading *shading = draw->shading;
    const dc_ir *ir = shading->ir;
    dc_replay_draw_objects *objects = &replay->draws[number];
    objects->program = dc_replay_find_program(replay, ir);
    objects->samplers = dc_replay_allocate(replay, ir->sampler_count, sizeof *objects->samplers);
    objects->blocks = dc_replay_allocate(replay, ir->block_count, sizeof *objects->blocks);
    if (replay->failed) {
        return;
    }
    check_calls(replay, draw);
    make_vertex_array(replay, draw, objects);
    for (uint32_t i = 0; i < ir->sampler_count; i++) {
        objects->samplers[i] = dc_replay_sampler(replay, &shading->samplings[i]);
    }
    for (uint32_t i = 0; i < ir->block_count; i++) {
        objects->blocks[i] = place_block(replay, &ir->blocks[i], shading->blocks[i]);
    }
    if (replay->programs[objects->program].reads_draw_id) {
        make_commands(replay, draw, objects);
    }
    if (!dc_replay_check(replay, "setting it up", NULL) && !dc_error_is_memory(replay->error)) {
        dc_error_prefix(replay->error, "draw %u", number);
    }
}

static void set_state(dc_replay *replay, const dc_draw *draw) {
    dc_replay_state state = {.raster = draw->shading->state,
                             .cull = draw->cull,
                             .depth_test = draw->depth_test,
                             .clockwise_front = draw->clockwise_front,
                             .depth_read_only = draw->depth_read_only,
                             .restart = draw->restart,
                             .restart_index = draw->restart_index,
                             .point_size = draw->point_size};
    for (uint32_t i = 0; i < draw->shading->ir->sampler_count; i++) {
        state.seamless |= draw->shading->samplings[i].seamless;
    }
    dc_replay_set_state(replay, &state);
}

static void bind(dc_replay *replay, const dc_draw *draw, const dc_replay_draw_objects *objects) {
    const dc_gl *gl = replay->gl;
    const dc_shading *shading = draw->shading;
    const dc_shading *last = replay->bound ? replay->bound->shading : NULL;
    const dc_replay_program *program = &replay->programs[objects->program];
    const bool same = last && last->ir == shading->ir;
    if (!same) {
        gl->UseProgram(program->name);
    }
    if (!same || last->samplings != shading->samplings) {
        dc_replay_bind_textures(replay, shading, objects->samplers);
    }
    for (uint32_t i = 0; (!same || last->blocks != shading->blocks) && i < shading->ir->block_count;
         i++) {
        const GLsizeiptr size = (GLsizeiptr)shading->blocks[i].size;
        if (program->blocks[i] != GL_INVALID_INDEX) {
            gl->BindBufferRange(block_target(&shading->ir->blocks[i]), program->blocks[i],
                                size ? objects->blocks[i].buffer : 0, objects->blocks[i].offset,
                                size);
        }
    }
    gl->BindVertexArray(objects->vertex_array);
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        const dc_attribute *array = &draw->attributes[slot];
        const GLint location = array->enabled ? -1 : location_of(program, draw, slot);
        GLint integers[4];
        memcpy(integers, array->constant, sizeof integers);
        if (location >= 0 && array->integer) {
            replay->more.VertexAttribI4iv((GLuint)location, integers);
        } else if (location >= 0) {
            gl->VertexAttrib4fv((GLuint)location, array->constant);
        }
    }
    replay->bound = draw;
}

void dc_replay_make_calls(dc_replay *replay, uint32_t number) {
    const dc_gl *gl = replay->gl;
    const dc_draw *draw = &replay->scene->draws[number];
    const dc_replay_draw_objects *objects = &replay->draws[number];
    set_state(replay, draw);
    bind(replay, draw, objects);
    if (objects->commands) {
        gl->BindBuffer(GL_DRAW_INDIRECT_BUFFER, objects->commands);
    }
    uint64_t first_command = 0;
    for (uint32_t i = 0, length; i < draw->part_count; i += length) {
        const dc_part *part = &draw->parts[i];
        length = objects->commands ? run_length(draw, i) : 1;
        dc_replay_set_uniforms(replay, &replay->programs[objects->program], part->uniforms);
        const void *commands = dc_gl_offset(first_command * sizeof(command));
        const GLsizei count = (GLsizei)(part->draw_id + length);
        first_command += (uint64_t)count;
        if (replay->rehearsing) {
            continue;
        }
        replay->draw_calls++;
        if (!objects->commands) {
            dc_gl_call(gl, draw, part, part->base_vertex != 0, part->base_instance > 0);
        } else if (draw->index_size) {
            gl->MultiDrawElementsIndirect(draw->mode, dc_gl_index_type(draw->index_size), commands,
                                          count, sizeof(command));
        } else {
            gl->MultiDrawArraysIndirect(draw->mode, commands, count, sizeof(command));
        }
    }
}
