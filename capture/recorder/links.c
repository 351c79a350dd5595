#include "capture/recorder/links.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_SHADERS 64

static const char no_source[] = "its program was loaded as a binary, with no source";
static const char other_stage[] = "it has a geometry or tessellation shader";

static GLint program_state(const dc_context *context, GLuint program, GLenum name) {
    GLint value = 0;
    context->gl.GetProgramiv(program, name, &value);
    return value;
}

static dc_live_link *link_named(dc_context *context, GLuint name) {
    dc_live_link *link =
        name ? dc_map_get(&context->group->recorded->programs, name, sizeof *link) : NULL;
    if (link && !link->name) {
        *link = (dc_live_link){.name = name, .sources.problem = no_source};
    }
    return link;
}

/* Forgets the program's earlier link, if this one worked. */
static dc_live_link *renew(dc_context *context, GLuint name) {
    dc_live_link *link = link_named(context, name);
    if (link && !program_state(context, name, GL_LINK_STATUS)) {
        link->stale = true;
        return NULL;
    }
    if (link) {
        free(link->sources.items.bytes);
        free(link->places);
        *link = (dc_live_link){.name = name};
    }
    return link;
}

/* It errs on the side of yes: the answer only saves queries. */
static bool may_read_fixed_state(const char *text) {
    static const char *const names[] = {
        "ftransform", "gl_ModelView", "gl_Projection", "gl_Texture",     "gl_Normal",
        "gl_Light",   "Material",     "LightProduct",  "LightModel",     "gl_Fog",
        "gl_Point.",  "gl_ClipPlane", "gl_EyePlane",   "gl_ObjectPlane", "##"};
    bool found = false;
    for (size_t i = 0; i < DC_COUNT(names) && !found; i++) {
        found = strstr(text, names[i]) != NULL;
    }
    return found;
}

/* Each is a macro that the shader can test. */
static void add_extensions(const dc_context *context, dc_outgoing *items, const char *text) {
    for (const char *at = text; (at = strstr(at, "GL_")); at++) {
        char name[128];
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) || at[length] == '_') {
            length++;
        }
        snprintf(name, sizeof name, "%.*s", (int)length, at);
        if (dc_gl_has_extension(&context->gl, name)) {
            dc_link_add_item(items, DC_ITEM_EXTENSION, name, 0, 0, 0);
        }
    }
}

static void add_shader(const dc_context *context, dc_link_sources *sources, GLint type,
                       const char *text) {
    if (type != GL_VERTEX_SHADER && type != GL_FRAGMENT_SHADER) {
        sources->problem = other_stage;
    } else if (!text) {
        sources->problem = no_source;
    } else {
        const dc_stage stage = type == GL_VERTEX_SHADER ? DC_STAGE_VERTEX : DC_STAGE_FRAGMENT;
        sources->stages |= 1U << stage;
        sources->reads_fixed_state |= context->gl.compatibility && may_read_fixed_state(text);
        dc_link_add_item(&sources->items, DC_ITEM_SHADER, text, stage, 0, 0);
        add_extensions(context, &sources->items, text);
    }
}

static char **compiled_text(dc_context *context, GLuint shader) {
    return dc_map_get(&context->group->recorded->shaders, shader, sizeof(char *));
}

/* A shader may be given another source between compiling and linking. */
void dc_record_compile(dc_hooked_call *call) {
    const GLuint shader = (GLuint)dc_hook_argument(call, 'n');
    char **text = compiled_text(call->context, shader);
    GLint length = 0;
    call->context->gl.GetShaderiv(shader, GL_SHADER_SOURCE_LENGTH, &length);
    if (text) {
        free(*text);
        *text = length > 0 ? dc_process_allocate((size_t)length + 1) : NULL;
    }
    if (text && *text) {
        call->context->queries.GetShaderSource(shader, length + 1, NULL, *text);
    }
}

/* If the link fails, the program in use goes on running as it was. */
void dc_record_unlink(dc_hooked_call *call) {
    const GLint name = (GLint)dc_hook_argument(call, 'n');
    dc_live_link *link = name == dc_gl_integer(&call->context->gl, GL_CURRENT_PROGRAM)
                             ? link_named(call->context, (GLuint)name)
                             : NULL;
    if (link && !link->id && !link->stale && !link->sources.problem) {
        dc_link_reflect(call->context, link);
    }
}

void dc_record_link(dc_hooked_call *call) {
    dc_context *context = call->context;
    dc_live_link *link = renew(context, (GLuint)dc_hook_argument(call, 'n'));
    GLuint shaders[MOST_SHADERS];
    GLsizei count = 0;
    if (link) {
        context->queries.GetAttachedShaders(link->name, MOST_SHADERS, &count, shaders);
    }
    for (GLsizei i = 0; i < count; i++) {
        GLint type = 0, spir_v = 0;
        context->gl.GetShaderiv(shaders[i], GL_SHADER_TYPE, &type);
        context->gl.GetShaderiv(shaders[i], GL_SPIR_V_BINARY, &spir_v);
        char **text = compiled_text(context, shaders[i]);
        add_shader(context, &link->sources, type, text && !spir_v ? *text : NULL);
    }
}

