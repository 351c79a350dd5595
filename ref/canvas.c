#include "ref/canvas.h"

#include <string.h>

static dc_attached_image attach(const dc_storages *storages, dc_attachment attachment,
                                bool stencil) {
    const dc_storage *storage = &storages->items[attachment.surface];
    const dc_storage_level *level = &storage->levels[attachment.level];
    const dc_texel_format *format = storage->surface->format;
    const uint32_t texel_size = stencil ? 1 : dc_texel_size(format);
    const size_t layer_size = (size_t)level->width * level->height * texel_size;
    return (dc_attached_image){
        .format = format,
        .attachment = attachment,
        .texels =
            (stencil ? level->stencil : (uint8_t *)level->texels) + attachment.layer * layer_size,
        .width = level->width,
        .height = level->height,
        .texel_size = texel_size,
        .sample_size = level->layers * layer_size,
    };
}

void dc_canvas_init(dc_canvas *canvas, const dc_scene *scene, const dc_storages *storages,
                    dc_target target) {
    *canvas = (dc_canvas){.samples = 1};
    dc_target_size(scene, &target, canvas->size);
    for (uint32_t i = 0; i < DC_IMAGE_COUNT; i++) {
        const dc_attachment attachment = *dc_target_attachment(&target, i);
        if (attachment.surface == DC_NO_SURFACE) {
            continue;
        }
        dc_attached_image *image = &canvas->images[i];
        *image = attach(storages, attachment, i == DC_IMAGE_STENCIL);
        canvas->samples = storages->items[attachment.surface].surface->samples;
        if (i < DC_MAX_COLOR_TARGETS) {
            image->first_plane = canvas->color_planes;
            canvas->color_planes += canvas->samples * image->texel_size / 4;
        }
    }
    const dc_frame_passes *passes = scene->passes;
    canvas->is_window = passes->opaque && dc_same_attachment(target.colors[0], passes->picture) &&
                        !strcmp(passes->surfaces[passes->picture.surface].name, "window");
    const dc_texel_format *depth = canvas->images[DC_IMAGE_DEPTH].format;
    if (depth && depth->depth_bits < 32) {
        canvas->depth_steps = (float)((1U << depth->depth_bits) - 1);
    }
    canvas->replacing[0] = canvas->replacing[1] = dc_raster_state_create(1, 1);
    canvas->replacing[1].encodes_srgb = true;
}
