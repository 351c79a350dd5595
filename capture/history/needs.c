/* Goes through the events backwards, and keeps the set of images whose contents matter there. */
#include "capture/history/needs.h"

#include <stdlib.h>

typedef struct needs {
    const dc_history *history;
    uint8_t **aspects; /* by a surface's number: for each level and layer; NULL for none */
    bool failed;
} needs;

typedef enum operation {
    TEST,
    ADD,
    REMOVE
} operation;

/* Returns whether any of those images was in the set. */
static bool apply(needs *set, const dc_use *use, operation what) {
    const uint32_t most = dc_history_surface(set->history, use->surface)->most_layers;
    uint8_t **aspects = &set->aspects[use->surface];
    if (!*aspects && what == ADD) {
        *aspects = dc_allocate(DC_MAX_TEXTURE_LEVELS, most, &(dc_error){0});
        set->failed |= !*aspects;
    }
    const uint8_t added = what == ADD ? use->aspects : 0,
                  removed = what == REMOVE ? use->aspects : 0;
    const uint32_t end = (uint32_t)DC_MIN((uint64_t)use->layer + use->layers, most);
    uint8_t found = 0;
    for (uint32_t level = 0; *aspects && level < DC_MAX_TEXTURE_LEVELS && use->levels >> level;
         level++) {
        uint8_t *row = *aspects + (size_t)level * most;
        for (uint32_t layer = use->layer; use->levels >> level & 1 && layer < end; layer++) {
            found |= row[layer];
            row[layer] = (uint8_t)((row[layer] | added) & ~removed);
        }
    }
    return (found & use->aspects) != 0;
}

static void apply_to_all(needs *set, uint32_t surface, operation what) {
    apply(set, &(dc_use){surface, UINT32_MAX, 0, UINT32_MAX, DC_ASPECT_ALL, 0}, what);
}

/* A call of the frame's own is kept whatever it writes, and so is what lay there before it. */
static bool step_back(needs *set, const dc_event *event, bool own) {
    if (event->kind == DC_EVENT_CALL && event->call->refused) {
        return own;
    }
    bool needed = own;
    for (size_t i = 0; i < event->use_count && !needed; i++) {
        needed = event->uses[i].how & DC_USE_WRITES && apply(set, &event->uses[i], TEST);
    }
    for (size_t i = 0; needed && i < event->use_count; i++) {
        if (event->uses[i].how & DC_USE_COVERS) {
            apply(set, &event->uses[i], REMOVE);
        }
    }
    for (size_t i = 0; needed && i < event->use_count; i++) {
        if (own || event->uses[i].how & DC_USE_READS) {
            apply(set, &event->uses[i], ADD);
        }
    }
    return needed;
}

static bool *start(needs *set, const dc_history *history, size_t event_count, dc_error *error) {
    *set =
        (needs){history, dc_allocate(history->surface_count + 1, sizeof(uint8_t *), error), false};
    bool *needed = set->aspects ? dc_allocate(event_count + 1, sizeof *needed, error) : NULL;
    if (!needed) {
        free(set->aspects);
    }
    return needed;
}

static bool *finish(needs *set, bool *needed, dc_error *error) {
    for (size_t i = 0; i <= set->history->surface_count; i++) {
        free(set->aspects[i]);
    }
    free(set->aspects);
    if (set->failed) {
        free(needed);
        (void)dc_fail_memory(error);
    }
    return set->failed ? NULL : needed;
}

bool *dc_history_needs(const dc_history *history, dc_error *error) {
    needs set;
    bool *needed = start(&set, history, history->events.count, error);
    if (!needed) {
        return NULL;
    }
    for (uint32_t surface = 1; surface <= history->surface_count; surface++) {
        if (!dc_history_surface(history, surface)->released) {
            apply_to_all(&set, surface, ADD);
        }
    }
    for (size_t i = history->events.count; i-- > 0;) {
        const dc_event *event = history->events.items[i];
        needed[i] = step_back(&set, event, event->kind == DC_EVENT_CALL && event->call->open);
    }
    return finish(&set, needed, error);
}

bool *dc_recording_needs(const dc_recording *recording, const dc_events *events,
                         const bool *forgotten, dc_error *error) {
    needs set;
    bool *needed = start(&set, recording->history, events->count, error);
    if (!needed) {
        return NULL;
    }
    const dc_event_image *picture = &recording->picture;
    if (picture->surface) {
        apply(
            &set,
            &(dc_use){picture->surface, 1U << picture->level, picture->layer, 1, DC_ASPECT_MAIN, 0},
            ADD);
    }
    bool in_frame = true;
    for (size_t i = events->count; i-- > 0;) {
        const dc_event *event = events->items[i];
        if (in_frame && event->serial < recording->first_serial) {
            in_frame = false;
            for (uint32_t surface = 1; forgotten && surface <= recording->history->surface_count;
                 surface++) {
                if (forgotten[surface]) {
                    apply_to_all(&set, surface, REMOVE);
                }
            }
        }
        needed[i] = step_back(&set, event, dc_recording_owns(recording, event)) &&
                    !(in_frame && forgotten && dc_event_is_readback(event) &&
                      forgotten[event->texels.image.surface]);
    }
    return finish(&set, needed, error);
}
