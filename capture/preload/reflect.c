/* Finds the blocks, arrays and matrices that a vertex shader reads. */
#include "capture/preload/program.h"
#include "capture/preload/types.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct variable {
    char name[DC_GLSL_NAME]; /* as "Block.items[2].model" */
    dc_store_kind kind;
    GLint type, length, block, offset, array_stride, matrix_stride, row_major;
    GLint outer_length, outer_stride; /* of the array of structs around it, in a storage block */
} variable;

typedef struct reflection {
    dc_context *context;
    dc_program *program;
    bool loose_arrays; /* they come last, and get what room is left */
} reflection;

static uint32_t element_size(const variable *member) {
    const dc_shape shape = dc_shape_of((GLenum)member->type);
    const uint32_t scalar = shape.scalar == GL_DOUBLE ? sizeof(double) : sizeof(float);
    const uint32_t vectors = member->row_major ? shape.rows : shape.columns;
    const uint32_t last = member->row_major ? shape.columns : shape.rows;
    return shape.columns == 1 ? shape.rows * scalar
                              : (vectors - 1) * (uint32_t)member->matrix_stride + last * scalar;
}

/* The identifier that ends at `end`. */
static void copy_identifier(char *copy, const char *name, const char *end) {
    const char *start = end;
    while (start > name && start[-1] != '.') {
        start--;
    }
    snprintf(copy, DC_RECORD_NAME, "%.*s", (int)(end - start), start);
}

static void read_block_name(const reflection *work, const variable *member, char *name) {
    const dc_queries *queries = &work->context->queries;
    const GLuint program = work->program->name, block = (GLuint)member->block;
    if (member->kind == DC_STORE_UNIFORM_BLOCK) {
        queries->GetActiveUniformBlockName(program, block, DC_RECORD_NAME, NULL, name);
    } else if (member->kind == DC_STORE_STORAGE_BLOCK) {
        queries->GetProgramResourceName(program, GL_SHADER_STORAGE_BLOCK, block, DC_RECORD_NAME,
                                        NULL, name);
    }
}

static dc_record_store *store_for(const reflection *work, const variable *member,
                                  const char *array) {
    dc_record_program *record = &work->program->record;
    for (uint32_t i = 0; i < record->store_count; i++) {
        if (record->stores[i].kind == member->kind && !strcmp(record->stores[i].array, array) &&
            work->program->stores[i].block == member->block) {
            return &record->stores[i];
        }
    }
    if (record->store_count == DC_MAX_STORES) {
        return NULL;
    }
    const GLint location =
        member->block < 0 ? work->context->gl.GetUniformLocation(work->program->name, member->name)
                          : 0;
    work->program->stores[record->store_count] = (dc_uniform_place){
        member->block, location,
        member->block < 0 ? strndup(member->name, strcspn(member->name, "[")) : NULL};
    dc_record_store *store = &record->stores[record->store_count++];
    *store = (dc_record_store){.kind = member->kind, .offset = UINT32_MAX, .matrix = DC_NO_MATRIX};
    snprintf(store->array, sizeof store->array, "%s", array);
    read_block_name(work, member, store->block);
    return store;
}

/* Until `finish_store`, element_size and matrix count from the start of the block, and stride
 * holds where the second struct starts. */
static void add_to_array(dc_record_store *store, const variable *member, const char *bracket) {
    const uint32_t index = (uint32_t)strtoul(bracket + 1, NULL, 10);
    const uint32_t offset = (uint32_t)member->offset;
    const bool in_struct = strchr(bracket, '.') != NULL;
    if (!in_struct || member->kind == DC_STORE_STORAGE_BLOCK) {
        store->length = (uint32_t)(in_struct ? member->outer_length : member->length);
        const uint32_t second =
            offset + (uint32_t)(in_struct ? member->outer_stride : member->array_stride);
        store->stride = store->stride ? DC_MIN(store->stride, second) : second;
    } else {
        store->length = DC_MAX(store->length, index + 1);
        if (index == 1) {
            store->stride = store->stride ? DC_MIN(store->stride, offset) : offset;
        }
    }
    if (index == 0) {
        store->offset = DC_MIN(store->offset, offset);
        store->element_size = DC_MAX(store->element_size, offset + element_size(member));
        const bool readable = member->block >= 0 || !in_struct;
        if (member->type == GL_FLOAT_MAT4 && !member->row_major && readable &&
            offset < store->matrix) {
            store->matrix = offset;
            const char *end = in_struct ? strchr(bracket, '\0') : bracket;
            copy_identifier(store->matrix_name, member->name, end);
        }
    }
}

