#include "capture/recorder/targets.h"

#include "base/limits.h"
#include "capture/recorder/objects.h"
#include "capture/recorder/window.h"

static uint32_t attachment_state(const dc_context *context, GLenum binding, GLenum attachment,
                                 GLenum name) {
    GLint value = 0;
    context->queries.GetFramebufferAttachmentParameteriv(dc_framebuffer_binding(context, binding),
                                                         attachment, name, &value);
    return (uint32_t)value;
}

static dc_live_image attached(dc_context *context, GLenum binding, GLenum attachment,
                              bool *unknown) {
#define STATE(name) attachment_state(context, binding, attachment, GL_FRAMEBUFFER_ATTACHMENT_##name)
    const GLenum type = STATE(OBJECT_TYPE);
    dc_live_image image = {.layers = 1};
    if (type == GL_RENDERBUFFER) {
        image.surface = dc_renderbuffer_named(context, STATE(OBJECT_NAME));
    } else if (type == GL_TEXTURE) {
        image.surface = dc_texture_named(context, STATE(OBJECT_NAME));
        image.level = DC_MIN(STATE(TEXTURE_LEVEL), DC_MAX_TEXTURE_LEVELS - 1);
    } else {
        return (dc_live_image){0};
    }
    const uint32_t layers = image.surface ? image.surface->levels[image.level].size[2] : 0;
    if (layers > 1 && STATE(LAYERED)) {
        image.layers = layers;
    } else if (layers > 1) {
        const GLenum face = STATE(TEXTURE_CUBE_MAP_FACE);
        image.layer = face ? face - GL_TEXTURE_CUBE_MAP_POSITIVE_X : STATE(TEXTURE_LAYER);
    }
#undef STATE
    *unknown |= !dc_image_is_known(image);
    return dc_image_is_known(image) ? image : (dc_live_image){0};
}

static dc_live_image color_buffer(dc_context *context, GLenum binding, bool window, GLint buffer,
                                  bool *unknown) {
    if (buffer == GL_NONE) {
        return (dc_live_image){0};
    }
    if (!window) {
        return attached(context, binding, (GLenum)buffer, unknown);
    }
    const dc_live_image image = {dc_window_surface(context, false), 0, 0, 1};
    *unknown |= !dc_image_is_known(image);
    return dc_image_is_known(image) ? image : (dc_live_image){0};
}

static void find_depth(dc_context *context, GLenum binding, bool window, dc_live_target *target) {
    if (!window) {
        target->depth = attached(context, binding, GL_DEPTH_ATTACHMENT, &target->unknown);
        target->stencil = attached(context, binding, GL_STENCIL_ATTACHMENT, &target->unknown);
        return;
    }
    const dc_live_image image = {dc_window_surface(context, true), 0, 0, 1};
    if (dc_image_is_known(image)) {
        target->depth = image.surface->format->depth_bits ? image : target->depth;
        target->stencil = image.surface->format->stencil_bits ? image : target->stencil;
    }
}

void dc_target_drawn(dc_context *context, dc_live_target *target) {
    *target = (dc_live_target){0};
    const bool window = !dc_framebuffer_bound(context, GL_DRAW_FRAMEBUFFER);
    const GLint count = window ? 1 : dc_integer_or(context, GL_MAX_DRAW_BUFFERS, 1);
    for (GLint i = 0; i < DC_MIN(count, DC_MAX_COLOR_TARGETS); i++) {
        const GLint buffer =
            dc_integer_or(context, GL_DRAW_BUFFER0 + (GLenum)i, GL_COLOR_ATTACHMENT0);
        target->colors[i] =
            color_buffer(context, GL_DRAW_FRAMEBUFFER, window, buffer, &target->unknown);
    }
    find_depth(context, GL_DRAW_FRAMEBUFFER, window, target);
}

void dc_target_read(dc_context *context, dc_live_target *target) {
    *target = (dc_live_target){0};
    const bool window = !dc_framebuffer_bound(context, GL_READ_FRAMEBUFFER);
    target->colors[0] = color_buffer(context, GL_READ_FRAMEBUFFER, window,
                                     dc_integer_or(context, GL_READ_BUFFER, GL_COLOR_ATTACHMENT0),
                                     &target->unknown);
    find_depth(context, GL_READ_FRAMEBUFFER, window, target);
}

static dc_event_image declared(dc_context *context, dc_live_image image) {
    if (image.surface && !image.surface->levels[image.level].declared) {
        dc_surfaces_access(context, &(dc_access){image.surface, 1U << image.level, DC_READS}, 1);
    }
    return dc_image_record(image);
}

dc_event_target dc_target_record(dc_context *context, const dc_live_target *target) {
    dc_event_target record;
    for (size_t i = 0; i < DC_MAX_COLOR_TARGETS; i++) {
        record.colors[i] = declared(context, target->colors[i]);
    }
    record.depth = declared(context, target->depth);
    record.stencil = declared(context, target->stencil);
    return record;
}

void dc_target_note_color(dc_context *context, dc_live_image color) {
    if (color.surface) {
        color.layers = 1;
        context->recorder->last_color = color;
        context->recorder->window_drawn |= color.surface->owner == DC_OWNER_WINDOW;
    }
}

void dc_scissor_area(const dc_context *context, int32_t area[4]) {
    area[0] = area[1] = 0;
    area[2] = area[3] = DC_MAX_IMAGE_SIDE;
    if (context->gl.IsEnabled(GL_SCISSOR_TEST)) {
        context->gl.GetIntegerv(GL_SCISSOR_BOX, area);
    }
}

bool dc_encodes_srgb(const dc_context *context) {
    return dc_integer_or(context, GL_FRAMEBUFFER_SRGB, context->gl.es);
}
