#include "scene/validate_passes.h"

#include "base/memory.h"
#include "scene/fields.h"
#include "scene/json/names.h"
#include "scene/levels.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static bool check_shape(dc_surface_kind kind, const dc_surface_level *level, dc_error *error) {
    const bool row =
        kind == DC_SURFACE_1D || kind == DC_SURFACE_1D_ARRAY || kind == DC_SURFACE_BUFFER;
    const bool cube = kind == DC_SURFACE_CUBE || kind == DC_SURFACE_CUBE_ARRAY;
    const bool layered = cube || kind == DC_SURFACE_3D || kind == DC_SURFACE_1D_ARRAY ||
                         kind == DC_SURFACE_2D_ARRAY || kind == DC_SURFACE_MULTISAMPLE_ARRAY;
    const uint32_t widest = kind == DC_SURFACE_BUFFER ? DC_MAX_BUFFER_TEXELS : DC_MAX_IMAGE_SIDE;
    const uint32_t highest = row ? 1 : DC_MAX_IMAGE_SIDE;
    const uint32_t deepest = layered ? DC_MAX_LAYERS : 1;
    if (!level->height || !level->layers || level->width > widest || level->height > highest ||
        level->layers > deepest) {
        return dc_fail(error,
                       "it is %u x %u x %u, and the limit for the kind \"%s\" is %u x %u x %u",
                       level->width, level->height, level->layers, dc_surface_kind_words[kind],
                       widest, highest, deepest);
    }
    return !cube ||
           (level->width == level->height &&
            (kind == DC_SURFACE_CUBE ? level->layers == 6 : level->layers % 6 == 0)) ||
           dc_fail(error, "it is %u x %u x %u, and a cube has six square faces", level->width,
                   level->height, level->layers);
}

bool dc_surface_validate(const dc_surface *surface, dc_error *error) {
    if ((unsigned)surface->kind >= DC_SURFACE_KIND_COUNT || !surface->format) {
        return dc_fail(error, "its kind or format is unknown");
    }
    if (surface->level_count > DC_MAX_TEXTURE_LEVELS) {
        return dc_fail(error, "%u levels is past the limit of %d", surface->level_count,
                       DC_MAX_TEXTURE_LEVELS);
    }
    if (surface->samples != 1 && surface->samples != 4) {
        return dc_fail(error, "it has %u samples, and must have 1 or 4", surface->samples);
    }
    if (surface->samples > 1 && (surface->level_count > 1 || surface->format->block_side > 1)) {
        return dc_fail(error, "with 4 samples, it can have no mipmaps and no compressed format");
    }
    for (uint32_t i = 0; i < surface->level_count; i++) {
        const dc_surface_level *level = &surface->levels[i];
        if (level->width && !check_shape(surface->kind, level, error)) {
            return surface->level_count > 1 && dc_fail_in(error, "level %u", i);
        }
    }
    uint32_t first_texels[DC_MAX_TEXTURE_LEVELS + 1];
    return dc_surface_lay_out(surface, surface->samples, first_texels, error);
}

bool dc_attachment_validate(const dc_scene *scene, dc_attachment attachment, dc_error *error) {
    if (attachment.surface >= scene->passes->surface_count) {
        return dc_fail(error, "it has no surface");
    }
    const dc_surface *surface = &scene->passes->surfaces[attachment.surface];
    if (attachment.level >= surface->level_count || !surface->levels[attachment.level].width) {
        return dc_fail(error, "\"%s\" has no level %u", surface->name, attachment.level);
    }
    return attachment.layer < surface->levels[attachment.level].layers ||
           dc_fail(error, "\"%s\" has no layer %u", surface->name, attachment.layer);
}

typedef enum aspect {
    COLOR,
    DEPTH,
    STENCIL
} aspect;

static bool check_aspect(const dc_scene *scene, dc_attachment attachment, aspect wanted,
                         dc_error *error) {
    if (!dc_attachment_validate(scene, attachment, error)) {
        return false;
    }
    const dc_surface *surface = &scene->passes->surfaces[attachment.surface];
    const dc_texel_format *format = surface->format;
    if (format->block_side > 1 || surface->kind == DC_SURFACE_BUFFER) {
        return dc_fail(error, "\"%s\" is compressed or a buffer, so it cannot be in a framebuffer",
                       surface->name);
    }
    const bool has[] = {dc_format_has_color(format), format->depth_bits, format->stencil_bits};
    static const char *const NAMES[] = {"colour", "depth", "stencil"};
    return has[wanted] || dc_fail(error, "\"%s\" is %s, which has no %s", surface->name,
                                  format->name, NAMES[wanted]);
}

