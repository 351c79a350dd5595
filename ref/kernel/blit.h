/* From a box of one surface to a box of another (GL 4.6, 18.3.1): scaled, flipped, resolved and
 * converted. Copies, mipmaps and the picture are blits too. */
#ifndef DC_REF_KERNEL_BLIT_H
#define DC_REF_KERNEL_BLIT_H

#include "base/memory.h"
#include "ref/kernel/simd.h"
#include "ref/storage.h"

#define BAND_ROWS 16U

typedef struct surface_layer {
    const dc_storage *storage; /* only a source needs one */
    const dc_texel_format *format;
    const dc_storage_level *level;
    uint32_t layer, samples;
    float slice; /* if not 0, a linear filter reads a 3D texture at this last coordinate */
} surface_layer;

INLINE surface_layer layer_of(const dc_storages *storages, dc_attachment attachment) {
    const dc_storage *storage = &storages->items[attachment.surface];
    return (surface_layer){
        storage,          storage->surface->format,  &storage->levels[attachment.level],
        attachment.layer, storage->surface->samples, 0};
}

INLINE uint8_t *texel_address(const surface_layer *layer, bool stencil, uint32_t sample, int32_t x,
                              int32_t y) {
    const dc_storage_level *level = layer->level;
    const size_t plane = (size_t)sample * level->layers + layer->layer;
    const size_t number = (plane * level->height + (size_t)y) * level->width + (size_t)x;
    return stencil ? level->stencil + number
                   : (uint8_t *)level->texels + number * dc_texel_size(layer->format);
}

INLINE dc_window_box box_within(dc_window_box box, const dc_storage_level *level) {
    const int32_t x = DC_MAX(box.x, 0);
    const int32_t y = DC_MAX(box.y, 0);
    const int64_t width = DC_MIN((int64_t)box.x + box.width, (int64_t)level->width) - x;
    const int64_t height = DC_MIN((int64_t)box.y + box.height, (int64_t)level->height) - y;
    return (dc_window_box){x, y, (int32_t)DC_MAX(width, 0), (int32_t)DC_MAX(height, 0)};
}

/* Runs `task` on each band of the box's rows. A small box is not worth waking threads for. */
INLINE void for_bands(dc_pool *pool, dc_window_box box, dc_task *task, void *context) {
    const uint32_t bands = ((uint32_t)box.height + BAND_ROWS - 1) / BAND_ROWS;
    if (pool && (int64_t)box.width * box.height > 16384) {
        dc_pool_share(pool, bands, task, context);
    } else {
        dc_pool_for(NULL, bands, task, context);
    }
}

/* The action's own attachments are not read. */
#define blit_layer KERNEL(blit_layer)
void blit_layer(const surface_layer *from, const surface_layer *to, const dc_action_blit *action,
                dc_pool *pool);

#endif
