/* Uploads, clears, blits, copies and mipmaps, and what each reads and writes. */
#include "capture/history/takers.h"

#define ALL_CHANNELS 15U

static uint32_t writes(bool covers) {
    return DC_USE_WRITES | (covers ? DC_USE_COVERS : 0);
}

/* Compressed texels come in whole blocks, but at a level's far edges. */
static bool has_box(const dc_history *history, dc_event_image image, const uint32_t corner[2],
                    const uint32_t extent[2]) {
    bool ok = dc_history_has_image(history, image);
    for (int i = 0; i < 2 && ok; i++) {
        ok = extent[i] && (uint64_t)corner[i] + extent[i] <= dc_history_size(history, image)[i] &&
             corner[i] % dc_history_surface(history, image.surface)->format->block_side == 0;
    }
    return ok;
}

static bool store(dc_event *event, const dc_texel_format *format, dc_payload payload,
                  dc_error *error) {
    const dc_event_texels *box = &event->texels;
    const uint64_t pixels = (uint64_t)box->width * box->height * box->image.layers;
    const uint64_t size = dc_stored_size(format, box->width, box->height) * box->image.layers;
    const bool compressed = format->block_side > 1;
    if (!payload.size ||
        payload.size != (compressed ? size : pixels * dc_gl_pixel_size(box->format, box->type))) {
        return dc_fail_damaged(error);
    }
    event->bytes += size;
    if (!dc_bytes_create(&event->stored, size, error)) {
        return false;
    }
    if (compressed) {
        memcpy(event->stored.data, payload.bytes, size);
    }
    return compressed || dc_pixels_store(format, box->format, box->type, payload.bytes, pixels,
                                         event->stored.data, error);
}

bool dc_take_texels(dc_record_reader *reader, dc_payload payload, dc_error *error) {
    dc_history *history = reader->history;
    dc_event_texels box;
    if (!dc_payload_take(&payload, &box, sizeof box, error) || box.origin >= DC_ORIGIN_COUNT ||
        !has_box(history, box.image, (uint32_t[]){box.x, box.y},
                 (uint32_t[]){box.width, box.height})) {
        return dc_fail_damaged(error);
    }
    dc_event *event = dc_event_create(DC_EVENT_TEXELS, error);
    if (!event) {
        return false;
    }
    event->texels = box;
    const uint32_t *size = dc_history_size(history, box.image);
    const bool ok =
        dc_event_use_image(event, box.image, DC_ASPECT_ALL,
                           writes(box.width == size[0] && box.height == size[1]), error) &&
        (box.origin == DC_ORIGIN_NONE || box.origin == DC_ORIGIN_UNREADABLE ||
         store(event, dc_history_surface(history, box.image.surface)->format, payload, error));
    return dc_history_add_if(history, event, ok, error);
}

static bool use_cleared(const dc_history *history, dc_event *event, dc_event_image image,
                        uint32_t aspect, bool all_bits, dc_error *error) {
    return !image.surface ||
           dc_event_use_image(event, image, aspect,
                              writes(all_bits && dc_box_covers(event->clear.area,
                                                               dc_history_size(history, image))),
                              error);
}

bool dc_take_clear(dc_record_reader *reader, dc_payload payload, dc_error *error) {
    dc_history *history = reader->history;
    dc_event_clear clear;
    if (!dc_payload_take(&payload, &clear, sizeof clear, error) ||
        !dc_history_has_target(history, &clear.target)) {
        return dc_fail_damaged(error);
    }
    dc_event *event = dc_event_create(DC_EVENT_CLEAR, error);
    if (!event) {
        return false;
    }
    event->clear = clear;
    bool ok = use_cleared(history, event, clear.target.depth, DC_ASPECT_MAIN, true, error) &&
              use_cleared(history, event, clear.target.stencil, DC_ASPECT_STENCIL,
                          clear.stencil_mask == UINT8_MAX, error);
    for (size_t i = 0; ok && i < DC_MAX_COLOR_TARGETS; i++) {
        ok = use_cleared(history, event, clear.target.colors[i], DC_ASPECT_ALL,
                         clear.color_masks[i] == ALL_CHANNELS, error);
    }
    return dc_history_add_if(history, event, ok, error);
}

