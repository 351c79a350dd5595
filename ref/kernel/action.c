/* Clears and copies, and the choice among the actions. */
#include "base/memory.h"
#include "ref/kernel/blit.h"
#include "ref/kernel/texel.h"

/* Sets the bits of `written` in a box of each of a layer's sample planes. */
typedef struct fill {
    uint8_t *first; /* the box's first texel */
    size_t row_step, plane_step, row_size;
    uint32_t rows, planes;
    _Alignas(64) uint8_t pattern[sizeof(vint)], written[sizeof(vint)];
    bool is_masked;
} fill;

static void fill_span(const fill *job, uint8_t *row, size_t size) {
    const vint pattern = load_int(job->pattern);
    const vint written = load_int(job->written);
    size_t at = 0;
    for (; at + sizeof(vint) <= size; at += sizeof(vint)) {
        store_int(row + at,
                  job->is_masked ? (load_int(row + at) & ~written) | (pattern & written) : pattern);
    }
    for (size_t i = 0; at + i < size; i++) {
        const uint8_t kept = job->is_masked ? row[at + i] & (uint8_t)~job->written[i] : 0;
        row[at + i] = kept | (job->pattern[i] & job->written[i]);
    }
}

static void fill_band(void *context, size_t band, uint32_t worker) {
    (void)worker;
    const fill job = *(const fill *)context;
    const size_t rows = DC_MIN(BAND_ROWS, job.rows - band * BAND_ROWS);
    for (size_t plane = 0; plane < job.planes; plane++) {
        for (size_t y = band * BAND_ROWS; y < band * BAND_ROWS + rows; y++) {
            fill_span(&job, job.first + plane * job.plane_step + y * job.row_step, job.row_size);
        }
    }
}

/* `texel` and `written` have one byte for the stencil, and else a texel's size. */
static void fill_box(const surface_layer *layer, bool stencil, dc_window_box box, const void *texel,
                     const void *written, dc_pool *pool) {
    const size_t size = stencil ? 1 : dc_texel_size(layer->format);
    fill job = {
        .first = texel_address(layer, stencil, 0, box.x, box.y),
        .row_step = layer->level->width * size,
        .plane_step =
            (size_t)layer->level->width * layer->level->height * layer->level->layers * size,
        .row_size = (size_t)box.width * size,
        .rows = (uint32_t)box.height,
        .planes = layer->samples,
    };
    for (size_t i = 0; i < sizeof job.pattern; i++) {
        job.pattern[i] = ((const uint8_t *)texel)[i % size];
        job.written[i] = ((const uint8_t *)written)[i % size];
        job.is_masked |= job.written[i] != UINT8_MAX;
    }
    for_bands(pool, box, fill_band, &job);
}

static void clear_texels(const surface_layer *layer, dc_window_box box, const uint32_t value[4],
                         uint32_t mask, bool srgb, dc_pool *pool) {
    const uint32_t channels = written_channels(layer->format, mask);
    vfloat color[4];
    vint encoded[4] = {{0}};
    uint32_t texel[4];
    uint32_t written[4];
    for (int i = 0; i < 4; i++) {
        color[i] = (vfloat)splat_uint(value[i]);
    }
    encode_texels(layer->format, srgb && layer->format->srgb, color, encoded);
    for (int i = 0; i < 4; i++) {
        texel[i] = (uint32_t)encoded[i][0];
        written[i] = layer->format->layout == DC_TEXELS_RGBA8 ? channel_bytes(channels)
                                                              : 0 - (channels >> i & 1);
    }
    fill_box(layer, false, box, texel, written, pool);
}

static void clear(const dc_storages *storages, const dc_action_clear *action, dc_pool *pool) {
    const dc_target *target = &action->target;
    for (int i = 0; i < DC_MAX_COLOR_TARGETS + 2; i++) {
        const bool is_color = i < DC_MAX_COLOR_TARGETS;
        const bool is_depth = i == DC_MAX_COLOR_TARGETS;
        const dc_attachment attachment = is_color   ? target->colors[i]
                                         : is_depth ? target->depth
                                                    : target->stencil;
        if (attachment.surface == DC_NO_SURFACE) {
            continue;
        }
        const surface_layer layer = layer_of(storages, attachment);
        const dc_window_box box = box_within(action->area, layer.level);
        if (!box.width || !box.height) {
            continue;
        }
        if (is_color) {
            clear_texels(&layer, box, action->color, action->color_masks[i], action->encodes_srgb,
                         pool);
        } else if (is_depth) {
            uint32_t depth[4] = {0};
            memcpy(depth, &action->depth, sizeof action->depth);
            clear_texels(&layer, box, depth, 15, false, pool);
        } else {
            fill_box(&layer, true, box, &action->stencil, &action->stencil_mask, pool);
        }
    }
}

