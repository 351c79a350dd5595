#include "capture/recorder/window.h"

#include "capture/preload/symbols.h"
#include "capture/recorder/borrowing.h"

#include <EGL/egl.h>

#define GLX_WIDTH 0x801D
#define GLX_HEIGHT 0x801E

/* eglQuerySurface, or glXQueryDrawable. */
typedef void size_query(dc_word display, dc_word drawable, int32_t name, uint32_t *value);

typedef struct dc_window {
    dc_word display, drawable;
    size_query *query;
    int32_t size_names[2];
    uint32_t size[3];
    uint32_t measured_in; /* a frame, counted from 1 */
    dc_live_surface color, depth;
} dc_window;

void dc_record_drawable(dc_hooked_call *call) {
    const dc_word drawable = dc_hook_argument(call, 'w');
    dc_window *window =
        drawable ? dc_map_get(&dc_recorded()->windows, drawable, sizeof *window) : NULL;
    call->context->recorder->window = window;
    if (!window) {
        return;
    }
    window->display = dc_hook_argument(call, 'd');
    window->drawable = drawable;
    window->measured_in = 0;
    if (dc_hook_has(call, 'x')) {
        window->size[0] = (uint32_t)dc_hook_argument(call, 'x');
        window->size[1] = (uint32_t)dc_hook_argument(call, 'y');
    } else if (!window->query) {
        const bool egl = call->hook->name[0] == 'e';
        window->size_names[0] = egl ? EGL_WIDTH : GLX_WIDTH;
        window->size_names[1] = egl ? EGL_HEIGHT : GLX_HEIGHT;
        /* The loader's lock is never taken inside ours. */
        dc_process_unlock();
        void *query = dc_symbol_near(call->target, egl ? "eglQuerySurface" : "glXQueryDrawable");
        dc_process_lock();
        window->query = (size_query *)query;
    }
}

/* Core contexts answer only the first way, and those before 3.0 only the second. */
static GLint buffer_state(const dc_context *context, GLenum buffer, GLenum name, GLenum old_name) {
    GLint value = 0;
    if (context->gl.version >= 30) {
        context->queries.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, buffer, name,
                                                             &value);
    } else if (old_name) {
        value = dc_gl_integer(&context->gl, old_name);
    }
    return value;
}

static GLenum color_format(const dc_context *context) {
    const GLenum buffer = context->gl.es                                 ? GL_BACK
                          : dc_gl_integer(&context->gl, GL_DOUBLEBUFFER) ? GL_BACK_LEFT
                                                                         : GL_FRONT_LEFT;
    const GLint red =
        buffer_state(context, buffer, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE, GL_RED_BITS);
    const bool alpha =
        buffer_state(context, buffer, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE, GL_ALPHA_BITS) > 0;
    if (buffer_state(context, buffer, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING, 0) == GL_SRGB) {
        return alpha ? GL_SRGB8_ALPHA8 : GL_SRGB8;
    }
    switch (red) {
    case 4:
        return GL_RGBA4;
    case 5:
        return alpha ? GL_RGB5_A1 : GL_RGB565;
    case 10:
        return alpha ? GL_RGB10_A2 : GL_RGB10;
    case 16:
        return alpha ? GL_RGBA16F : GL_RGB16F;
    case 32:
        return alpha ? GL_RGBA32F : GL_RGB32F;
    default:
        return alpha ? GL_RGBA8 : GL_RGB8;
    }
}

/* 0 if it has neither depth nor stencil. */
static GLenum depth_format(const dc_context *context) {
    const GLint depth =
        buffer_state(context, GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE, GL_DEPTH_BITS);
    if (buffer_state(context, GL_STENCIL, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE,
                     GL_STENCIL_BITS)) {
        return depth ? GL_DEPTH24_STENCIL8 : GL_STENCIL_INDEX8;
    }
    return !depth        ? 0
           : depth <= 16 ? GL_DEPTH_COMPONENT16
           : depth <= 24 ? GL_DEPTH_COMPONENT24
                         : GL_DEPTH_COMPONENT32;
}

static void measure(dc_context *context, dc_window *window) {
    window->measured_in = dc_recorder_now() + 1;
    window->size[2] = 1;
    for (int i = 0; i < 2 && window->query; i++) {
        window->query(window->display, window->drawable, window->size_names[i], &window->size[i]);
    }
    const GLuint previous = dc_framebuffer_borrow(context, GL_DRAW_FRAMEBUFFER, 0);
    const uint32_t samples = (uint32_t)dc_gl_integer(&context->gl, GL_SAMPLES);
    const GLenum formats[2] = {color_format(context), depth_format(context)};
    dc_framebuffer_borrow(context, GL_DRAW_FRAMEBUFFER, previous);
    for (int i = 0; i < 2; i++) {
        dc_live_surface *surface = i ? &window->depth : &window->color;
        surface->owner = DC_OWNER_WINDOW;
        surface->kind = DC_SURFACE_2D;
        if (formats[i]) {
            dc_surface_define(surface, dc_texel_format_of_gl(formats[i], 0), samples, 0,
                              window->size, 0);
        }
    }
}

dc_live_surface *dc_window_surface(dc_context *context, bool depth) {
    dc_window *window = context->recorder->window;
    if (!window) {
        return NULL;
    }
    /* Asking for its size may take a round trip to the X server. */
    const bool matters = !window->measured_in || dc_recorder_is_chosen(context);
    if (matters && window->measured_in != dc_recorder_now() + 1) {
        measure(context, window);
    }
    dc_live_surface *surface = depth ? &window->depth : &window->color;
    return surface->levels[0].size[0] ? surface : NULL;
}

void dc_window_swap(dc_context *context) {
    dc_window *window = context->recorder->window;
    if (window) {
        window->color.lost = window->depth.lost = UINT32_MAX;
    }
}
