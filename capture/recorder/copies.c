/* These are recorded once GL has done them. What is read back then has their result already, which
 * does no harm: doing one again changes nothing. */
#include "capture/recorder/copies.h"

#include "base/limits.h"
#include "capture/recorder/objects.h"
#include "capture/recorder/targets.h"

static const uint32_t *size_of(dc_live_image image) {
    return image.surface->levels[image.level].size;
}

static void lose(dc_live_image image) {
    if (image.surface && image.level < DC_MAX_TEXTURE_LEVELS) {
        image.surface->lost |= 1U << image.level;
    }
}

static bool admit(dc_context *context, dc_live_image from, dc_live_image to, bool covered) {
    if (!dc_image_is_known(from) || !dc_image_is_known(to)) {
        lose(to);
        return false;
    }
    const dc_access accesses[] = {{from.surface, 1U << from.level, DC_READS},
                                  dc_image_written(to, covered)};
    if (!dc_surfaces_admit(context, accesses, DC_COUNT(accesses))) {
        return false;
    }
    dc_surfaces_access(context, accesses, DC_COUNT(accesses));
    return true;
}

static void send_blit(dc_context *context, dc_event_blit blit, dc_live_image from,
                      dc_live_image to) {
    from.layers = to.layers = 1;
    const bool covered = dc_image_is_known(from) && dc_image_is_known(to) &&
                         (blit.stencil || !to.surface->uses_stencil) &&
                         (blit.depth || !to.surface->format->depth_bits) &&
                         dc_blit_covers(&blit, size_of(from), size_of(to));
    if (admit(context, from, to, covered)) {
        blit.from = dc_image_record(from);
        blit.to = dc_image_record(to);
        dc_send_event(DC_EVENT_BLIT, &blit, sizeof blit, NULL, 0);
    }
}

static void find_blit_targets(const dc_hooked_call *call, dc_live_target *from,
                              dc_live_target *to) {
    dc_context *context = call->context;
    const bool named = dc_hook_has(call, 'r');
    GLuint read = (GLuint)dc_hook_argument(call, 'r'), drawn = (GLuint)dc_hook_argument(call, 'n');
    if (named) {
        read = dc_framebuffer_borrow(context, GL_READ_FRAMEBUFFER, read);
        drawn = dc_framebuffer_borrow(context, GL_DRAW_FRAMEBUFFER, drawn);
    }
    dc_target_read(context, from);
    dc_target_drawn(context, to);
    if (named) {
        dc_framebuffer_borrow(context, GL_READ_FRAMEBUFFER, read);
        dc_framebuffer_borrow(context, GL_DRAW_FRAMEBUFFER, drawn);
    }
}

void dc_record_blit(dc_hooked_call *call) {
    dc_context *context = call->context;
    if (context->recorder->condition_failed) {
        return;
    }
    dc_live_target from, to;
    find_blit_targets(call, &from, &to);
    const GLbitfield mask = (GLbitfield)dc_hook_argument(call, 'a');
    const dc_word *corners = &call->arguments[strcspn(call->hook->arguments, "X")];
    dc_event_blit blit = {.linear = (GLenum)dc_hook_argument(call, 'f') != GL_NEAREST,
                          .converts_srgb = dc_encodes_srgb(context)};
    for (int i = 0; i < 4; i++) {
        blit.source[i] = (GLint)corners[i];
        blit.destination[i] = (GLint)corners[4 + i];
    }
    dc_scissor_area(context, blit.area);
    blit.color = mask & GL_COLOR_BUFFER_BIT && (from.colors[0].surface || from.unknown);
    for (int i = DC_MAX_COLOR_TARGETS - 1; blit.color && i >= 0; i--) {
        dc_target_note_color(context, to.colors[i]);
        send_blit(context, blit, from.colors[0], to.colors[i]);
    }
    const bool depth = mask & GL_DEPTH_BUFFER_BIT && from.depth.surface && to.depth.surface;
    const bool stencil = mask & GL_STENCIL_BUFFER_BIT && from.stencil.surface && to.stencil.surface;
    const bool together = depth && stencil && from.depth.surface == from.stencil.surface &&
                          to.depth.surface == to.stencil.surface;
    blit.color = false;
    if (stencil) {
        to.stencil.surface->uses_stencil = true;
        blit.stencil = true;
        blit.depth = together;
        send_blit(context, blit, from.stencil, to.stencil);
    }
    if (depth && !together) {
        blit.depth = true;
        blit.stencil = false;
        send_blit(context, blit, from.depth, to.depth);
    }
}

void dc_record_copy_from_framebuffer(dc_hooked_call *call) {
    dc_context *context = call->context;
    dc_texture_box box;
    if (!dc_texture_box_of(call, &box)) {
        return;
    }
    if (dc_hook_has(call, 'f')) {
        dc_texture_box_define(&box, dc_texel_format_of_gl((GLenum)dc_hook_argument(call, 'f'), 0));
    }
    if (!dc_image_is_known(box.image) || box.image.surface->format->block_side > 1) {
        lose(box.image);
        return;
    }
    const dc_texel_format *format = box.image.surface->format;
    dc_live_target from;
    dc_target_read(context, &from);
    /* Each row of the framebuffer is a layer of a 1D array. */
    for (uint32_t row = 0; row < box.image.layers; row++) {
        const uint32_t x = (uint32_t)dc_hook_argument(call, 'X');
        const uint32_t y = (uint32_t)dc_hook_argument(call, 'Y') + row;
        const dc_event_blit blit = {
            .source = {(int32_t)x, (int32_t)y, (int32_t)(x + box.width), (int32_t)(y + box.height)},
            .destination = {(int32_t)box.x, (int32_t)box.y, (int32_t)(box.x + box.width),
                            (int32_t)(box.y + box.height)},
            .area = {0, 0, DC_MAX_IMAGE_SIDE, DC_MAX_IMAGE_SIDE},
            .color = !format->depth_bits,
            .depth = format->depth_bits != 0,
            .stencil = format->stencil_bits && from.stencil.surface == from.depth.surface,
        };
        dc_live_image to = box.image;
        to.layer += row;
        send_blit(context, blit, blit.depth ? from.depth : from.colors[0], to);
    }
    dc_record_automatic_mipmaps(context, box.image);
}

