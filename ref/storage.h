/* The surfaces of a frame while it is drawn. One that no action writes is read where the scene has
 * it; the others are copies. */
#ifndef DC_REF_STORAGE_H
#define DC_REF_STORAGE_H

#include "base/pool.h"
#include "scene/passes.h"

/* Texel (x, y) of a layer is number (layer * height + y) * width + x, in the format's layout. Each
 * sample has a plane of that many texels, and the planes follow one another. */
typedef struct dc_storage_level {
    uint32_t width, height, layers;
    void *texels;     /* with DC_BYTES_PADDING to spare */
    uint8_t *stencil; /* likewise; NULL unless the format has it */
} dc_storage_level;

typedef struct dc_storage {
    const dc_surface *surface;
    dc_storage_level levels[DC_MAX_TEXTURE_LEVELS];
} dc_storage;

/* Starts as zeros, and keeps its memory from frame to frame. */
typedef struct dc_storages {
    dc_storage *items; /* one for each of the scene's surfaces */
    size_t capacity;
    uint8_t *memory;
    size_t memory_size;
} dc_storages;

/* Gives each surface what it holds before the frame. */
bool dc_storages_reset(dc_storages *storages, const dc_scene *scene, dc_pool *pool,
                       dc_error *error);
void dc_storages_free(dc_storages *storages);

/* A sampler, made ready for lookups. */
typedef struct dc_texture_view {
    const dc_storage *storage; /* NULL if the texture is incomplete */
    dc_sampling sampling;
    uint32_t first_level, last_level;
    bool needs_gradients; /* the level of detail can change the result */
} dc_texture_view;

dc_texture_view dc_texture_view_of(const dc_storages *storages, const dc_sampling *sampling,
                                   const dc_sampler_variable *variable);

/* Each is compiled once for each instruction set. The first takes any action but a pass; the
 * second fills an image of the scene's size, whose first row is the top one. */
typedef void dc_action_kernel(const dc_storages *storages, const dc_action *action, dc_pool *pool);
typedef void dc_picture_kernel(const dc_storages *storages, const dc_scene *scene, dc_pool *pool,
                               dc_image *image);

dc_action_kernel dc_take_action_sse2, dc_take_action_avx2, dc_take_action_avx512,
    dc_take_action_neon;
dc_picture_kernel dc_read_picture_sse2, dc_read_picture_avx2, dc_read_picture_avx512,
    dc_read_picture_neon;

#endif
