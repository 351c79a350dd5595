#include "capture/analysis/suspicions.h"

#include "base/memory.h"
#include "capture/analysis/view.h"

#include <stdlib.h>

/* A pattern that starts late, and has lasted so many frames when the run ends, is worth a hint. */
#define LASTING_FRAMES 3U

/* Some programs make new buffers in each frame. Their sources are known without the buffers. */
enum {
    WITH_BUFFERS,
    WITHOUT_BUFFERS,
    KEY_KINDS
};

/* How often a source drew, or showed one pattern. */
struct dc_tally {
    uint64_t frames, times, times_in_frame;
    uint64_t latest; /* by the count of all frames */
    uint32_t last_frame;
};

struct dc_suspicion {
    dc_finding finding;
    dc_site site;
    char attribute[DC_RECORD_NAME];
    uint32_t drawn[KEY_KINDS], shown[KEY_KINDS]; /* tallies */
    uint64_t frames_before;                      /* that the source drew without it */
    bool may_change; /* it is about a buffer that the program means to write again */
};

typedef enum weight {
    CHANCE,
    HINT,
    FINDING
} weight;

/* One instance or one call cannot show what needs several, so it is no evidence against that. */
static void name_source(const dc_frame *frame, size_t index, uint64_t sources[KEY_KINDS]) {
    const dc_draw_view view = dc_view_draw(frame, index);
    const uint32_t facts[] = {frame->process,           frame->context,
                              view.shader->record.id,   view.calls[0].record.caller,
                              view.draws_anything,      view.most_instances > 1,
                              view.draw->call_count > 1};
    uint32_t buffers[DC_MAX_COLUMNS + 1] = {0};
    for (uint32_t i = 0; i < view.column_count; i++) {
        buffers[i] = dc_view_array(&view, i)->buffer;
    }
    sources[WITHOUT_BUFFERS] = dc_hash(0, facts, sizeof facts);
    sources[WITH_BUFFERS] =
        dc_hash(sources[WITHOUT_BUFFERS], buffers, (view.column_count + 1) * sizeof *buffers);
}

/* `id` is NULL for the source's own tally. */
static bool tally(dc_suspicions *suspicions, uint64_t source, const char *id, uint32_t frame,
                  uint64_t times, uint32_t *number, dc_error *error) {
    const uint64_t key[] = {source, (uintptr_t)id};
    const uint32_t known = suspicions->keys.count;
    if (!DC_RESERVE(suspicions->tallies, suspicions->tally_capacity, known + 1, error) ||
        !DC_RESERVE(suspicions->touched, suspicions->touched_capacity,
                    suspicions->touched_count + 1, error) ||
        !dc_table_add(&suspicions->keys, key, sizeof key, number, error)) {
        return false;
    }
    struct dc_tally *counted = &suspicions->tallies[*number];
    if (*number == known) {
        *counted = (struct dc_tally){0};
    }
    if (counted->latest != suspicions->frames) {
        counted->latest = suspicions->frames;
        counted->last_frame = frame;
        counted->frames++;
        counted->times_in_frame = 0;
        suspicions->touched[suspicions->touched_count++] = *number;
    }
    counted->times += times;
    counted->times_in_frame += times;
    return true;
}

static bool tally_draw(dc_suspicions *suspicions, const dc_frame *frame, size_t draw,
                       const char *id, uint64_t times, uint32_t numbers[KEY_KINDS],
                       dc_error *error) {
    uint64_t sources[KEY_KINDS];
    name_source(frame, draw, sources);
    return tally(suspicions, sources[0], id, frame->number, times, &numbers[0], error) &&
           tally(suspicions, sources[1], id, frame->number, times, &numbers[1], error);
}

bool dc_suspicions_start(dc_suspicions *suspicions, const dc_frame *frame, dc_error *error) {
    suspicions->frames++;
    suspicions->touched_count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < frame->draw_count; i++) {
        ok = tally_draw(suspicions, frame, i, NULL, 0, (uint32_t[KEY_KINDS]){0}, error);
    }
    return ok;
}

