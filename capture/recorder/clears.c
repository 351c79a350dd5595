/* Like copies, clears are recorded once GL has done them. */
#include "capture/recorder/state.h"

#define ALL_CHANNELS 15U
#define ALL_STENCIL_BITS 255U

static bool is_covered(dc_live_image image, const int32_t area[4]) {
    return dc_box_covers(area, image.surface->levels[image.level].size);
}

/* A framebuffer is only as large as its smallest attachment. */
static void fit_area(dc_live_image image, int32_t area[4]) {
    for (int i = 0; i < 2 && image.surface; i++) {
        const int64_t room = (int64_t)image.surface->levels[image.level].size[i] - area[i];
        area[2 + i] = (int32_t)DC_MAX(0, DC_MIN(area[2 + i], room));
    }
}

/* Takes out of the target what is not cleared. `only` is a draw buffer, or -1 for all. */
static void apply_masks(dc_context *context, GLbitfield mask, GLint only, dc_live_target *target,
                        dc_event_clear *clear) {
    dc_scissor_area(context, clear->area);
    for (GLint i = 0; i < DC_MAX_COLOR_TARGETS; i++) {
        fit_area(target->colors[i], clear->area);
        if (target->colors[i].surface && mask & GL_COLOR_BUFFER_BIT && (only < 0 || only == i)) {
            clear->color_masks[i] = dc_query_color_mask(context, (GLuint)i);
        }
        target->colors[i] = clear->color_masks[i] ? target->colors[i] : (dc_live_image){0};
    }
    fit_area(target->depth, clear->area);
    fit_area(target->stencil, clear->area);
    if (!(mask & GL_DEPTH_BUFFER_BIT && dc_gl_integer(&context->gl, GL_DEPTH_WRITEMASK))) {
        target->depth = (dc_live_image){0};
    }
    clear->stencil_mask = dc_query_stencil_mask(context, GL_STENCIL_WRITEMASK);
    if (!(mask & GL_STENCIL_BUFFER_BIT && clear->stencil_mask)) {
        target->stencil = (dc_live_image){0};
    }
}

static size_t list_accesses(const dc_live_target *target, const dc_event_clear *clear,
                            dc_access accesses[DC_TARGET_IMAGES]) {
    size_t count = 0;
    for (size_t i = 0; i < DC_MAX_COLOR_TARGETS; i++) {
        const dc_live_image color = target->colors[i];
        if (color.surface) {
            accesses[count++] = dc_image_written(color, clear->color_masks[i] == ALL_CHANNELS &&
                                                            is_covered(color, clear->area));
        }
    }
    const dc_live_image depth = target->depth, stencil = target->stencil;
    const bool all_stencil = clear->stencil_mask == ALL_STENCIL_BITS;
    if (depth.surface) {
        /* Many programs have a stencil buffer that they never use, and so never clear. */
        const bool leaves_stencil =
            depth.surface->uses_stencil && !(stencil.surface == depth.surface && all_stencil);
        accesses[count++] =
            dc_image_written(depth, !leaves_stencil && is_covered(depth, clear->area));
    }
    if (stencil.surface && stencil.surface != depth.surface) {
        accesses[count++] =
            dc_image_written(stencil, all_stencil && !stencil.surface->format->depth_bits &&
                                          is_covered(stencil, clear->area));
    }
    return count;
}

static void send_clear(dc_context *context, GLbitfield mask, GLint only, dc_event_clear *clear) {
    if (context->recorder->condition_failed || dc_integer_or(context, GL_RASTERIZER_DISCARD, 0) ||
        dc_query_compiles_list(context)) {
        return;
    }
    dc_live_target target;
    dc_target_drawn(context, &target);
    apply_masks(context, mask, only, &target, clear);
    dc_access accesses[DC_TARGET_IMAGES];
    const size_t count = list_accesses(&target, clear, accesses);
    if (count && !context->recorder->last_color.surface) {
        context->recorder->last_color = target.colors[0];
    }
    if (count && dc_surfaces_admit(context, accesses, count)) {
        dc_surfaces_access(context, accesses, count);
        clear->target = dc_target_record(context, &target);
        clear->encodes_srgb = dc_encodes_srgb(context);
        dc_send_event(DC_EVENT_CLEAR, clear, sizeof *clear, NULL, 0);
    }
}

void dc_record_clear(dc_hooked_call *call) {
    const dc_gl *gl = &call->context->gl;
    dc_event_clear clear = {.stencil = (uint32_t)dc_gl_integer(gl, GL_STENCIL_CLEAR_VALUE)};
    dc_query_unclamped(call->context, GL_COLOR_CLEAR_VALUE, clear.color);
    gl->GetFloatv(GL_DEPTH_CLEAR_VALUE, &clear.depth);
    send_clear(call->context, (GLbitfield)dc_hook_argument(call, 'a'), -1, &clear);
}

void dc_record_clear_buffer(dc_hooked_call *call) {
    const void *values = (const void *)call->arguments[dc_hook_has(call, 'n') ? 3 : 2];
    dc_event_clear clear = {0};
    GLbitfield mask = GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
    const GLenum buffer = (GLenum)dc_hook_argument(call, 'a');
    if (buffer == GL_COLOR) {
        mask = GL_COLOR_BUFFER_BIT;
        memcpy(clear.color, values, sizeof clear.color);
    } else if (buffer == GL_DEPTH) {
        mask = GL_DEPTH_BUFFER_BIT;
        memcpy(&clear.depth, values, sizeof clear.depth);
    } else if (buffer == GL_STENCIL) {
        mask = GL_STENCIL_BUFFER_BIT;
        memcpy(&clear.stencil, values, sizeof clear.stencil);
    } else {
        clear.depth = dc_hook_float(call, 0);
        clear.stencil = (uint32_t)dc_hook_argument(call, 'v');
    }
    GLuint framebuffer = (GLuint)dc_hook_argument(call, 'n');
    if (dc_hook_has(call, 'n')) {
        framebuffer = dc_framebuffer_borrow(call->context, GL_DRAW_FRAMEBUFFER, framebuffer);
    }
    send_clear(call->context, mask, (GLint)dc_hook_argument(call, 'i'), &clear);
    if (dc_hook_has(call, 'n')) {
        dc_framebuffer_borrow(call->context, GL_DRAW_FRAMEBUFFER, framebuffer);
    }
}
