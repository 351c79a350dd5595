#include "capture/preload/program.h"

#include "capture/preload/feedback.h"
#include "capture/preload/message.h"
#include "capture/preload/types.h"

#include <stdio.h>
#include <stdlib.h>

#define MOST_SHADERS 32

static const char *const conventional_names[DC_CONVENTIONAL_COUNT] = {
    "gl_Vertex",         "gl_Normal",         "gl_Color",          "gl_SecondaryColor",
    "gl_FogCoord",       "gl_MultiTexCoord0", "gl_MultiTexCoord1", "gl_MultiTexCoord2",
    "gl_MultiTexCoord3", "gl_MultiTexCoord4", "gl_MultiTexCoord5", "gl_MultiTexCoord6",
    "gl_MultiTexCoord7"};

static GLint program_state(const dc_context *context, GLuint program, GLenum name) {
    GLint value = 0;
    context->gl.GetProgramiv(program, name, &value);
    return value;
}

/* The log of a shader that did not compile says more than the linker's. */
static char *failure_log(const dc_context *context, GLuint program) {
    GLuint shaders[MOST_SHADERS];
    GLsizei count = 0;
    char log[DC_MESSAGE_BYTES] = "";
    context->queries.GetAttachedShaders(program, MOST_SHADERS, &count, shaders);
    for (GLsizei i = 0; i < count && !log[0]; i++) {
        GLint compiled = 0;
        context->gl.GetShaderiv(shaders[i], GL_COMPILE_STATUS, &compiled);
        if (!compiled) {
            context->gl.GetShaderInfoLog(shaders[i], sizeof log, NULL, log);
        }
    }
    if (!log[0]) {
        context->gl.GetProgramInfoLog(program, sizeof log, NULL, log);
    }
    return strdup(log);
}

/* Forgets all that was known of the program, if it has just been linked. Needs the lock. */
static dc_program *renew(dc_context *context, GLuint name) {
    dc_context_begin_quiet(context);
    dc_program *program =
        name ? dc_map_get(&context->group->programs, name, sizeof *program) : NULL;
    if (!program) {
        return NULL;
    }
    free(program->link_failure);
    if (!program_state(context, name, GL_LINK_STATUS)) {
        program->link_failure = failure_log(context, name);
        return NULL;
    }
    dc_clone_destroy(context, program->clone);
    free(program->source);
    for (size_t i = 0; i < DC_MAX_STORES; i++) {
        free(program->element_locations[i]);
        free(program->stores[i].name);
    }
    *program = (dc_program){.name = name};
    context->group->links++;
    return program;
}

static void append_source(dc_program *program, const char *separator, const char *text) {
    char *joined;
    if (asprintf(&joined, "%s%s%s", program->source ? program->source : "",
                 program->source ? separator : "", text) < 0) {
        dc_process_give_up();
        return;
    }
    free(program->source);
    program->source = joined;
}

static void note_shader(dc_context *context, dc_program *program, GLuint shader) {
    GLint stage = 0, length = 0;
    context->gl.GetShaderiv(shader, GL_SHADER_TYPE, &stage);
    context->gl.GetShaderiv(shader, GL_SHADER_SOURCE_LENGTH, &length);
    program->fixed = program->fixed && stage != GL_VERTEX_SHADER;
    program->record.later_stages |=
        stage == GL_GEOMETRY_SHADER || stage == GL_TESS_EVALUATION_SHADER;
    char *text = length > 0 ? dc_process_allocate((size_t)length + 1) : NULL;
    if (text) {
        context->queries.GetShaderSource(shader, length + 1, NULL, text);
        program->subroutines |= strstr(text, "subroutine uniform") != NULL;
        if (stage == GL_VERTEX_SHADER) {
            append_source(program, DC_SOURCE_SEPARATOR, text);
        }
    }
    free(text);
}

/* Shaders are often detached and deleted straight after linking, so they are read now. */
void dc_on_program_link(dc_hooked_call *call) {
    dc_process_lock();
    dc_program *program = renew(call->context, (GLuint)call->arguments[0]);
    if (program) {
        GLuint shaders[MOST_SHADERS];
        GLsizei count = 0;
        call->context->queries.GetAttachedShaders(program->name, MOST_SHADERS, &count, shaders);
        program->fixed = true;
        for (GLsizei i = 0; i < count; i++) {
            note_shader(call->context, program, shaders[i]);
        }
    }
    dc_process_unlock();
}

void dc_on_program_load(dc_hooked_call *call) {
    dc_process_lock();
    renew(call->context, (GLuint)call->arguments[0]);
    dc_process_unlock();
}