static void finish_store(dc_record_store *store) {
    if (store->offset == UINT32_MAX) {
        store->offset = store->stride = 0;
        return;
    }
    store->stride -= DC_MIN(store->stride, store->offset);
    store->element_size -= store->offset;
    store->matrix -= store->matrix == DC_NO_MATRIX ? 0 : store->offset;
}

static void add_matrix(const reflection *work, const variable *member, GLint place) {
    dc_record_program *record = &work->program->record;
    if (record->matrix_count < DC_MAX_MATRICES) {
        work->program->matrices[record->matrix_count] =
            (dc_uniform_place){member->block, place, NULL};
        dc_record_matrix *matrix = &record->matrices[record->matrix_count++];
        copy_identifier(matrix->name, member->name, strchr(member->name, '\0'));
        read_block_name(work, member, matrix->block);
        matrix->offset = (uint32_t)member->offset;
    }
}

static void add_fixed_matrices(const reflection *work) {
    add_matrix(work,
               &(variable){.name = "gl_ProjectionMatrix",
                           .kind = DC_STORE_UNIFORM_ARRAY,
                           .block = DC_IN_GL_STATE},
               GL_PROJECTION_MATRIX);
    add_matrix(work,
               &(variable){.name = "gl_ModelViewMatrix",
                           .kind = DC_STORE_UNIFORM_ARRAY,
                           .block = DC_IN_GL_STATE},
               GL_MODELVIEW_MATRIX);
}

static void add_texture_buffer(const reflection *work, const variable *sampler) {
    char name[DC_RECORD_NAME];
    copy_identifier(name, sampler->name, strchr(sampler->name, '\0'));
    dc_record_store *store = store_for(work, sampler, name);
    if (store) {
        store->offset = 0;
        store->stride = DC_MAX_INSTANCE_TEXELS;
    }
}

static void add_variable(const reflection *work, const variable *member) {
    const char *bracket = strchr(member->name, '[');
    if (member->block >= 0) {
        dc_record_store *block = store_for(work, member, "");
        const uint32_t last = (uint32_t)(DC_MAX(member->length, 1) - 1);
        const uint32_t end =
            (uint32_t)member->offset + last * (uint32_t)member->array_stride + element_size(member);
        if (block && member->length) {
            block->needed = DC_MAX(block->needed, end);
        }
    }
    if (bracket) {
        char array[DC_RECORD_NAME];
        copy_identifier(array, member->name, bracket);
        dc_record_store *store = store_for(work, member, array);
        if (store) {
            add_to_array(store, member, bracket);
        }
    } else if (member->type == GL_FLOAT_MAT4 && member->kind == DC_STORE_UNIFORM_ARRAY) {
        const GLint location =
            work->context->gl.GetUniformLocation(work->program->name, member->name);
        if (location >= 0) {
            add_matrix(work, member, location);
        }
    } else if (member->type == GL_FLOAT_MAT4 && member->kind == DC_STORE_UNIFORM_BLOCK) {
        add_matrix(work, member, member->offset);
    }
}

/* False if it is in a block that the vertex shader does not read. */
static bool locate_uniform(const reflection *work, GLuint index, variable *uniform) {
    const dc_queries *queries = &work->context->queries;
    const GLuint program = work->program->name;
    if (dc_gl_has(&work->context->gl, DC_GL_UNIFORM_BLOCK)) {
        queries->GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_BLOCK_INDEX, &uniform->block);
    }
    if (uniform->block < 0) {
        uniform->matrix_stride = 4 * sizeof(float);
        uniform->array_stride = (GLint)element_size(uniform);
        return true;
    }
    uniform->kind = DC_STORE_UNIFORM_BLOCK;
    queries->GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_OFFSET, &uniform->offset);
    queries->GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_ARRAY_STRIDE,
                                 &uniform->array_stride);
    queries->GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_MATRIX_STRIDE,
                                 &uniform->matrix_stride);
    queries->GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_IS_ROW_MAJOR, &uniform->row_major);
    GLint read = 0;
    queries->GetActiveUniformBlockiv(program, (GLuint)uniform->block,
                                     GL_UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER, &read);
    return read;
}

