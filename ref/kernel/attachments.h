/* A tile's part of a pass's images: each is loaded or cleared when it is first needed, and stored
 * only if it changed and something will read it. */
#ifndef DC_REF_KERNEL_ATTACHMENTS_H
#define DC_REF_KERNEL_ATTACHMENTS_H

#include "ref/kernel/blend.h"
#include "ref/kernel/tile.h"

/* `images` has a bit for each. Those that the tile holds already stay as they are. */
#define load_images KERNEL(load_images)
void load_images(tile *work, uint32_t images);

#define prefetch_images KERNEL(prefetch_images)
void prefetch_images(const tile *work);

#define store_images KERNEL(store_images)
void store_images(tile *work);

/* Of a colour image. A texel of several vectors has them side by side. */
INLINE vint *color_block(const tile *work, const dc_attached_image *image, uint32_t sample,
                         uint32_t block) {
    return (vint *)work->space->colors + (size_t)image->first_plane * TILE_BLOCKS +
           ((size_t)sample * TILE_BLOCKS + block) * (image->texel_size / 4);
}

#endif