static bool check_target(const dc_scene *scene, const dc_target *target, dc_error *error) {
    uint32_t samples = 0;
    for (size_t i = 0; i < DC_MAX_COLOR_TARGETS + 2; i++) {
        const aspect wanted = i < DC_MAX_COLOR_TARGETS    ? COLOR
                              : i == DC_MAX_COLOR_TARGETS ? DEPTH
                                                          : STENCIL;
        const dc_attachment attachment = wanted == COLOR   ? target->colors[i]
                                         : wanted == DEPTH ? target->depth
                                                           : target->stencil;
        if (attachment.surface == DC_NO_SURFACE) {
            continue;
        }
        if (!check_aspect(scene, attachment, wanted, error)) {
            return false;
        }
        const uint32_t its = scene->passes->surfaces[attachment.surface].samples;
        if (samples && its != samples) {
            return dc_fail(error, "the target's surfaces differ in their samples");
        }
        samples = its;
    }
    return true;
}

static bool check_box(dc_window_box box, const char *key, dc_error *error) {
    return (box.width >= 0 && box.height >= 0 && box.x <= INT32_MAX - box.width &&
            box.y <= INT32_MAX - box.height) ||
           dc_fail(error, "%s: its size is negative, or it ends past 2^31", key);
}

static bool check_blit(const dc_scene *scene, const dc_action_blit *blit, dc_error *error) {
    const bool moves[] = {[COLOR] = blit->color, [DEPTH] = blit->depth, [STENCIL] = blit->stencil};
    bool ok = dc_attachment_validate(scene, blit->from, error) &&
              dc_attachment_validate(scene, blit->to, error);
    for (aspect wanted = COLOR; ok && wanted <= STENCIL; wanted++) {
        ok = !moves[wanted] || (check_aspect(scene, blit->from, wanted, error) &&
                                check_aspect(scene, blit->to, wanted, error));
    }
    for (size_t i = 0; ok && i < 4; i++) {
        ok = DC_MAX(llabs(blit->source[i]), llabs(blit->destination[i])) <= DC_MAX_BLIT_CORNER ||
             dc_fail(error, "a corner is past the limit of %d", DC_MAX_BLIT_CORNER);
    }
    return ok && check_box(blit->area, "area", error);
}

static bool check_copied_box(const dc_scene *scene, const dc_action_copy *copy, dc_attachment side,
                             const uint32_t corner[2], dc_error *error) {
    if (!dc_attachment_validate(scene, side, error)) {
        return false;
    }
    const dc_surface_level *level = dc_attached_level(scene, side);
    return ((uint64_t)corner[0] + copy->width <= level->width &&
            (uint64_t)corner[1] + copy->height <= level->height &&
            (uint64_t)side.layer + copy->layers <= level->layers) ||
           dc_fail(error, "the texels reach outside \"%s\", which is %u x %u x %u there",
                   scene->passes->surfaces[side.surface].name, level->width, level->height,
                   level->layers);
}

static bool check_copy(const dc_scene *scene, const dc_action_copy *copy, dc_error *error) {
    if (!check_copied_box(scene, copy, copy->from, copy->source, error) ||
        !check_copied_box(scene, copy, copy->to, copy->destination, error)) {
        return false;
    }
    const dc_surface *from = &scene->passes->surfaces[copy->from.surface];
    const dc_surface *to = &scene->passes->surfaces[copy->to.surface];
    return (from->format == to->format && from->samples == to->samples) ||
           dc_fail(error, "\"%s\" and \"%s\" differ in format or samples: use a blit", from->name,
                   to->name);
}