static void reflect_uniforms(const reflection *work) {
    bool reads_fixed_matrices = false;
    GLint count = 0;
    work->context->gl.GetProgramiv(work->program->name, GL_ACTIVE_UNIFORMS, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        variable uniform = {.kind = DC_STORE_UNIFORM_ARRAY, .block = -1};
        GLenum type = 0;
        work->context->queries.GetActiveUniform(work->program->name, i, sizeof uniform.name, NULL,
                                                &uniform.length, &type, uniform.name);
        uniform.type = (GLint)type;
        if (!locate_uniform(work, i, &uniform)) {
            continue;
        }
        const bool is_loose_array =
            type == GL_SAMPLER_BUFFER || (uniform.block < 0 && strchr(uniform.name, '['));
        if (is_loose_array != work->loose_arrays) {
            continue;
        }
        if (type == GL_SAMPLER_BUFFER) {
            uniform.kind = DC_STORE_TEXTURE_BUFFER;
            add_texture_buffer(work, &uniform);
        } else if (!strncmp(uniform.name, "gl_", 3)) {
            reads_fixed_matrices |= !strncmp(uniform.name, "gl_ModelView", 12);
        } else {
            add_variable(work, &uniform);
        }
    }
    if (reads_fixed_matrices) {
        add_fixed_matrices(work);
    }
}

static GLint property(const reflection *work, GLenum interface, GLuint index, GLenum name) {
    GLint value = 0;
    work->context->queries.GetProgramResourceiv(work->program->name, interface, index, 1, &name, 1,
                                                NULL, &value);
    return value;
}

static void reflect_storage(const reflection *work) {
    const dc_queries *queries = &work->context->queries;
    const GLenum interface = GL_BUFFER_VARIABLE;
    GLint count = 0;
    queries->GetProgramInterfaceiv(work->program->name, interface, GL_ACTIVE_RESOURCES, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        variable member = {
            .kind = DC_STORE_STORAGE_BLOCK,
            .type = property(work, interface, i, GL_TYPE),
            .length = property(work, interface, i, GL_ARRAY_SIZE),
            .block = property(work, interface, i, GL_BLOCK_INDEX),
            .offset = property(work, interface, i, GL_OFFSET),
            .array_stride = property(work, interface, i, GL_ARRAY_STRIDE),
            .matrix_stride = property(work, interface, i, GL_MATRIX_STRIDE),
            .row_major = property(work, interface, i, GL_IS_ROW_MAJOR),
            .outer_length = property(work, interface, i, GL_TOP_LEVEL_ARRAY_SIZE),
            .outer_stride = property(work, interface, i, GL_TOP_LEVEL_ARRAY_STRIDE),
        };
        queries->GetProgramResourceName(work->program->name, interface, i, sizeof member.name, NULL,
                                        member.name);
        /* Mesa 22 denies that the vertex shader reads some blocks, so it is not asked. */
        add_variable(work, &member);
    }
}

void dc_program_reflect_uniforms(dc_context *context, dc_program *program) {
    const reflection work = {context, program, false};
    if (program->fixed) {
        add_fixed_matrices(&work);
        return;
    }
    reflect_uniforms(&work);
    if (context->has_resource_queries && dc_gl_has(&context->gl, DC_GL_STORAGE_BUFFER)) {
        reflect_storage(&work);
    }
    if (program->may_index) {
        reflect_uniforms(&(reflection){context, program, true});
    }
    for (uint32_t i = 0; i < program->record.store_count; i++) {
        finish_store(&program->record.stores[i]);
    }
}