void dc_record_stage_program(dc_hooked_call *call) {
    dc_live_link *link = renew(call->context, (GLuint)call->result);
    const char *const *texts = (const char *const *)dc_hook_argument(call, 'N');
    dc_outgoing text = {0};
    for (GLsizei i = 0; link && texts && i < (GLsizei)dc_hook_argument(call, 'c'); i++) {
        dc_outgoing_add(&text, texts[i], strlen(texts[i]));
    }
    if (link && dc_outgoing_extend(&text, 1)) {
        add_shader(call->context, &link->sources, (GLint)dc_hook_argument(call, 't'),
                   (const char *)text.bytes);
    }
    free(text.bytes);
}

static dc_link_sources *sources_of_binary(const dc_hooked_call *call, GLint size) {
    const void *binary = (const void *)dc_hook_argument(call, 'p');
    return binary && size > 0
               ? dc_map_get(&dc_recorded()->binaries, dc_hash(0, binary, (size_t)size),
                            sizeof(dc_link_sources))
               : NULL;
}

static void copy_sources(dc_link_sources *copy, const dc_link_sources *sources) {
    free(copy->items.bytes);
    *copy = *sources;
    copy->items = (dc_outgoing){0};
    if (sources->items.size) {
        dc_outgoing_add(&copy->items, sources->items.bytes, sources->items.size);
    }
}

void dc_record_binary_saved(dc_hooked_call *call) {
    const dc_live_link *link = link_named(call->context, (GLuint)dc_hook_argument(call, 'n'));
    dc_link_sources *sources =
        link ? sources_of_binary(call,
                                 program_state(call->context, link->name, GL_PROGRAM_BINARY_LENGTH))
             : NULL;
    if (sources) {
        copy_sources(sources, &link->sources);
    }
}

/* GL may refuse any binary, and a program must then link from source. So one whose source we have
 * not seen is replaced by bytes that no driver takes. */
void dc_record_binary_offered(dc_hooked_call *call) {
    static const uint8_t zeros[256];
    const GLint size = (GLint)dc_hook_argument(call, 's');
    const dc_link_sources *sources = sources_of_binary(call, size);
    if (dc_this_process.channel->needs_sources && sources && !sources->stages &&
        !sources->problem) {
        call->arguments[2] = (dc_word)zeros;
        call->arguments[3] = DC_MIN((size_t)size, sizeof zeros);
    }
}

void dc_record_binary_loaded(dc_hooked_call *call) {
    const dc_link_sources *sources = sources_of_binary(call, (GLint)dc_hook_argument(call, 's'));
    dc_live_link *link = renew(call->context, (GLuint)dc_hook_argument(call, 'n'));
    if (link && sources && sources->stages) {
        copy_sources(&link->sources, sources);
    } else if (link) {
        link->sources.problem = no_source;
    }
}

static GLuint pipeline_stage(const dc_context *context, GLuint pipeline, GLenum type) {
    GLint name = 0;
    context->queries.GetProgramPipelineiv(pipeline, type, &name);
    return (GLuint)name;
}

const char *dc_links_current(dc_context *context, dc_live_link *links[DC_STAGE_COUNT]) {
    const GLuint program = (GLuint)dc_gl_integer(&context->gl, GL_CURRENT_PROGRAM);
    const GLuint pipeline = !program && context->has_pipelines
                                ? (GLuint)dc_gl_integer(&context->gl, GL_PROGRAM_PIPELINE_BINDING)
                                : 0;
    if (pipeline && (pipeline_stage(context, pipeline, GL_GEOMETRY_SHADER) ||
                     pipeline_stage(context, pipeline, GL_TESS_EVALUATION_SHADER))) {
        return other_stage;
    }
    for (dc_stage stage = 0; stage < DC_STAGE_COUNT; stage++) {
        const GLenum type = stage == DC_STAGE_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER;
        dc_live_link *link =
            link_named(context, pipeline ? pipeline_stage(context, pipeline, type) : program);
        if (link && link->sources.problem) {
            return link->sources.problem;
        }
        if (link && link->stale && (!link->id || link->place_count)) {
            return "its program failed to link again, so GL no longer gives its uniforms";
        }
        links[stage] = link && link->sources.stages >> stage & 1 ? link : NULL;
        if (links[stage] && !link->id) {
            dc_link_reflect(context, link);
        }
    }
    return NULL;
}