static bool check_mipmaps(const dc_scene *scene, const dc_action_mipmaps *mipmaps,
                          dc_error *error) {
    const dc_attachment base = {mipmaps->surface, mipmaps->base_level, 0};
    if (!dc_attachment_validate(scene, base, error) ||
        !dc_attachment_validate(scene, (dc_attachment){base.surface, mipmaps->last_level, 0},
                                error)) {
        return false;
    }
    const dc_surface *surface = &scene->passes->surfaces[base.surface];
    for (uint32_t i = base.level; i < mipmaps->last_level; i++) {
        const dc_surface_level half = dc_level_below(surface->kind, &surface->levels[i], 1);
        if (!dc_same_size(&half, &surface->levels[i + 1])) {
            return dc_fail(error, "level %u of \"%s\" is not half of the one before", i + 1,
                           surface->name);
        }
    }
    return base.level <= mipmaps->last_level ||
           dc_fail(error, "the last level is before the base level");
}

bool dc_action_validate(const dc_scene *scene, const dc_action *action, dc_error *error) {
    switch (action->kind) {
    case DC_ACTION_PASS:
        return check_target(scene, &action->pass.target, error);
    case DC_ACTION_CLEAR:
        return check_target(scene, &action->clear.target, error) &&
               check_box(action->clear.area, "area", error);
    case DC_ACTION_BLIT:
        return dc_fields_check(dc_action_fields(action->kind), &action->blit, error) &&
               check_blit(scene, &action->blit, error);
    case DC_ACTION_COPY:
        return check_copy(scene, &action->copy, error);
    case DC_ACTION_MIPMAPS:
        return check_mipmaps(scene, &action->mipmaps, error);
    default:
        return dc_fail(error, "its kind is unknown");
    }
}

static bool check_raster_state(const dc_raster_state *state, dc_error *error) {
    for (size_t i = 0; i < 4; i++) {
        if (!(fabsf(state->viewport[i]) <= DC_MAX_VIEWPORT && (i < 2 || state->viewport[i] >= 0))) {
            return dc_fail(error, "viewport: its size is negative, or it is past the limit of %d",
                           DC_MAX_VIEWPORT);
        }
    }
    return dc_fields_check(dc_state_fields, state, error) &&
           check_box(state->scissor, "scissor", error) &&
           ((state->line_width > 0 && state->line_width <= DC_MAX_LINE_WIDTH) ||
            dc_fail(error, "line_width: it must be above 0, and the limit is %d",
                    DC_MAX_LINE_WIDTH));
}

static bool check_sampling(const dc_scene *scene, const dc_sampling *sampling,
                           const dc_sampler_variable *sampler, dc_error *error) {
    if (sampling->surface != DC_NO_SURFACE) {
        if (sampling->surface >= scene->passes->surface_count) {
            return dc_fail(error, "there is no surface %u", sampling->surface);
        }
        const dc_surface *surface = &scene->passes->surfaces[sampling->surface];
        if (surface->kind != sampler->kind) {
            return dc_fail(error, "its kind is \"%s\", but that of \"%s\" is \"%s\"",
                           dc_surface_kind_words[sampler->kind], surface->name,
                           dc_surface_kind_words[surface->kind]);
        }
    }
    return dc_fields_check(dc_sampling_fields, sampling, error);
}

static bool check_block(const dc_scene *scene, dc_buffer_range range, dc_error *error) {
    if (range.buffer >= scene->buffer_count) {
        return dc_fail(error, "there is no buffer %u", range.buffer);
    }
    const size_t size = scene->buffers[range.buffer].size;
    return (range.offset <= size && range.size <= size - range.offset) ||
           dc_fail(error, "it has %" PRIu64 " bytes from byte %" PRIu64 ", and its buffer has %zu",
                   range.size, range.offset, size);
}

/* Each column of each input is fed by one slot. */
static bool check_inputs(const dc_shading *shading, dc_error *error) {
    const dc_ir *ir = shading->ir;
    uint32_t fed[DC_SLOT_COUNT] = {0};
    bool ok = ir->input_count <= DC_SLOT_COUNT;
    for (dc_slot slot = 0; ok && slot < DC_SLOT_COUNT; slot++) {
        const dc_slot_input its = shading->inputs[slot];
        if (its.input == DC_NOT_FOUND) {
            ok = !(shading->roles & DC_SLOT_BIT(slot));
            continue;
        }
        ok = its.input < ir->input_count && its.column < DC_SLOT_COUNT &&
             !(fed[its.input] & DC_SLOT_BIT(its.column));
        fed[ok ? its.input : 0] |= ok ? DC_SLOT_BIT(its.column) : 0;
    }
    for (uint32_t i = 0; ok && i < ir->input_count; i++) {
        const uint32_t columns = ir->inputs[i].columns * ir->inputs[i].length;
        ok = columns <= DC_SLOT_COUNT && fed[i] == DC_SLOT_BIT(columns) - 1;
    }
    return ok || dc_fail(error, "its attributes do not match its program's inputs");
}