bool dc_suspicions_add(dc_suspicions *suspicions, const dc_frame *frame, const dc_finding *finding,
                       const dc_site *site, bool may_change, dc_error *error) {
    const uint32_t known = suspicions->keys.count, draw = finding->place.draw;
    struct dc_suspicion new = {.finding = *finding, .site = *site, .may_change = may_change};
    if (!tally_draw(suspicions, frame, draw, finding->id, finding->repeats + UINT64_C(1), new.shown,
                    error) ||
        !tally_draw(suspicions, frame, draw, NULL, 0, new.drawn, error) ||
        !DC_RESERVE(suspicions->items, suspicions->capacity, suspicions->count + 1, error)) {
        return false;
    }
    if (new.shown[WITH_BUFFERS] >= known) {
        snprintf(new.attribute, sizeof new.attribute, "%s", site->attribute ? site->attribute : "");
        new.frames_before = suspicions->tallies[new.drawn[WITH_BUFFERS]].frames - 1;
        suspicions->items[suspicions->count++] = new;
    }
    return true;
}

void dc_suspicions_repeat(dc_suspicions *suspicions, uint32_t frame) {
    for (size_t i = 0; i < suspicions->touched_count; i++) {
        struct dc_tally *counted = &suspicions->tallies[suspicions->touched[i]];
        counted->frames++;
        counted->times += counted->times_in_frame;
        counted->last_frame = frame;
    }
}

static weight weigh(const dc_suspicions *suspicions, const struct dc_suspicion *suspicion,
                    bool cut_short) {
    const bool drawn_again = suspicions->tallies[suspicion->drawn[WITH_BUFFERS]].frames > 1;
    const int kind = drawn_again ? WITH_BUFFERS : WITHOUT_BUFFERS;
    const struct dc_tally *drawn = &suspicions->tallies[suspicion->drawn[kind]];
    const struct dc_tally *shown = &suspicions->tallies[suspicion->shown[kind]];
    /* The first frame draws what was loaded, which the mistake may not have touched yet. */
    const bool all_but_first = suspicion->frames_before == 1 && shown->frames > 1;
    if (shown->frames + all_but_first == drawn->frames) {
        const bool seen_too_little = cut_short && suspicion->may_change && shown->frames == 1;
        return suspicion->finding.hint || seen_too_little ? HINT : FINDING;
    }
    const bool lasts = shown->latest == drawn->latest && shown->frames >= LASTING_FRAMES;
    return lasts || 2 * shown->frames > drawn->frames ? HINT : CHANCE;
}

bool dc_suspicions_has_finding(const dc_suspicions *suspicions, const dc_log *log) {
    for (size_t i = 0; i < suspicions->count; i++) {
        const struct dc_suspicion *suspicion = &suspicions->items[i];
        if (weigh(suspicions, suspicion, log->sink->limit_reached) == FINDING &&
            !dc_words_have(&log->allowed, suspicion->finding.id)) {
            return true;
        }
    }
    return false;
}

bool dc_suspicions_conclude(const dc_suspicions *suspicions, dc_log *log, dc_error *error) {
    for (size_t i = 0; i < suspicions->count; i++) {
        struct dc_suspicion suspicion = suspicions->items[i];
        const struct dc_tally *shown = &suspicions->tallies[suspicion.shown[WITH_BUFFERS]];
        const weight verdict = weigh(suspicions, &suspicion, log->sink->limit_reached);
        suspicion.finding.hint = verdict == HINT;
        suspicion.finding.repeats = 0;
        suspicion.site.attribute = suspicion.attribute[0] ? suspicion.attribute : NULL;
        dc_logged *entry = NULL;
        if (verdict != CHANCE &&
            !dc_log_add(log, &suspicion.finding, &suspicion.site, false, &entry, error)) {
            return false;
        }
        if (entry) {
            dc_log_repeat(entry, shown->last_frame, shown->times - 1);
        }
    }
    return true;
}

void dc_suspicions_free(dc_suspicions *suspicions) {
    dc_table_free(&suspicions->keys);
    free(suspicions->tallies);
    free(suspicions->touched);
    free(suspicions->items);
}
