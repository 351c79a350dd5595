/* A pass's target, resolved to memory: what its tiles load and store. */
#ifndef DC_REF_CANVAS_H
#define DC_REF_CANVAS_H

#include "ref/render.h"
#include "ref/storage.h"

/* After the colours. */
enum {
    DC_IMAGE_DEPTH = DC_MAX_COLOR_TARGETS,
    DC_IMAGE_STENCIL,
    DC_IMAGE_COUNT
};

static inline dc_attachment *dc_target_attachment(dc_target *target, uint32_t image) {
    return image == DC_IMAGE_DEPTH     ? &target->depth
           : image == DC_IMAGE_STENCIL ? &target->stencil
                                       : &target->colors[image];
}

static inline bool dc_same_attachment(dc_attachment a, dc_attachment b) {
    return a.surface == b.surface && a.level == b.level && a.layer == b.layer;
}

typedef struct dc_attached_image {
    const dc_texel_format *format; /* NULL if nothing is attached */
    dc_attachment attachment;
    uint8_t *texels;
    uint32_t width, height, texel_size;
    size_t sample_size;           /* bytes from one sample's plane to the next */
    uint32_t first_plane;         /* of a colour, among a tile's planes of 32-bit values */
    const dc_action_clear *clear; /* which tiles do in place of loading; or NULL */
    bool written;                 /* by some draw */
    bool outlasts;                /* something reads it after these draws */
    dc_pixel_id *ids;             /* or NULL */
} dc_attached_image;

typedef struct dc_canvas {
    dc_attached_image images[DC_IMAGE_COUNT];
    uint32_t size[2], samples, color_planes;
    /* A tile holds a fixed-point depth as a whole number up to this. 0 for floating point. */
    float depth_steps;
    /* Drivers hold a window upside down. That mirrors its samples, and its 2x2 quads. */
    bool is_window;
    dc_raster_state replacing[2]; /* writes all channels unblended; the second encodes sRGB */
} dc_canvas;

void dc_canvas_init(dc_canvas *canvas, const dc_scene *scene, const dc_storages *storages,
                    dc_target target);

#endif