bool dc_take_blit(dc_record_reader *reader, dc_payload payload, dc_error *error) {
    dc_history *history = reader->history;
    dc_event_blit blit;
    if (!dc_payload_take(&payload, &blit, sizeof blit, error) ||
        !dc_history_has_image(history, blit.from) || !dc_history_has_image(history, blit.to)) {
        return dc_fail_damaged(error);
    }
    dc_event *event = dc_event_create(DC_EVENT_BLIT, error);
    if (!event) {
        return false;
    }
    event->blit = blit;
    const uint32_t aspects = (blit.color || blit.depth ? DC_ASPECT_MAIN : 0U) |
                             (blit.color || blit.stencil ? DC_ASPECT_STENCIL : 0U);
    const bool covers = dc_blit_covers(&blit, dc_history_size(history, blit.from),
                                       dc_history_size(history, blit.to));
    const bool ok = dc_event_use_image(event, blit.from, aspects, DC_USE_READS, error) &&
                    dc_event_use_image(event, blit.to, aspects, writes(covers), error);
    return dc_history_add_if(history, event, ok, error);
}

bool dc_take_copy(dc_record_reader *reader, dc_payload payload, dc_error *error) {
    dc_history *history = reader->history;
    dc_event_copy copy;
    if (!dc_payload_take(&payload, &copy, sizeof copy, error) ||
        !dc_history_has_image(history, copy.from) || !dc_history_has_image(history, copy.to)) {
        return dc_fail_damaged(error);
    }
    dc_event *event = dc_event_create(DC_EVENT_COPY, error);
    if (!event) {
        return false;
    }
    /* A copy of compressed blocks may reach past a level's edge. */
    const uint32_t *from = dc_history_size(history, copy.from),
                   *to = dc_history_size(history, copy.to);
    for (int i = 0; i < 2; i++) {
        uint32_t *extent = i ? &copy.height : &copy.width;
        *extent = DC_MIN(*extent, DC_MIN(from[i] - copy.source[i], to[i] - copy.destination[i]));
    }
    event->copy = copy;
    const bool ok = dc_event_use_image(event, copy.from, DC_ASPECT_ALL, DC_USE_READS, error) &&
                    dc_event_use_image(event, copy.to, DC_ASPECT_ALL,
                                       writes(copy.width == to[0] && copy.height == to[1]), error);
    return dc_history_add_if(history, event, ok, error);
}

bool dc_take_mipmaps(dc_record_reader *reader, dc_payload payload, dc_error *error) {
    dc_history *history = reader->history;
    dc_event_mipmaps mipmaps;
    if (!dc_payload_take(&payload, &mipmaps, sizeof mipmaps, error) ||
        mipmaps.base_level >= mipmaps.last_level ||
        !dc_history_has_image(history,
                              (dc_event_image){mipmaps.surface, mipmaps.last_level, 0, 1})) {
        return dc_fail_damaged(error);
    }
    dc_event *event = dc_event_create(DC_EVENT_MIPMAPS, error);
    if (!event) {
        return false;
    }
    event->mipmaps = mipmaps;
    const dc_use read = {mipmaps.surface, 1U << mipmaps.base_level, 0, UINT32_MAX, DC_ASPECT_ALL,
                         DC_USE_READS};
    dc_use made = read;
    made.levels = (2U << mipmaps.last_level) - (2U << mipmaps.base_level);
    made.how = DC_USE_WRITES | DC_USE_COVERS;
    return dc_history_add_if(history, event,
                             dc_event_use(event, read, error) && dc_event_use(event, made, error),
                             error);
}
