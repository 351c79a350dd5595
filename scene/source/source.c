#include "scene/source/source.h"

#include "base/jpeg.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/png.h"
#include "scene/assembly.h"

#include <inttypes.h>
#include <stdlib.h>

bool dc_source_create_scene(dc_source *source, uint32_t width, uint32_t height) {
    const dc_load_options *options = &source->options;
    source->scene = dc_scene_create(options->width ? options->width : width,
                                    options->height ? options->height : height, source->error);
    return source->scene != NULL;
}

bool dc_source_spend(dc_source *source, uint64_t bytes) {
    const uint64_t limit =
        source->options.memory_limit ? source->options.memory_limit : DC_MAX_SCENE_BYTES;
    if (bytes > limit - source->bytes) {
        return dc_fail(source->error, "the scene's data is past the limit of %" PRIu64 " MiB",
                       limit >> 20);
    }
    source->bytes += bytes;
    return true;
}

bool dc_source_allocate(dc_source *source, uint64_t size, dc_bytes *bytes) {
    *bytes = (dc_bytes){0};
    return dc_source_spend(source, size) && dc_bytes_create(bytes, size, source->error);
}

uint8_t *dc_source_add_buffer(dc_source *source, const void *data, uint64_t size, uint32_t *index) {
    return dc_source_spend(source, size)
               ? dc_scene_add_buffer(source->scene, data, size, index, source->error)
               : NULL;
}

dc_draw *dc_source_add_draw(dc_source *source, const dc_draw *model, const char *name) {
    dc_draw *draw = dc_source_spend(source, sizeof *draw)
                        ? dc_scene_add_draw(source->scene, name, source->error)
                        : NULL;
    if (!draw) {
        return NULL;
    }
    dc_draw copy = *model;
    memcpy(copy.name, draw->name, sizeof copy.name);
    copy.parts = dc_duplicate(copy.parts, copy.part_count, sizeof(dc_part), source->error);
    copy.part_capacity = copy.part_count;
    *draw = copy;
    return draw->parts ? draw : NULL;
}

bool dc_source_count_part(dc_source *source, const dc_draw *draw, const dc_part *part) {
    if (part->instance_count > DC_MAX_INSTANCES) {
        return dc_fail(source->error, "%u instances is past the limit of %u", part->instance_count,
                       DC_MAX_INSTANCES);
    }
    source->primitives +=
        (uint64_t)dc_primitive_count(draw->mode, part->count) * part->instance_count;
    if (source->primitives > DC_MAX_FRAME_PRIMITIVES) {
        return dc_fail(source->error,
                       "%" PRIu64 " triangles, lines and points in a frame is past the limit of "
                       "%" PRIu64,
                       source->primitives, DC_MAX_FRAME_PRIMITIVES);
    }
    if (++source->parts > DC_MAX_FRAME_PARTS) {
        return dc_fail(source->error, "the frame is past the limit of %u parts",
                       DC_MAX_FRAME_PARTS);
    }
    return dc_source_spend(source, sizeof *part);
}

bool dc_source_add_texture(dc_source *source, const uint8_t *data, size_t size, bool mipmaps,
                           uint32_t *index) {
    dc_image image;
    const bool ok = (dc_is_jpeg(data, size) ? dc_jpeg_decode : dc_png_decode)(data, size, &image,
                                                                              source->error) &&
                    dc_source_spend(source, dc_image_area(&image) * 4) &&
                    dc_scene_add_texture(source->scene, &image, mipmaps, index, source->error);
    dc_image_free(&image);
    return ok;
}
