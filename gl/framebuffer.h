/* A context's framebuffer object: RGBA8, and 24 bits of depth where the context has them. */
#ifndef DC_GL_FRAMEBUFFER_H
#define DC_GL_FRAMEBUFFER_H

#include "gl/context.h"

/* The longest side that the current context can draw. */
uint32_t dc_gl_framebuffer_limit(const dc_gl *gl);
bool dc_gl_framebuffer_fits(const dc_gl *gl, uint32_t width, uint32_t height, dc_error *error);

/* Binds it at this size, sets the viewport, and turns dithering off. The context is current. */
bool dc_gl_framebuffer_bind(dc_gl_context *context, uint32_t width, uint32_t height,
                            dc_error *error);

/* Clears colour and depth, and leaves their write masks on. */
void dc_gl_framebuffer_clear(const dc_gl_context *context, const float background[4]);

/* Top row first. `image` is zeroed or an earlier image, whose memory is reused. */
bool dc_gl_framebuffer_read(const dc_gl_context *context, dc_image *image, dc_error *error);

#endif
