#include "capture/preload/feedback.h"
#include "capture/preload/types.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

struct dc_copied_uniform {
    GLint from, to;
    dc_shape shape;
};

static const char fixed_function_source[] = "void main() { gl_Position = ftransform(); }\n";

/* Built-ins that would differ in our draw of points, and uniforms with names of the same length. */
static const char *const stand_ins[][2] = {{"gl_DrawID", "dc_DrawID"},
                                           {"gl_BaseVertex", "dc_BaseVertex"}};
static const char stand_in_declarations[] = "\nuniform int dc_DrawID, dc_BaseVertex;\n";

static bool substitute_built_ins(char *source) {
    bool any = false;
    for (size_t i = 0; i < DC_COUNT(stand_ins); i++) {
        const size_t length = strlen(stand_ins[i][0]);
        for (char *at = source; (at = strstr(at, stand_ins[i][0])); any = true) {
            memcpy(at, stand_ins[i][1], length);
            if (!strncmp(at + length, "ARB", 3)) {
                memset(at + length, ' ', 3);
            }
        }
    }
    return any;
}

/* Declarations may start after the last line that must come before them. */
static const char *end_of_preamble(const char *source) {
    const char *last = strstr(source, "#version");
    for (const char *at = source; (at = strstr(at, "#extension")); at++) {
        last = at;
    }
    return last ? last + strcspn(last, "\n") : source;
}

/* A shader that writes to memory must not run twice. With these macros the driver's compiler
 * refuses one. */
