#include "gl/framebuffer.h"

#include "base/memory.h"

uint32_t dc_gl_framebuffer_limit(const dc_gl *gl) {
    GLint viewport[2] = {0};
    gl->GetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport);
    const GLint texture = dc_gl_integer(gl, GL_MAX_TEXTURE_SIZE);
    const GLint renderbuffer = dc_gl_integer(gl, GL_MAX_RENDERBUFFER_SIZE);
    return (uint32_t)DC_MIN(DC_MIN(viewport[0], viewport[1]), DC_MIN(texture, renderbuffer));
}

bool dc_gl_framebuffer_fits(const dc_gl *gl, uint32_t width, uint32_t height, dc_error *error) {
    const uint32_t limit = dc_gl_framebuffer_limit(gl);
    return (width <= limit && height <= limit) ||
           dc_fail(error, "the image is %ux%u, and this driver draws at most %ux%u", width, height,
                   limit, limit);
}

static void delete_objects(const dc_gl *gl, dc_gl_framebuffer *framebuffer) {
    gl->DeleteFramebuffers(1, &framebuffer->object);
    gl->DeleteTextures(1, &framebuffer->color);
    gl->DeleteRenderbuffers(1, &framebuffer->depth);
    *framebuffer = (dc_gl_framebuffer){0};
}

/* Colour is a texture because ES 2 has no RGBA8 renderbuffer. */
static void create_objects(const dc_gl *gl, dc_gl_framebuffer *framebuffer, GLsizei width,
                           GLsizei height) {
    gl->GenTextures(1, &framebuffer->color);
    gl->BindTexture(GL_TEXTURE_2D, framebuffer->color);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexImage2D(GL_TEXTURE_2D, 0, dc_gl_rgba8(gl), width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                   NULL);
    gl->BindTexture(GL_TEXTURE_2D, 0);

    gl->GenRenderbuffers(1, &framebuffer->depth);
    gl->BindRenderbuffer(GL_RENDERBUFFER, framebuffer->depth);
    gl->RenderbufferStorage(
        GL_RENDERBUFFER,
        dc_gl_has(gl, DC_GL_DEPTH_24) ? GL_DEPTH_COMPONENT24 : GL_DEPTH_COMPONENT16, width, height);

    gl->GenFramebuffers(1, &framebuffer->object);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer->object);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                             framebuffer->color, 0);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                framebuffer->depth);
}

static bool resize(const dc_gl *gl, dc_gl_framebuffer *framebuffer, uint32_t width, uint32_t height,
                   dc_error *error) {
    if (!dc_gl_framebuffer_fits(gl, width, height, error)) {
        return false;
    }
    delete_objects(gl, framebuffer);
    create_objects(gl, framebuffer, (GLsizei)width, (GLsizei)height);
    const GLenum status = gl->CheckFramebufferStatus(GL_FRAMEBUFFER);
    const bool complete =
        dc_gl_check(gl, "allocating it", error) &&
        (status == GL_FRAMEBUFFER_COMPLETE || dc_fail(error, "its status is 0x%x", status));
    if (!complete) {
        delete_objects(gl, framebuffer);
        return dc_fail_in(error, "the driver cannot make a %ux%u framebuffer", width, height);
    }
    framebuffer->width = width;
    framebuffer->height = height;
    return true;
}

bool dc_gl_framebuffer_bind(dc_gl_context *context, uint32_t width, uint32_t height,
                            dc_error *error) {
    const dc_gl *gl = &context->gl;
    dc_gl_framebuffer *framebuffer = &context->framebuffer;
    if ((framebuffer->width != width || framebuffer->height != height) &&
        !resize(gl, framebuffer, width, height, error)) {
        return false;
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer->object);
    gl->Viewport(0, 0, (GLsizei)width, (GLsizei)height);
    gl->Disable(GL_DITHER);
    return true;
}

void dc_gl_framebuffer_clear(const dc_gl_context *context, const float background[4]) {
    const dc_gl *gl = &context->gl;
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl->DepthMask(GL_TRUE);
    gl->ClearColor(background[0], background[1], background[2], background[3]);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

bool dc_gl_framebuffer_read(const dc_gl_context *context, dc_image *image, dc_error *error) {
    const dc_gl *gl = &context->gl;
    if (!dc_image_resize(image, context->framebuffer.width, context->framebuffer.height, error)) {
        return false;
    }
    gl->ReadPixels(0, 0, (GLsizei)image->width, (GLsizei)image->height, GL_RGBA, GL_UNSIGNED_BYTE,
                   image->pixels);
    dc_image_flip(image);
    return dc_gl_check(gl, "reading the image back", error);
}
