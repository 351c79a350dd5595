#include "capture/history/uploads.h"

#include <stdlib.h>

#define NONE SIZE_MAX

/* A level's first uploads: all that there are before anything else uses it. */
typedef struct run {
    size_t first, last;
    uint64_t bytes;
    bool ended;
} run;

static bool is_plain_upload(const dc_event *event) {
    return event->kind == DC_EVENT_TEXELS && event->texels.origin <= DC_ORIGIN_NONE;
}

/* `next` links each event of the run to the one after it. */
static bool merge(dc_history *history, const run *uploads, const size_t *next, dc_error *error) {
    dc_event **events = history->events.items;
    dc_event_image image = events[uploads->first]->texels.image;
    const dc_texel_format *format = dc_history_surface(history, image.surface)->format;
    const uint32_t *size = dc_history_size(history, image);
    const uint64_t bytes = dc_stored_size(format, size[0], size[1]) * size[2];
    if (uploads->bytes < 2 * (bytes + sizeof(dc_event))) {
        return true;
    }
    image.layer = 0;
    image.layers = size[2];
    dc_event *whole = dc_event_create(DC_EVENT_TEXELS, error);
    if (!whole || !dc_bytes_create(&whole->stored, bytes, error) ||
        !dc_event_use_image(whole, image, DC_ASPECT_ALL, DC_USE_WRITES | DC_USE_COVERS, error)) {
        dc_event_release(whole);
        return false;
    }
    whole->texels = (dc_event_texels){.image = image, .width = size[0], .height = size[1]};
    whole->serial = events[uploads->last]->serial;
    whole->bytes += bytes;
    for (size_t i = uploads->first; i != NONE; i = next[i]) {
        dc_texels_apply(events[i], format, size, whole->stored.data);
        dc_event_release(events[i]);
        events[i] = NULL;
    }
    events[uploads->last] = whole;
    return true;
}

static void follow(run *levels, const dc_event *event, const dc_use *use, size_t index,
                   size_t *next) {
    for (uint32_t level = 0; level < DC_MAX_TEXTURE_LEVELS; level++) {
        run *uploads = &levels[level];
        uploads->ended |= use->levels >> level & 1 && !is_plain_upload(event);
        if (use->levels >> level & 1 && !uploads->ended) {
            *(uploads->bytes ? &next[uploads->last] : &uploads->first) = index;
            uploads->last = index;
            uploads->bytes += event->bytes;
            next[index] = NONE;
        }
    }
}

bool dc_uploads_merge(dc_history *history, dc_error *error) {
    run **runs = dc_allocate(history->surface_count + 1, sizeof(run *), error);
    size_t *next = runs ? dc_allocate(history->events.count + 1, sizeof *next, error) : NULL;
    bool ok = next != NULL;
    for (size_t i = 0; ok && i < history->events.count; i++) {
        const dc_event *event = history->events.items[i];
        for (size_t j = 0; ok && event && j < event->use_count; j++) {
            run **levels = &runs[event->uses[j].surface];
            *levels = *levels ? *levels : dc_allocate(DC_MAX_TEXTURE_LEVELS, sizeof(run), error);
            ok = *levels != NULL;
            if (ok) {
                follow(*levels, event, &event->uses[j], i, next);
            }
        }
    }
    for (size_t surface = 0; runs && surface <= history->surface_count; surface++) {
        for (size_t level = 0; ok && runs[surface] && level < DC_MAX_TEXTURE_LEVELS; level++) {
            ok = !runs[surface][level].bytes || merge(history, &runs[surface][level], next, error);
        }
        free(runs[surface]);
    }
    free(runs);
    free(next);
    return ok;
}
