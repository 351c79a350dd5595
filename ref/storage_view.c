/* Completeness (GL 4.6, 8.17), and the part of a sampler's state that applies to its texture. */
#include "base/memory.h"
#include "ref/storage.h"

#include <string.h>

/* NaN becomes `low`. */
static float within(float value, float low, float high) {
    return value > low ? DC_MIN(value, high) : low;
}

static bool has_levels(dc_surface_kind kind) {
    return kind != DC_SURFACE_RECTANGLE && kind < DC_SURFACE_BUFFER;
}

/* The last level that has its right size, as have all before it. Sets `is_complete` if no more are
 * wanted. */
static uint32_t last_level(const dc_storage *storage, dc_surface_kind kind,
                           const dc_sampling *sampling, bool *is_complete) {
    *is_complete = sampling->base_level <= sampling->max_level;
    for (uint32_t last = sampling->base_level;; last++) {
        const dc_storage_level *level = &storage->levels[last];
        const uint32_t slices = kind == DC_SURFACE_3D ? level->layers : 1;
        if (last >= sampling->max_level || (level->width | level->height | slices) == 1) {
            return last;
        }
        if (last + 1 == DC_MAX_TEXTURE_LEVELS || level[1].width != DC_MAX(level->width / 2, 1) ||
            level[1].height != DC_MAX(level->height / 2, 1) ||
            level[1].layers != (kind == DC_SURFACE_3D ? DC_MAX(slices / 2, 1) : level->layers)) {
            *is_complete = false;
            return last;
        }
    }
}

static void hold_border(const dc_texel_format *format, bool is_integer, uint32_t border[4]) {
    uint32_t given[4];
    memcpy(given, border, sizeof given);
    for (int i = 0; i < 4; i++) {
        const dc_swizzle held = format->held[i];
        float value = held == DC_SWIZZLE_ONE ? 1.0F : 0.0F;
        if (is_integer) {
            border[i] = held <= DC_SWIZZLE_ALPHA ? given[held] : held == DC_SWIZZLE_ONE;
            continue;
        }
        if (held <= DC_SWIZZLE_ALPHA) {
            memcpy(&value, &given[held], sizeof value);
        }
        if (format->kind != DC_CHANNEL_FLOAT) {
            value = within(value, format->kind == DC_CHANNEL_SNORM ? -1 : 0, 1);
        }
        memcpy(&border[i], &value, sizeof value);
    }
}

static void settle_wraps(dc_texture_view *view) {
    dc_sampling *sampling = &view->sampling;
    sampling->seamless &= dc_surface_is_cube(view->kind);
    for (uint32_t axis = 0; axis < 2; axis++) {
        if (axis >= dc_surface_axes(view->kind)) {
            sampling->wrap[axis] = DC_WRAP_CLAMP;
        } else if (sampling->seamless) { /* where the next face stands in for the border */
            sampling->wrap[axis] = DC_WRAP_CLAMP_HALF_BORDER;
        }
        view->sampler.wrap[axis] =
            sampling->wrap[axis] <= DC_WRAP_MIRROR ? sampling->wrap[axis] : DC_WRAP_CLAMP;
    }
}

static void settle_filters(dc_texture_view *view) {
    dc_sampling *sampling = &view->sampling;
    /* Whatever is below 0 magnifies, and no texture has 32 levels. */
    sampling->min_lod = within(sampling->min_lod, 0, 32);
    sampling->max_lod = within(sampling->max_lod, 0, 32);
    if (view->first_level == view->last_level) {
        sampling->mipmap = DC_MIPMAP_NONE;
    }
    const bool takes_probes = sampling->mipmap != DC_MIPMAP_NONE &&
                              sampling->minify == DC_FILTER_LINEAR &&
                              (view->kind == DC_SURFACE_2D || view->kind == DC_SURFACE_2D_ARRAY);
    sampling->anisotropy = takes_probes ? within(sampling->anisotropy, 1, 16) : 1;
    view->sampler.magnify = sampling->magnify;
    view->sampler.minify = sampling->minify;
    view->sampler.mipmap = sampling->mipmap;
    view->needs_gradients =
        sampling->min_lod < sampling->max_lod &&
        (sampling->mipmap != DC_MIPMAP_NONE || sampling->minify != sampling->magnify);
}

dc_texture_view dc_texture_view_create(const dc_storage *storage, dc_surface_kind kind,
                                       const dc_sampling *sampling) {
    assert(sampling->base_level < DC_MAX_TEXTURE_LEVELS);
    const dc_texel_format *format = storage->surface->format;
    const dc_storage_level *first = &storage->levels[sampling->base_level];
    bool is_complete;
    dc_texture_view view = {
        .storage = storage,
        .sampling = *sampling,
        .first_level = sampling->base_level,
        .last_level = last_level(storage, kind, sampling, &is_complete),
        .kind = kind,
        .decodes_srgb = format->srgb && !sampling->skips_srgb_decode,
        .chain.levels = {{first->width, first->height, first->texels}},
    };
    view.chain.level_count = view.last_level - view.first_level + 1;
    for (uint32_t i = 1; i < view.chain.level_count; i++) {
        const size_t distance =
            (size_t)((const uint8_t *)first[i].texels - (const uint8_t *)first->texels);
        view.chain.first_texels[i] = (uint32_t)(distance / dc_texel_size(format));
    }
    view.sampling.reads_stencil =
        format->stencil_bits && (sampling->reads_stencil || !format->depth_bits);
    view.sampling.compares &= format->depth_bits && !view.sampling.reads_stencil;
    view.is_integer = dc_format_is_integer(format) || view.sampling.reads_stencil;
    hold_border(format, view.is_integer, view.sampling.border);
    settle_wraps(&view);
    settle_filters(&view);
    return view;
}

dc_texture_view dc_texture_view_of(const dc_storages *storages, const dc_sampling *sampling,
                                   const dc_sampler_variable *variable) {
    const dc_texture_view incomplete = {.sampling = *sampling,
                                        .kind = variable->kind,
                                        .is_integer = variable->scalar != DC_SCALAR_FLOAT};
    if (sampling->surface == DC_NO_SURFACE) {
        return incomplete;
    }
    const dc_storage *storage = &storages->items[sampling->surface];
    const dc_surface_kind kind = storage->surface->kind;
    dc_sampling applied = *sampling;
    if (!has_levels(kind)) {
        applied.base_level = applied.max_level = 0;
        applied.mipmap = DC_MIPMAP_NONE;
    }
    if (kind >= DC_SURFACE_BUFFER) { /* which are only fetched from */
        applied.magnify = applied.minify = DC_FILTER_NEAREST;
    }
    if (applied.base_level >= DC_MAX_TEXTURE_LEVELS || !storage->levels[applied.base_level].width) {
        return incomplete;
    }
    bool has_mipmaps;
    last_level(storage, kind, &applied, &has_mipmaps);
    const bool filters = applied.magnify == DC_FILTER_LINEAR ||
                         applied.minify == DC_FILTER_LINEAR || applied.mipmap == DC_MIPMAP_LINEAR;
    const dc_texture_view view = dc_texture_view_create(storage, kind, &applied);
    return (applied.mipmap != DC_MIPMAP_NONE && !has_mipmaps) || (view.is_integer && filters)
               ? incomplete
               : view;
}
