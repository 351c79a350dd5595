#include "compare/diagnosis/leads.h"

#include "base/memory.h"
#include "scene/mistakes/arrays.h"

#include <stdlib.h>
#include <string.h>

#define LEADING_DRAWS 3U
#define LEADING_PARTS 6U
#define MOST_INFERRED 3

/* What the evidence says of one part. */
typedef struct standing {
    uint64_t weight; /* of the evidence against it */
    bool remains;
} standing;

static void add_scope(dc_leads *leads, dc_scope scope) {
    leads->scopes[leads->scope_count++] = scope;
}

/* Takes the heaviest that is left, and leaves it with no weight. */
static uint32_t take_heaviest(standing *items, uint32_t count) {
    uint32_t heaviest = 0;
    for (uint32_t i = 1; i < count; i++) {
        heaviest = items[i].weight > items[heaviest].weight ? i : heaviest;
    }
    if (count == 0 || items[heaviest].weight == 0) {
        return DC_ALL;
    }
    items[heaviest].weight = 0;
    return heaviest;
}

static void add_draw_scopes(const dc_scene *scene, uint32_t draw, dc_leads *leads) {
    const uint32_t part_count = scene->draws[draw].part_count;
    if (scene->draw_count > 1) {
        add_scope(leads, (dc_scope){draw, DC_ALL, false});
    }
    /* State set in one of several vertex arrays reaches the first part or the last alone. */
    if (part_count > 2) {
        add_scope(leads, (dc_scope){draw, 0, true});
        add_scope(leads, (dc_scope){draw, part_count - 1, true});
    }
}

static void choose_scopes(const dc_inquiry *inquiry, standing *parts, standing *draws,
                          dc_leads *leads) {
    const dc_scene *scene = inquiry->scene;
    add_scope(leads, (dc_scope){DC_ALL, DC_ALL, false});
    if (scene->draw_count > 2) {
        add_scope(leads, (dc_scope){0, DC_ALL, true});
        add_scope(leads, (dc_scope){scene->draw_count - 1, DC_ALL, true});
    }
    for (uint32_t i = 0, draw;
         i < LEADING_DRAWS && (draw = take_heaviest(draws, scene->draw_count)) != DC_ALL; i++) {
        add_draw_scopes(scene, draw, leads);
    }
    for (uint32_t i = 0, part;
         i < LEADING_PARTS && (part = take_heaviest(parts, inquiry->part_count)) != DC_ALL; i++) {
        const dc_place place = dc_place_of(scene, inquiry->first_parts, part, 0);
        if (scene->draws[place.draw].part_count > 1) {
            add_scope(leads, (dc_scope){place.draw, place.part, false});
        }
    }
}

/* Being drawn over says little against a part, and showing what lies behind it says much. A part
 * with no evidence at all may yet be the one that strayed into view. */
static void weigh_parts(const dc_inquiry *inquiry, const dc_evidence *evidence, standing *parts,
                        standing *draws, dc_leads *leads) {
    const uint64_t vacated_weight = 16;
    for (uint32_t i = 0; i < evidence->suspect_count; i++) {
        const dc_suspect *suspect = &evidence->suspects[i];
        const uint32_t part = suspect->id.part;
        parts[part].weight += vacated_weight * suspect->vacated + suspect->foreign;
        parts[part].remains |= suspect->present > 0;
        leads->vacated[part] |= suspect->vacated > 0;
        leads->required[part] |= suspect->bare > 1;
    }
    for (uint32_t draw = 0; draw < inquiry->scene->draw_count; draw++) {
        for (uint32_t p = inquiry->first_parts[draw]; p < inquiry->first_parts[draw + 1]; p++) {
            leads->part_vanished |= leads->vacated[p] && !parts[p].remains;
            parts[p].weight++;
            draws[draw].weight = DC_MAX(draws[draw].weight, parts[p].weight);
        }
    }
}

bool dc_leads_find(const dc_inquiry *inquiry, const dc_evidence *evidence, dc_leads *leads) {
    *leads = (dc_leads){.required = dc_allocate(inquiry->part_count, sizeof(bool), inquiry->error),
                        .vacated = dc_allocate(inquiry->part_count, sizeof(bool), inquiry->error)};
    standing *parts = dc_allocate(inquiry->part_count, sizeof *parts, inquiry->error);
    standing *draws = dc_allocate(inquiry->scene->draw_count, sizeof *draws, inquiry->error);
    const bool ok = leads->required && leads->vacated && parts && draws;
    if (ok) {
        weigh_parts(inquiry, evidence, parts, draws, leads);
        choose_scopes(inquiry, parts, draws, leads);
    }
    free(parts);
    free(draws);
    return ok;
}

void dc_leads_free(dc_leads *leads) {
    free(leads->required);
    free(leads->vacated);
}

static void lower(const dc_inquiry *inquiry, uint32_t *counts, dc_pixel_id id) {
    const uint32_t draw = dc_place_of(inquiry->scene, inquiry->first_parts, id.part, 0).draw;
    counts[draw] = DC_MIN(counts[draw], id.instance);
}

/* The lowest instance of each draw that is gone: by any trace, by one of its own, or surely. */
static void find_lowest_gone(const dc_inquiry *inquiry, const dc_evidence *evidence, int sureness,
                             uint32_t *counts) {
    for (uint32_t i = 0; i < evidence->suspect_count; i++) {
        const dc_suspect *suspect = &evidence->suspects[i];
        const bool surely = dc_suspect_is_gone(suspect) && (suspect->vacated > 1 || suspect->bare);
        if (sureness < 2 ? suspect->vacated > 0 : surely) {
            lower(inquiry, counts, suspect->id);
        }
    }
    for (size_t i = 0; sureness == 0 && i < evidence->sample_count; i++) {
        const dc_sample *sample = &evidence->samples[i];
        for (uint32_t b = 0;
             inquiry->verdict->wrong[sample->at] && b < sample->reading.blocker_count; b++) {
            lower(inquiry, counts, sample->reading.blockers[b]);
        }
    }
}

bool dc_infer(const dc_inquiry *inquiry, const dc_evidence *evidence, dc_inference inference,
              dc_inferred *inferred) {
    const dc_scene *scene = inquiry->scene;
    const size_t draws = scene->draw_count;
    *inferred = (dc_inferred){
        .values = dc_allocate(MOST_INFERRED * draws, sizeof(uint32_t), inquiry->error)};
    for (int sureness = 0; inferred->values && sureness < MOST_INFERRED; sureness++) {
        uint32_t *values = inferred->values + inferred->count * draws;
        for (size_t d = 0; d < draws; d++) {
            values[d] = (uint32_t)dc_instance_reach(&scene->draws[d]);
        }
        find_lowest_gone(inquiry, evidence, sureness, values);
        for (size_t d = 0; inference == DC_INFER_DIVISOR && d < draws; d++) {
            const uint64_t all = dc_instance_reach(&scene->draws[d]);
            values[d] = values[d] ? (uint32_t)((all + values[d] - 1) / values[d]) : 1;
        }
        inferred->count +=
            !inferred->count || memcmp(values, values - draws, draws * sizeof *values) != 0;
    }
    return inferred->values != NULL;
}