void dc_on_program_create(dc_hooked_call *call) {
    dc_process_lock();
    dc_program *program = renew(call->context, (GLuint)call->result);
    if (program && (GLenum)dc_hook_argument(call, 't') == GL_VERTEX_SHADER) {
        const char *const *texts = (const char *const *)dc_hook_argument(call, 'N');
        for (GLsizei i = 0; texts && i < (GLsizei)dc_hook_argument(call, 'c'); i++) {
            append_source(program, "", texts[i]);
        }
    }
    dc_process_unlock();
}

void dc_on_program_switch(dc_hooked_call *call) {
    call->context->program = NULL;
}

static void add_input(dc_record_program *record, const char *name, uint32_t location,
                      dc_shape shape) {
    for (uint32_t i = 0; i < shape.columns && record->column_count < DC_MAX_COLUMNS; i++) {
        dc_record_column *column = &record->columns[record->column_count++];
        *column = (dc_record_column){
            .location = location + i,
            .components = shape.rows,
            .column = i,
            .column_count = shape.columns,
            .integer = shape.scalar == GL_INT || shape.scalar == GL_UNSIGNED_INT,
        };
        snprintf(column->name, sizeof column->name, "%.*s", DC_RECORD_NAME - 1, name);
    }
}

static void add_conventional(dc_record_program *record, const char *name) {
    for (uint32_t i = 0; i < DC_CONVENTIONAL_COUNT; i++) {
        if (!strcmp(name, conventional_names[i])) {
            add_input(record, name, DC_CONVENTIONAL_LOCATION + i, dc_shape_of(GL_FLOAT_VEC4));
        }
    }
}

static int by_location(const void *left, const void *right) {
    return (int)((const dc_record_column *)left)->location -
           (int)((const dc_record_column *)right)->location;
}

static void reflect_inputs(dc_context *context, dc_program *program) {
    dc_record_program *record = &program->record;
    const GLint count = program_state(context, program->name, GL_ACTIVE_ATTRIBUTES);
    for (GLint i = 0; i < count; i++) {
        char name[DC_GLSL_NAME] = "";
        GLint length = 1;
        GLenum type = 0;
        context->queries.GetActiveAttrib(program->name, (GLuint)i, sizeof name, NULL, &length,
                                         &type, name);
        const GLint location = context->queries.GetAttribLocation(program->name, name);
        const dc_shape shape = dc_shape_of(type);
        if (location < 0) {
            add_conventional(record, name);
        }
        for (uint32_t element = 0; location >= 0 && element < (uint32_t)length; element++) {
            add_input(record, name, (uint32_t)location + element * shape.columns, shape);
        }
    }
    /* Drivers list inputs in orders of their own. */
    qsort(record->columns, record->column_count, sizeof *record->columns, by_location);
}

static void reflect(dc_context *context, dc_program *program) {
    const char *source = program->source ? program->source : "";
    program->may_index = strstr(source, "gl_InstanceID") != NULL;
    program->record.es = context->gl.es;
    dc_context_begin_quiet(context);
    if (program->fixed) {
        add_conventional(&program->record, "gl_Vertex");
        add_conventional(&program->record, "gl_Color");
    } else {
        reflect_inputs(context, program);
    }
    dc_program_reflect_uniforms(context, program);
    program->reflected = true;
    program->record.id = ++dc_this_process.program_count;
    dc_send(DC_RECORD_PROGRAM, &program->record, sizeof program->record, source, strlen(source));
}

static GLuint current_name(dc_context *context) {
    GLint name = dc_gl_integer(&context->gl, GL_CURRENT_PROGRAM);
    if (!name && context->has_pipelines) {
        const GLint pipeline = dc_gl_integer(&context->gl, GL_PROGRAM_PIPELINE_BINDING);
        if (pipeline) {
            context->queries.GetProgramPipelineiv((GLuint)pipeline, GL_VERTEX_SHADER, &name);
        }
    }
    return (GLuint)name;
}

dc_program *dc_program_current(dc_context *context) {
    if (context->program && context->program_links == context->group->links) {
        return context->program;
    }
    const GLuint name = current_name(context);
    dc_program *program = dc_map_get(&context->group->programs, name, sizeof *program);
    if (!program) {
        return NULL;
    }
    program->name = name;
    program->fixed |= !name;
    if (program->fixed && !context->gl.compatibility) {
        return NULL;
    }
    if (!program->reflected) {
        reflect(context, program);
    }
    context->program_links = context->group->links;
    return context->program = program;
}