bool dc_shading_validate(const dc_scene *scene, const dc_draw *draw, dc_error *error) {
    const dc_shading *shading = draw->shading;
    const dc_ir *ir = shading->ir;
    if (!check_inputs(shading, error) || !check_raster_state(&shading->state, error)) {
        return false;
    }
    for (uint32_t i = 0; i < ir->sampler_count; i++) {
        if (!check_sampling(scene, &shading->samplings[i], &ir->samplers[i], error)) {
            return dc_fail_in(error, "sampler \"%s\"", ir->samplers[i].name);
        }
    }
    for (uint32_t i = 0; i < ir->block_count; i++) {
        if (!check_block(scene, shading->blocks[i], error)) {
            return dc_fail_in(error, "block \"%s\"", ir->blocks[i].name);
        }
    }
    for (uint32_t i = 0; i < draw->part_count; i++) {
        if ((ir->uniform_words && !draw->parts[i].uniforms) ||
            draw->parts[i].draw_id > DC_MAX_DRAW_ID) {
            return dc_fail(error, "part %u has no uniforms, or a draw id past the limit", i);
        }
    }
    return true;
}

static bool check_surfaces(const dc_frame_passes *passes, dc_error *error) {
    if (passes->surface_count > DC_MAX_SURFACES) {
        return dc_fail(error, "%u surfaces is past the limit of %u", passes->surface_count,
                       DC_MAX_SURFACES);
    }
    uint64_t memory = 0;
    for (uint32_t i = 0; i < passes->surface_count; i++) {
        const dc_surface *surface = &passes->surfaces[i];
        bool ok = dc_surface_validate(surface, error);
        for (uint32_t number = 0; ok && number < surface->level_count; number++) {
            const dc_surface_level *level = &surface->levels[number];
            memory += dc_level_memory(surface, level);
            ok = !level->stored || level->texels || dc_fail(error, "it is not decoded");
        }
        if (!ok) {
            return dc_fail_in(error, "surface \"%s\"", surface->name);
        }
    }
    return memory <= DC_MAX_SCENE_BYTES ||
           dc_fail(error, "the surfaces are past the limit of %" PRIu64 " MiB",
                   DC_MAX_SCENE_BYTES >> 20);
}

static bool check_picture(const dc_scene *scene, dc_error *error) {
    if (!check_aspect(scene, scene->passes->picture, COLOR, error)) {
        return false;
    }
    const dc_surface_level *level = dc_attached_level(scene, scene->passes->picture);
    return (level->width == scene->width && level->height == scene->height) ||
           dc_fail(error, "its surface is %ux%u, so the scene cannot be drawn at %ux%u",
                   level->width, level->height, scene->width, scene->height);
}

bool dc_passes_validate(const dc_scene *scene, dc_error *error) {
    const dc_frame_passes *passes = scene->passes;
    if (!check_surfaces(passes, error)) {
        return false;
    }
    if (passes->action_count > DC_MAX_ACTIONS) {
        return dc_fail(error, "%u passes, clears and copies is past the limit of %u",
                       passes->action_count, DC_MAX_ACTIONS);
    }
    uint64_t drawn = 0;
    bool in_order = true;
    for (uint32_t i = 0; i < passes->action_count; i++) {
        const dc_action *action = &passes->actions[i];
        if (!dc_action_validate(scene, action, error)) {
            return dc_fail_in(error, "action %u", i);
        }
        if (action->kind == DC_ACTION_PASS) {
            in_order &= action->pass.first_draw == drawn;
            drawn += action->pass.draw_count;
        }
    }
    return ((in_order && drawn == scene->draw_count) ||
            dc_fail(error, "the passes do not take each draw once, in order")) &&
           (check_picture(scene, error) || dc_fail_in(error, "picture"));
}
