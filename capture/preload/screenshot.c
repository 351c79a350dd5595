#include "capture/preload/frames.h"

#include <stdlib.h>

static bool read_pixels(dc_context *context, const GLint size[2], uint8_t *pixels) {
    static const GLenum packing[] = {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS,
                                     GL_PACK_SKIP_PIXELS};
    const dc_gl *gl = &context->gl;
    const GLuint pack_buffer = (GLuint)dc_gl_integer(gl, GL_PIXEL_PACK_BUFFER_BINDING);
    GLint saved[DC_COUNT(packing)];
    for (size_t i = 0; i < DC_COUNT(packing); i++) {
        saved[i] = dc_gl_integer(gl, packing[i]);
        gl->PixelStorei(packing[i], packing[i] == GL_PACK_ALIGNMENT ? 4 : 0);
    }
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    dc_context_failed(context);
    gl->ReadPixels(0, 0, size[0], size[1], GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    const bool read = !dc_context_failed(context);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, pack_buffer);
    for (size_t i = 0; i < DC_COUNT(packing); i++) {
        gl->PixelStorei(packing[i], saved[i]);
    }
    return read;
}

uint8_t *dc_screenshot(dc_context *context, GLint framebuffer, const GLint size[2]) {
    const dc_gl *gl = &context->gl;
    if (gl->version < 30 || size[0] <= 0 || size[1] <= 0 ||
        (framebuffer && !context->queries.IsFramebuffer((GLuint)framebuffer))) {
        return NULL;
    }
    uint8_t *pixels = calloc((size_t)size[0] * (size_t)size[1], 4);
    const GLuint previous = (GLuint)dc_gl_integer(gl, GL_READ_FRAMEBUFFER_BINDING);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)framebuffer);
    if (pixels && !read_pixels(context, size, pixels)) {
        free(pixels);
        pixels = NULL;
    }
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, previous);
    return pixels;
}
