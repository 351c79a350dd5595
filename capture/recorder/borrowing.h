/* Binds objects for our own queries. */
#ifndef DC_CAPTURE_RECORDER_BORROWING_H
#define DC_CAPTURE_RECORDER_BORROWING_H

#include "capture/recorder/surfaces.h"

/* Before 3.0, one framebuffer is both drawn to and read, and this is GL_FRAMEBUFFER. */
GLenum dc_framebuffer_binding(const dc_context *context, GLenum binding);
GLuint dc_framebuffer_bound(const dc_context *context, GLenum binding);

/* Binds it for drawing or for reading, and returns the name to bind again afterwards. */
GLuint dc_framebuffer_borrow(dc_context *context, GLenum binding, GLuint name);

GLenum dc_texture_target(dc_surface_kind kind);

/* Binds the texture in the active unit, and returns the name to bind again afterwards. */
GLuint dc_texture_borrow(dc_context *context, const dc_live_surface *texture);

#endif
