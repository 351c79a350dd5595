#include "compare/diagnosis/leads.h"

#include "base/memory.h"

#include <stdlib.h>

#define LEADING_DRAWS 3U
#define LEADING_PARTS 6U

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

static dc_pixel_id lower(dc_pixel_id a, dc_pixel_id b) {
    return b.instance < a.instance ? b : a;
}

/* The lowest instance that is gone: by any trace, by a trace of its own, and beyond doubt. */
static void find_lowest_gone(const dc_inquiry *inquiry, const dc_evidence *evidence,
                             dc_pixel_id lowest[DC_MOST_INFERRED]) {
    for (uint32_t i = 0; i < evidence->suspect_count; i++) {
        const dc_suspect *suspect = &evidence->suspects[i];
        lowest[1] = suspect->vacated ? lower(lowest[1], suspect->id) : lowest[1];
        if (dc_suspect_is_gone(suspect) && (suspect->vacated > 1 || suspect->bare)) {
            lowest[2] = lower(lowest[2], suspect->id);
        }
    }
    lowest[0] = lowest[1];
    for (size_t i = 0; i < evidence->sample_count; i++) {
        const dc_sample *sample = &evidence->samples[i];
        for (uint32_t b = 0;
             inquiry->verdict->wrong[sample->at] && b < sample->reading.blocker_count; b++) {
            lowest[0] = lower(lowest[0], sample->reading.blockers[b]);
        }
    }
}

size_t dc_infer_values(const dc_inquiry *inquiry, const dc_evidence *evidence,
                       dc_inference inference, uint32_t values[DC_MOST_INFERRED]) {
    const dc_pixel_id none = {DC_NO_PART, DC_ALL, 0};
    dc_pixel_id lowest[DC_MOST_INFERRED] = {none, none, none};
    if (inference != DC_INFER_NOTHING) {
        find_lowest_gone(inquiry, evidence, lowest);
    }
    size_t count = 0;
    for (size_t i = 0; i < DC_MOST_INFERRED && lowest[i].part != DC_NO_PART; i++) {
        const dc_place place = dc_place_of(inquiry->scene, inquiry->first_parts, lowest[i].part, 0);
        const uint32_t all = inquiry->scene->draws[place.draw].parts[place.part].instance_count;
        const uint32_t left = lowest[i].instance;
        const uint32_t value =
            inference == DC_INFER_COUNT ? left : (all + left - 1) / DC_MAX(left, 1);
        if ((count == 0 || values[count - 1] != value) && (left || inference == DC_INFER_COUNT)) {
            values[count++] = value;
        }
    }
    return count;
}
