/* The shapes of surfaces. */
#ifndef DC_SCENE_LEVELS_H
#define DC_SCENE_LEVELS_H

#include "scene/passes.h"

static inline bool dc_format_has_color(const dc_texel_format *format) {
    return !format->depth_bits && !format->stencil_bits;
}

static inline const dc_surface_level *dc_attached_level(const dc_scene *scene,
                                                        dc_attachment attachment) {
    return &scene->passes->surfaces[attachment.surface].levels[attachment.level];
}

/* The size of the mipmap so many steps below `level`, with no data. */
static inline dc_surface_level dc_level_below(dc_surface_kind kind, const dc_surface_level *level,
                                              uint32_t steps) {
    const uint32_t layers = kind == DC_SURFACE_3D ? level->layers >> steps : level->layers;
    return (dc_surface_level){.width = level->width >> steps ? level->width >> steps : 1,
                              .height = level->height >> steps ? level->height >> steps : 1,
                              .layers = layers ? layers : 1};
}

static inline bool dc_same_size(const dc_surface_level *a, const dc_surface_level *b) {
    return a->width == b->width && a->height == b->height && a->layers == b->layers;
}

static inline uint64_t dc_level_stored_size(const dc_surface *surface,
                                            const dc_surface_level *level) {
    return dc_stored_size(surface->format, level->width, level->height) * level->layers;
}

/* What the reference needs to hold the level, with all its samples. */
static inline uint64_t dc_level_memory(const dc_surface *surface, const dc_surface_level *level) {
    return (uint64_t)level->width * level->height * level->layers * surface->samples *
           dc_texel_size(surface->format);
}

#endif
