#include "capture/recorder/borrowing.h"

#include "capture/preload/reads.h"

GLenum dc_framebuffer_binding(const dc_context *context, GLenum binding) {
    return context->gl.version >= 30 ? binding : GL_FRAMEBUFFER;
}

GLuint dc_framebuffer_bound(const dc_context *context, GLenum binding) {
    const bool read = dc_framebuffer_binding(context, binding) == GL_READ_FRAMEBUFFER;
    return (GLuint)dc_integer_or(context,
                                 read ? GL_READ_FRAMEBUFFER_BINDING : GL_FRAMEBUFFER_BINDING, 0);
}

GLuint dc_framebuffer_borrow(dc_context *context, GLenum binding, GLuint name) {
    const GLuint previous = dc_framebuffer_bound(context, binding);
    if (previous != name) {
        context->gl.BindFramebuffer(dc_framebuffer_binding(context, binding), name);
    }
    return previous;
}

GLenum dc_texture_target(dc_surface_kind kind) {
    return dc_texture_targets[kind][0];
}

GLuint dc_texture_borrow(dc_context *context, const dc_live_surface *texture) {
    const GLuint previous =
        (GLuint)dc_gl_integer(&context->gl, dc_texture_targets[texture->kind][1]);
    context->gl.BindTexture(dc_texture_targets[texture->kind][0], texture->name);
    return previous;
}
