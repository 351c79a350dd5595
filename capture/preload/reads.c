#include "capture/preload/reads.h"

#include "capture/preload/types.h"

#include <stdio.h>

const GLenum dc_texture_targets[DC_SURFACE_KIND_COUNT][2] = {
    [DC_SURFACE_1D] = {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D},
    [DC_SURFACE_2D] = {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    [DC_SURFACE_3D] = {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
    [DC_SURFACE_CUBE] = {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
    [DC_SURFACE_RECTANGLE] = {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE},
    [DC_SURFACE_1D_ARRAY] = {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY},
    [DC_SURFACE_2D_ARRAY] = {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    [DC_SURFACE_CUBE_ARRAY] = {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY},
    [DC_SURFACE_BUFFER] = {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER},
    [DC_SURFACE_MULTISAMPLE] = {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
    [DC_SURFACE_MULTISAMPLE_ARRAY] = {GL_TEXTURE_2D_MULTISAMPLE_ARRAY,
                                      GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY},
};

GLuint dc_texture_bound(const dc_context *context, GLenum target) {
    const bool is_face =
        target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
    for (size_t i = 0; i < DC_COUNT(dc_texture_targets); i++) {
        if (dc_texture_targets[i][0] == (is_face ? GL_TEXTURE_CUBE_MAP : target)) {
            return (GLuint)dc_gl_integer(&context->gl, dc_texture_targets[i][1]);
        }
    }
    return 0;
}

typedef struct sampler {
    char name[DC_GLSL_NAME];
    GLenum type;
    GLint unit; /* -1 for a uniform that is no sampler */
} sampler;

static sampler sampler_at(const dc_context *context, GLuint program, GLuint index) {
    sampler found = {.unit = -1};
    context->queries.GetActiveUniform(program, index, sizeof found.name, NULL, &(GLint){0},
                                      &found.type, found.name);
    const dc_shape shape = dc_shape_of(found.type);
    const bool is_image =
        found.type >= GL_IMAGE_1D && found.type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY;
    if (shape.scalar == GL_INT && shape.rows == 1 && found.type != GL_INT &&
        found.type != GL_BOOL && !is_image) {
        context->queries.GetUniformiv(program, context->gl.GetUniformLocation(program, found.name),
                                      &found.unit);
    }
    return found;
}

void dc_explain_refusal(const dc_context *context, const dc_program *program, char *text,
                        size_t size) {
    const dc_gl *gl = &context->gl;
    if (!gl->es && !gl->compatibility && !dc_gl_integer(gl, GL_VERTEX_ARRAY_BINDING)) {
        snprintf(text, size, " (no vertex array is bound, and a core context needs one)");
        return;
    }
    GLint count = 0;
    gl->GetProgramiv(program ? program->name : 0, GL_ACTIVE_UNIFORMS, &count);
    for (GLuint i = 0; program && i < (GLuint)count; i++) {
        const sampler one = sampler_at(context, program->name, i);
        for (GLuint j = 0; one.unit >= 0 && j < i; j++) {
            const sampler other = sampler_at(context, program->name, j);
            if (other.unit == one.unit && other.type != one.type) {
                snprintf(
                    text, size,
                    " (samplers \"%.60s\" and \"%.60s\" differ in type, and share texture unit %d)",
                    other.name, one.name, one.unit);
                return;
            }
        }
    }
}

bool dc_reads_texture(const dc_context *context, const dc_program *program, GLuint texture) {
    const dc_gl *gl = &context->gl;
    const GLenum active = (GLenum)dc_gl_integer(gl, GL_ACTIVE_TEXTURE);
    GLint count = 0;
    gl->GetProgramiv(program->name, GL_ACTIVE_UNIFORMS, &count);
    bool found = false;
    for (GLuint i = 0; i < (GLuint)count && !found; i++) {
        const GLint unit = sampler_at(context, program->name, i).unit;
        for (size_t j = 0; unit >= 0 && j < DC_COUNT(dc_texture_targets); j++) {
            gl->ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
            found |= dc_texture_bound(context, dc_texture_targets[j][0]) == texture;
        }
    }
    gl->ActiveTexture(active);
    return found;
}

static GLuint block_count(const dc_context *context, GLuint program, bool storage) {
    GLint count = 0;
    if (storage && context->has_resource_queries) {
        context->queries.GetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK,
                                               GL_ACTIVE_RESOURCES, &count);
    } else if (!storage && dc_gl_has(&context->gl, DC_GL_UNIFORM_BLOCK)) {
        context->gl.GetProgramiv(program, GL_ACTIVE_UNIFORM_BLOCKS, &count);
    }
    return (GLuint)count;
}

bool dc_reads_binding(const dc_context *context, const dc_program *program, GLenum target,
                      GLuint index) {
    const bool storage = target == GL_SHADER_STORAGE_BUFFER;
    const GLuint count =
        storage || target == GL_UNIFORM_BUFFER ? block_count(context, program->name, storage) : 0;
    for (GLuint i = 0; i < count; i++) {
        if (dc_block_binding(context, program->name, i, storage) == index) {
            return true;
        }
    }
    return false;
}

bool dc_reads_buffer_as_block(const dc_context *context, const dc_program *program, GLuint buffer) {
    for (int storage = 0; storage < 2; storage++) {
        for (GLuint i = block_count(context, program->name, storage); i-- > 0;) {
            GLint bound = 0;
            context->queries.GetIntegeri_v(
                storage ? GL_SHADER_STORAGE_BUFFER_BINDING : GL_UNIFORM_BUFFER_BINDING,
                dc_block_binding(context, program->name, i, storage), &bound);
            if ((GLuint)bound == buffer) {
                return true;
            }
        }
    }
    return false;
}