/* The six arguments are a name, its target, a level and a corner. */
static dc_live_image copied_image(dc_context *context, const dc_word *arguments, uint32_t layers) {
    const GLuint name = (GLuint)arguments[0];
    return (dc_live_image){(GLenum)arguments[1] == GL_RENDERBUFFER
                               ? dc_renderbuffer_named(context, name)
                               : dc_texture_named(context, name),
                           (uint32_t)arguments[2], (uint32_t)arguments[5], layers};
}

void dc_record_copy(dc_hooked_call *call) {
    const dc_word *source = call->arguments, *destination = source + 6, *size = source + 12;
    const dc_live_image from = copied_image(call->context, source, (uint32_t)size[2]);
    const dc_live_image to = copied_image(call->context, destination, (uint32_t)size[2]);
    dc_event_copy copy = {.source = {(uint32_t)source[3], (uint32_t)source[4]},
                          .destination = {(uint32_t)destination[3], (uint32_t)destination[4]},
                          .width = (uint32_t)size[0],
                          .height = (uint32_t)size[1]};
    /* A copy between formats gives the bits a new meaning. */
    if (!dc_image_is_known(from) || !dc_image_is_known(to) ||
        from.surface->format != to.surface->format || to.surface->kind == DC_SURFACE_1D_ARRAY ||
        from.surface->kind == DC_SURFACE_1D_ARRAY) {
        lose(to);
    } else if (copy.width && copy.height && to.layers &&
               admit(call->context, from, to,
                     copy.width >= size_of(to)[0] && copy.height >= size_of(to)[1])) {
        copy.from = dc_image_record(from);
        copy.to = dc_image_record(to);
        dc_send_event(DC_EVENT_COPY, &copy, sizeof copy, NULL, 0);
    }
}

static uint32_t texture_state(const dc_context *context, const dc_live_surface *texture,
                              GLenum name, GLint otherwise) {
    context->queries.GetTexParameteriv(dc_texture_target(texture->kind), name, &otherwise);
    return (uint32_t)otherwise;
}

/* Returns the last level that is made. The texture is bound. */
static uint32_t define_mipmaps(const dc_context *context, dc_live_surface *texture, uint32_t base) {
    const uint32_t levels =
        texture->immutable_levels ? texture->immutable_levels : DC_MAX_TEXTURE_LEVELS;
    const uint32_t most =
        texture_state(context, texture, GL_TEXTURE_MAX_LEVEL, DC_MAX_TEXTURE_LEVELS);
    uint32_t last = base, size[3];
    while (last < DC_MIN(most, levels - 1) &&
           dc_level_size(texture->kind, texture->levels[base].size, last + 1 - base, size)) {
        dc_surface_define(texture, texture->format, 0, ++last, size, DC_ALL_FACES);
    }
    return last;
}

/* Mipmaps are as well known as the level that they come from, however often they are made. */
static void make_mipmaps(dc_context *context, dc_live_surface *texture, uint32_t base) {
    if (!dc_image_is_known((dc_live_image){texture, base, 0, 1})) {
        return;
    }
    const uint32_t last = define_mipmaps(context, texture, base);
    const uint32_t made = (2U << last) - (2U << base);
    if (dc_recorder_is_chosen(context)) {
        dc_surfaces_access(context, &(dc_access){texture, 1U << base, DC_READS}, 1);
    }
    /* The reference compresses nothing. */
    if (dc_surface_lost(context, texture, 1U << base) || texture->format->block_side > 1) {
        texture->lost |= made;
    } else if (made) {
        const dc_event_mipmaps event = {texture->id, base, last};
        dc_send_event(DC_EVENT_MIPMAPS, &event, sizeof event, NULL, 0);
        texture->lost &= ~made;
        texture->rendered =
            (texture->rendered & ~made) | (texture->rendered >> base & 1 ? made : 0);
    }
}

void dc_record_mipmaps(dc_hooked_call *call) {
    dc_texture_box box;
    if (dc_texture_box_of(call, &box)) {
        dc_live_surface *texture = box.image.surface;
        const GLuint previous = dc_texture_borrow(call->context, texture);
        make_mipmaps(call->context, texture,
                     texture_state(call->context, texture, GL_TEXTURE_BASE_LEVEL, 0));
        call->context->gl.BindTexture(dc_texture_target(texture->kind), previous);
    }
}

void dc_record_automatic_mipmaps(dc_context *context, dc_live_image written) {
    dc_live_surface *texture = written.surface;
    if (!context->gl.compatibility) {
        return;
    }
    const GLuint previous = dc_texture_borrow(context, texture);
    if (texture_state(context, texture, GL_GENERATE_MIPMAP, 0) &&
        texture_state(context, texture, GL_TEXTURE_BASE_LEVEL, 0) == written.level) {
        make_mipmaps(context, texture, written.level);
    }
    context->gl.BindTexture(dc_texture_target(texture->kind), previous);
}