/* A copy is a blit for each layer, which finds that it has nothing to convert. */
static void copy(const dc_storages *storages, const dc_action_copy *action, dc_pool *pool) {
    const int32_t width = (int32_t)action->width;
    const int32_t height = (int32_t)action->height;
    const int32_t from[2] = {(int32_t)action->source[0], (int32_t)action->source[1]};
    const int32_t to[2] = {(int32_t)action->destination[0], (int32_t)action->destination[1]};
    dc_action_blit each = {
        .from = action->from,
        .to = action->to,
        .source = {from[0], from[1], from[0] + width, from[1] + height},
        .destination = {to[0], to[1], to[0] + width, to[1] + height},
        .area = {to[0], to[1], width, height},
        .color = true,
        .stencil = true,
    };
    for (uint32_t i = 0; i < action->layers; i++, each.from.layer++, each.to.layer++) {
        const surface_layer source = layer_of(storages, each.from);
        const surface_layer destination = layer_of(storages, each.to);
        blit_layer(&source, &destination, &each, pool);
    }
}

/* Each level is a linear blit of the one before, as in most drivers: for even sizes, a box. */
static void make_mipmaps(const dc_storages *storages, const dc_action_mipmaps *action,
                         dc_pool *pool) {
    const dc_storage *storage = &storages->items[action->surface];
    for (uint32_t level = action->base_level + 1; level <= action->last_level; level++) {
        const dc_storage_level *large = &storage->levels[level - 1];
        const dc_storage_level *small = &storage->levels[level];
        const dc_action_blit halve = {
            .source = {0, 0, (int32_t)large->width, (int32_t)large->height},
            .destination = {0, 0, (int32_t)small->width, (int32_t)small->height},
            .area = {0, 0, (int32_t)small->width, (int32_t)small->height},
            .filter = DC_FILTER_LINEAR,
            .color = true,
            .converts_srgb = true,
        };
        for (uint32_t layer = 0; layer < small->layers; layer++) {
            surface_layer from =
                layer_of(storages, (dc_attachment){action->surface, level - 1, layer});
            const surface_layer to =
                layer_of(storages, (dc_attachment){action->surface, level, layer});
            from.slice =
                large->layers == small->layers ? 0 : ((float)layer + 0.5F) / (float)small->layers;
            blit_layer(&from, &to, &halve, pool);
        }
    }
}

void KERNEL(take_action)(const dc_storages *storages, const dc_action *action, dc_pool *pool) {
    assert(action->kind != DC_ACTION_PASS);
    if (action->kind == DC_ACTION_CLEAR) {
        clear(storages, &action->clear, pool);
    } else if (action->kind == DC_ACTION_COPY) {
        copy(storages, &action->copy, pool);
    } else if (action->kind == DC_ACTION_MIPMAPS) {
        make_mipmaps(storages, &action->mipmaps, pool);
    } else {
        const surface_layer from = layer_of(storages, action->blit.from);
        const surface_layer to = layer_of(storages, action->blit.to);
        blit_layer(&from, &to, &action->blit, pool);
    }
}

void KERNEL(read_picture)(const dc_storages *storages, const dc_scene *scene, dc_pool *pool,
                          dc_image *image) {
    assert(image->width == scene->width && image->height == scene->height);
    const int32_t width = (int32_t)image->width;
    const int32_t height = (int32_t)image->height;
    const dc_storage_level pixels = {image->width, image->height, 1, image->pixels, NULL};
    const surface_layer from = layer_of(storages, scene->passes->picture);
    const surface_layer to = {.format =
                                  dc_texel_format_named(scene->passes->opaque ? "rgb8" : "rgba8"),
                              .level = &pixels,
                              .samples = 1};
    const dc_action_blit flip = {
        .source = {0, 0, width, height},
        .destination = {0, height, width, 0},
        .area = {0, 0, width, height},
        .color = true,
    };
    blit_layer(&from, &to, &flip, pool);
}