#define FORBID(function) "#define " #function " dc_writes_memory\n"
#define FORBID_ATOMICS(prefix)                                                                     \
    FORBID(prefix##Add)                                                                            \
    FORBID(prefix##Min)                                                                            \
    FORBID(prefix##Max)                                                                            \
    FORBID(prefix##And)                                                                            \
    FORBID(prefix##Or) FORBID(prefix##Xor) FORBID(prefix##Exchange) FORBID(prefix##CompSwap)
#define NO_WRITING_FUNCTIONS                                                                       \
    "\n" FORBID_ATOMICS(atomic) FORBID_ATOMICS(imageAtomic) FORBID_ATOMICS(atomicCounter)          \
        FORBID(atomicCounterIncrement) FORBID(atomicCounterDecrement)                              \
            FORBID(atomicCounterSubtract) FORBID(imageStore)
#define NO_WRITING NO_WRITING_FUNCTIONS "#define buffer readonly buffer\n"

/* It may not be said twice. */
static void remove_readonly(char *source) {
    static const char word[] = "readonly";
    for (char *at = source; (at = strstr(at, word)); at++) {
        if (isspace((unsigned char)at[sizeof word - 1]) &&
            (at == source || !(isalnum((unsigned char)at[-1]) || at[-1] == '_'))) {
            memset(at, ' ', sizeof word - 1);
        }
    }
}

static void attach(const dc_gl *gl, GLuint program, GLenum stage, GLsizei count,
                   const char *const *pieces, const GLint *lengths) {
    const GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, count, pieces, lengths);
    gl->CompileShader(shader);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
}

static void attach_shaders(const dc_gl *gl, GLuint program, char *sources, bool has_storage) {
    const char *version = strstr(sources, "#version");
    if (gl->es) {
        attach(gl, program, GL_FRAGMENT_SHADER, 2,
               (const char *const[]){version ? version : "", "\nvoid main() {}\n"},
               (const GLint[]){version ? (GLint)strcspn(version, "\n") : 0, -1});
    }
    if (has_storage) {
        remove_readonly(sources);
    }
    for (char *source; (source = strsep(&sources, DC_SOURCE_SEPARATOR));) {
        const char *declarations = substitute_built_ins(source) ? stand_in_declarations : "";
        version = strstr(source, "#version");
        const char *preamble = version ? version + strcspn(version, "\n") : source;
        const char *body = DC_MAX(preamble, end_of_preamble(source));
        attach(gl, program, GL_VERTEX_SHADER, 5,
               (const char *const[]){source, has_storage ? NO_WRITING : NO_WRITING_FUNCTIONS,
                                     preamble, declarations, body},
               (const GLint[]){(GLint)(preamble - source), -1, (GLint)(body - preamble), -1, -1});
    }
}

static const char *objection(const dc_program *program, const char *source) {
    return !source                ? "its program was loaded as a binary, with no source"
           : program->subroutines ? "its program has subroutines, whose choice would be lost"
           : !strstr(source, "gl_Position") ? "its vertex shader does not write gl_Position"
                                            : NULL;
}

static const char *link_clone(dc_context *context, const dc_program *program, dc_clone *clone,
                              const char *source) {
    const dc_gl *gl = &context->gl;
    char *copy = strdup(source);
    if (!copy) {
        return "memory ran out";
    }
    clone->name = gl->CreateProgram();
    bool has_storage = false;
    for (uint32_t i = 0; i < program->record.store_count; i++) {
        has_storage |= program->record.stores[i].kind == DC_STORE_STORAGE_BLOCK;
    }
    attach_shaders(gl, clone->name, copy, has_storage);
    free(copy);
    /* Backwards, so that an input with several locations ends up at its first. */
    for (uint32_t i = program->record.column_count; i-- > 0;) {
        const dc_record_column *column = &program->record.columns[i];
        if (column->location < DC_CONVENTIONAL_LOCATION) {
            gl->BindAttribLocation(clone->name, column->location, column->name);
        }
    }
    context->queries.TransformFeedbackVaryings(clone->name, 1, (const char *const[]){"gl_Position"},
                                               GL_INTERLEAVED_ATTRIBS);
    gl->LinkProgram(clone->name);
    GLint linked = 0;
    gl->GetProgramiv(clone->name, GL_LINK_STATUS, &linked);
    return linked ? NULL : "its vertex shader writes to memory, or does not link on its own";
}

static const char *pair_uniform(dc_context *context, GLuint program, dc_clone *clone,
                                const char *name, GLenum type) {
    const struct dc_copied_uniform uniform = {context->gl.GetUniformLocation(program, name),
                                              context->gl.GetUniformLocation(clone->name, name),
                                              dc_shape_of(type)};
    if (uniform.from < 0 || uniform.to < 0) {
        return NULL;
    }
    if (uniform.shape.scalar == GL_DOUBLE) {
        return "its vertex shader has double-precision uniforms";
    }
    if (!DC_RESERVE(clone->uniforms, clone->uniform_capacity, clone->uniform_count + 1,
                    &(dc_error){0})) {
        return "memory ran out";
    }
    clone->uniforms[clone->uniform_count++] = uniform;
    return NULL;
}

static const char *pair_uniforms(dc_context *context, GLuint program, dc_clone *clone) {
    const char *problem = NULL;
    GLint count = 0;
    context->gl.GetProgramiv(clone->name, GL_ACTIVE_UNIFORMS, &count);
    for (GLuint i = 0; program && i < (GLuint)count && !problem; i++) {
        char name[DC_GLSL_NAME] = "", element[DC_GLSL_NAME + 16];
        GLint length = 0;
        GLenum type = 0;
        context->queries.GetActiveUniform(clone->name, i, sizeof name, NULL, &length, &type, name);
        problem = pair_uniform(context, program, clone, name, type);
        const char *bracket = strrchr(name, '[');
        for (GLint j = 1; j < length && !problem; j++) {
            snprintf(element, sizeof element, "%.*s[%d]",
                     (int)(bracket ? (size_t)(bracket - name) : strlen(name)), name, j);
            problem = pair_uniform(context, program, clone, element, type);
        }
    }
    clone->draw_id = context->gl.GetUniformLocation(clone->name, stand_ins[0][1]);
    clone->base_vertex = context->gl.GetUniformLocation(clone->name, stand_ins[1][1]);
    return problem;
}

dc_clone *dc_clone_of(dc_context *context, dc_program *program) {
    if (!program->clone && (program->clone = dc_process_allocate(sizeof *program->clone))) {
        dc_clone *clone = program->clone;
        const char *source = program->fixed ? fixed_function_source : program->source;
        const char *problem = objection(program, source);
        problem = problem ? problem : link_clone(context, program, clone, source);
        clone->problem = problem ? problem : pair_uniforms(context, program->name, clone);
    }
    return program->clone;
}

void dc_clone_destroy(dc_context *context, dc_clone *clone) {
    if (clone) {
        context->gl.DeleteProgram(clone->name);
        free(clone->uniforms);
        free(clone);
    }
}

static void copy_uniform(const dc_queries *gl, GLuint program,
                         const struct dc_copied_uniform *uniform) {
    const uint32_t row = uniform->shape.rows - 1;
    if (uniform->shape.scalar == GL_INT) {
        GLint value[4] = {0};
        gl->GetUniformiv(program, uniform->from, value);
        (PFNGLUNIFORM1IVPROC[]){gl->Uniform1iv, gl->Uniform2iv, gl->Uniform3iv,
                                gl->Uniform4iv}[row](uniform->to, 1, value);
        return;
    }
    if (uniform->shape.scalar == GL_UNSIGNED_INT) {
        GLuint value[4] = {0};
        gl->GetUniformuiv(program, uniform->from, value);
        (PFNGLUNIFORM1UIVPROC[]){gl->Uniform1uiv, gl->Uniform2uiv, gl->Uniform3uiv,
                                 gl->Uniform4uiv}[row](uniform->to, 1, value);
        return;
    }
    dc_mat4 value = {0};
    gl->GetUniformfv(program, uniform->from, value.m);
    if (uniform->shape.columns == 1) {
        (PFNGLUNIFORM1FVPROC[]){gl->Uniform1fv, gl->Uniform2fv, gl->Uniform3fv,
                                gl->Uniform4fv}[row](uniform->to, 1, value.m);
        return;
    }
    const PFNGLUNIFORMMATRIX2FVPROC setters[3][3] = {
        {gl->UniformMatrix2fv, gl->UniformMatrix2x3fv, gl->UniformMatrix2x4fv},
        {gl->UniformMatrix3x2fv, gl->UniformMatrix3fv, gl->UniformMatrix3x4fv},
        {gl->UniformMatrix4x2fv, gl->UniformMatrix4x3fv, gl->UniformMatrix4fv},
    };
    setters[uniform->shape.columns - 2][row - 1](uniform->to, 1, GL_FALSE, value.m);
}

static void copy_block_binding(dc_context *context, const dc_program *program, uint32_t index) {
    const dc_queries *queries = &context->queries;
    const dc_record_store *store = &program->record.stores[index];
    const GLuint clone = program->clone->name, block = (GLuint)program->stores[index].block;
    if (store->kind == DC_STORE_UNIFORM_BLOCK) {
        const GLuint copy = context->gl.GetUniformBlockIndex(clone, store->block);
        if (copy != GL_INVALID_INDEX) {
            context->gl.UniformBlockBinding(clone, copy,
                                            dc_block_binding(context, program->name, block, false));
        }
    } else if (store->kind == DC_STORE_STORAGE_BLOCK && !context->gl.es) {
        const GLuint copy =
            queries->GetProgramResourceIndex(clone, GL_SHADER_STORAGE_BLOCK, store->block);
        if (copy != GL_INVALID_INDEX) {
            queries->ShaderStorageBlockBinding(
                clone, copy, dc_block_binding(context, program->name, block, true));
        }
    }
}

void dc_clone_update(dc_context *context, const dc_program *program) {
    for (size_t i = 0; i < program->clone->uniform_count; i++) {
        copy_uniform(&context->queries, program->name, &program->clone->uniforms[i]);
    }
    for (uint32_t i = 0; i < program->record.store_count; i++) {
        copy_block_binding(context, program, i);
    }
}
