#include "compare/search/leads.h"

#include "base/memory.h"
#include "scene/mistakes/arrays.h"

#include <stdlib.h>
#include <string.h>

#define LEADING_DRAWS 3U
#define LEADING_PARTS 6U

/* Each query passes over every draw, so beyond this many only the leading one is singled out. */
#define MANY_DRAWS 256U

/* A fault of one draw among many is taken to spoil less than one pixel in so many. Draws that all
 * spread over the picture in their own colour leave no evidence against any of them. */
#define WRONG_OF_LOCAL 8U

#define MOST_INFERRED 4

/* Weak evidence may lower an inferred instance count by at most this much, until the last step. */
#define NEAR_COUNT 32U

/* A part has vanished if at most one sampled pixel still needs it for so many that it has left. */
#define VACATED_FOR_ONE_PRESENT 8U

/* What the evidence says of one part. */
typedef struct part_evidence {
    uint64_t weight; /* of the evidence against it */
    uint64_t present, vacated;
} part_evidence;

static void add_scope(dc_leads *leads, dc_scope scope) {
    leads->scopes[leads->scope_count++] = scope;
}

/* Takes the heaviest that is left, and leaves it with no weight. */
static uint32_t take_heaviest(part_evidence *items, uint32_t count) {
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

static void choose_scopes(const dc_failure *failure, part_evidence *parts, part_evidence *draws,
                          dc_leads *leads) {
    const dc_scene *scene = failure->scene;
    uint32_t touched = 0;
    for (uint32_t draw = 0; draw < scene->draw_count; draw++) {
        touched += draws[draw].weight > 1;
    }
    leads->local = scene->draw_count > MANY_DRAWS && touched < scene->draw_count / MANY_DRAWS &&
                   WRONG_OF_LOCAL * failure->verdict->wrong_pixels < dc_image_area(failure->image);
    if (!leads->local) {
        add_scope(leads, (dc_scope){DC_ALL, DC_ALL, false});
    }
    if (scene->draw_count > 2 && !leads->local) {
        add_scope(leads, (dc_scope){0, DC_ALL, true});
        add_scope(leads, (dc_scope){scene->draw_count - 1, DC_ALL, true});
    }
    for (uint32_t i = 0, draw;
         i < LEADING_DRAWS && (draw = take_heaviest(draws, scene->draw_count)) != DC_ALL; i++) {
        if (i == 0 || scene->draw_count <= MANY_DRAWS) {
            add_draw_scopes(scene, draw, leads);
        }
    }
    for (uint32_t i = 0, part;
         i < LEADING_PARTS && (part = take_heaviest(parts, failure->part_count)) != DC_ALL; i++) {
        const dc_place place = dc_place_of(scene, failure->first_parts, part, 0);
        if (scene->draws[place.draw].part_count > 1) {
            add_scope(leads, (dc_scope){place.draw, place.part, false});
        }
    }
}

/* Being drawn over says little against a part, and showing what lies behind it says much. A part
 * with no evidence at all may yet be the one that strayed into view. */
static void weigh_parts(const dc_failure *failure, const dc_evidence *evidence,
                        part_evidence *parts, part_evidence *draws, dc_leads *leads) {
    const uint64_t vacated_weight = 16;
    for (uint32_t i = 0; i < evidence->suspect_count; i++) {
        const dc_suspect *suspect = &evidence->suspects[i];
        const uint32_t part = suspect->id.part;
        parts[part].weight += vacated_weight * suspect->vacated + suspect->foreign;
        parts[part].present += suspect->present;
        parts[part].vacated += suspect->vacated;
        leads->vacated[part] |= suspect->vacated > 0;
        leads->required[part] |= suspect->bare > 1;
    }
    for (uint32_t draw = 0; draw < failure->scene->draw_count; draw++) {
        for (uint32_t p = failure->first_parts[draw]; p < failure->first_parts[draw + 1]; p++) {
            leads->part_vanished |= parts[p].vacated > VACATED_FOR_ONE_PRESENT * parts[p].present;
            parts[p].weight++;
            draws[draw].weight = DC_MAX(draws[draw].weight, parts[p].weight);
        }
    }
}

bool dc_leads_find(const dc_failure *failure, const dc_evidence *evidence, dc_leads *leads) {
    *leads = (dc_leads){.required = dc_allocate(failure->part_count, sizeof(bool), failure->error),
                        .vacated = dc_allocate(failure->part_count, sizeof(bool), failure->error)};
    part_evidence *parts = dc_allocate(failure->part_count, sizeof *parts, failure->error);
    part_evidence *draws = dc_allocate(failure->scene->draw_count, sizeof *draws, failure->error);
    const bool ok = leads->required && leads->vacated && parts && draws;
    if (ok) {
        weigh_parts(failure, evidence, parts, draws, leads);
        choose_scopes(failure, parts, draws, leads);
    }
    free(parts);
    free(draws);
    return ok;
}

void dc_leads_free(dc_leads *leads) {
    free(leads->required);
    free(leads->vacated);
}

static void lower(const dc_failure *failure, uint32_t *counts, dc_pixel_id id, uint32_t reach) {
    const uint32_t draw = dc_place_of(failure->scene, failure->first_parts, id.part, 0).draw;
    if (id.instance < counts[draw] && counts[draw] - id.instance <= reach) {
        counts[draw] = id.instance;
    }
}

static bool is_mostly_wrong(const dc_suspect *suspect) {
    return !suspect->present && 2 * suspect->wrong.count > suspect->seen.count;
}

/* Lowers each draw's count to the first instance that is gone. Step 0 takes only sure pixels; 1
 * also unsure ones and 2 hidden instances, both if near the count; and 3 all of them, however far.
 */
static void lower_counts(const dc_failure *failure, const dc_evidence *evidence, int step,
                         uint32_t *counts) {
    for (size_t i = 0; i < evidence->sample_count; i++) {
        const dc_reading *reading = &evidence->samples[i].reading;
        if (!failure->verdict->wrong[evidence->samples[i].at] || !reading->dispensable) {
            continue;
        }
        const uint32_t owner = dc_suspect_find(evidence, reading->owner);
        const bool sure =
            reading->sure && owner != DC_NO_SUSPECT && is_mostly_wrong(&evidence->suspects[owner]);
        if (sure || step >= 1) {
            lower(failure, counts, reading->owner, sure || step == 3 ? DC_ALL : NEAR_COUNT);
        }
        for (uint32_t b = 0; step >= 2 && b < reading->blocker_count; b++) {
            lower(failure, counts, reading->blockers[b], step == 3 ? DC_ALL : NEAR_COUNT);
        }
    }
}

bool dc_infer(const dc_failure *failure, const dc_evidence *evidence, dc_inference inference,
              dc_inferred *inferred) {
    const dc_scene *scene = failure->scene;
    const size_t draws = scene->draw_count;
    *inferred = (dc_inferred){
        .values = dc_allocate((MOST_INFERRED + 1) * draws, sizeof(uint32_t), failure->error)};
    uint32_t *counts = inferred->values ? inferred->values + MOST_INFERRED * draws : NULL;
    for (size_t d = 0; counts && d < draws; d++) {
        counts[d] = (uint32_t)dc_instance_reach(&scene->draws[d]);
    }
    for (int step = 0; counts && step < MOST_INFERRED; step++) {
        lower_counts(failure, evidence, step, counts);
        uint32_t *values = inferred->values + inferred->count * draws;
        for (size_t d = 0; d < draws; d++) {
            const uint64_t all = dc_instance_reach(&scene->draws[d]);
            const uint64_t divisor = counts[d] ? (all + counts[d] - 1) / counts[d] : 1;
            values[d] = inference == DC_INFER_COUNT ? counts[d] : (uint32_t)divisor;
        }
        inferred->count +=
            !inferred->count || memcmp(values, values - draws, draws * sizeof *values) != 0;
    }
    return inferred->values != NULL;
}
