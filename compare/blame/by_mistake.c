/* The instances that a mistake changes, among those at the wrong pixels. */
#include "base/memory.h"
#include "compare/blame/faults.h"
#include "scene/element.h"

#include <stdlib.h>

typedef struct call {
    const dc_scene *scene;
    const dc_draw *draw;
    const dc_part *part;
} call;

static call call_of(const dc_scene *scene, const uint32_t *first_parts, uint32_t part) {
    const dc_place place = dc_place_of(scene, first_parts, part, 0);
    const dc_draw *draw = &scene->draws[place.draw];
    return (call){scene, draw, &draw->parts[place.part]};
}

static bool read_instance(call from, dc_slot slot, uint32_t instance, float value[4]) {
    const dc_attribute *attribute = &from.draw->attributes[slot];
    return dc_element_read(from.scene, attribute,
                           dc_element_index(attribute, from.part, 0, instance), value);
}

/* For a part in which only the instances differ. */
static dc_charge compare_instance(call right, call wrong, uint32_t instance) {
    const bool wanted = instance < right.part->instance_count;
    if (!wanted || instance >= wrong.part->instance_count) {
        return (dc_charge){.charged = true,
                           .problem = wanted ? DC_PROBLEM_MISSING : DC_PROBLEM_EXTRA};
    }
    dc_charge charge = {.problem = DC_PROBLEM_COLOR};
    for (dc_slot slot = DC_SLOT_MATRIX; slot <= DC_SLOT_MORPH_WEIGHTS; slot++) {
        float meant[4];
        float read[4];
        if (slot == DC_SLOT_NORMAL || slot == DC_SLOT_OVERLAY_UV) {
            continue;
        }
        read_instance(right, slot, instance, meant);
        read_instance(wrong, slot, instance, read);
        for (int i = 0; i < 4; i++) {
            charge.charged |= meant[i] != read[i];
            if (meant[i] != read[i] && slot != DC_SLOT_INSTANCE_COLOR) {
                charge.problem = DC_PROBLEM_MOVED;
            }
        }
    }
    return charge;
}

static bool charge_suspects(const dc_inquiry *inquiry, const dc_evidence *evidence,
                            const dc_mistaken *mistaken, dc_charge *charges) {
    uint32_t *first_parts = dc_first_parts(mistaken->scene, inquiry->error);
    if (!first_parts) {
        return false;
    }
    for (uint32_t i = 0; i < evidence->suspect_count; i++) {
        const dc_pixel_id id = evidence->suspects[i].id;
        const dc_effect effect = mistaken->effects[id.part];
        if (effect == DC_EFFECT_INSTANCES) {
            charges[i] =
                compare_instance(call_of(inquiry->scene, inquiry->first_parts, id.part),
                                 call_of(mistaken->scene, first_parts, id.part), id.instance);
        } else if (effect != DC_EFFECT_NONE) {
            charges[i] = (dc_charge){.charged = true,
                                     .problem = effect == DC_EFFECT_COLOR ? DC_PROBLEM_COLOR
                                                                          : DC_PROBLEM_MOVED};
        }
    }
    free(first_parts);
    return true;
}

/* A moved instance that shows nowhere in the image is, for its user, missing. */
static bool find_missing(const dc_inquiry *inquiry, const dc_evidence *evidence,
                         const dc_pixel_id *ids, dc_charge *charges) {
    bool *shows = dc_allocate(evidence->suspect_count, sizeof *shows, inquiry->error);
    if (!shows) {
        return false;
    }
    for (size_t at = 0; ids && at < dc_image_area(inquiry->image); at++) {
        if (at == 0 || !dc_same_instance(ids[at], ids[at - 1])) {
            const uint32_t suspect = dc_suspect_find(evidence, ids[at]);
            if (suspect != DC_NO_SUSPECT) {
                shows[suspect] = true;
            }
        }
    }
    for (uint32_t i = 0; ids && i < evidence->suspect_count; i++) {
        if (charges[i].problem == DC_PROBLEM_MOVED && !shows[i]) {
            charges[i].problem = DC_PROBLEM_MISSING;
        }
    }
    free(shows);
    return true;
}

static bool charge_pixel(const dc_inquiry *inquiry, const dc_evidence *evidence, dc_pixel_id id,
                         size_t at, dc_charge *charges) {
    const uint32_t suspect = dc_suspect_find(evidence, id);
    if (suspect == DC_NO_SUSPECT || !charges[suspect].charged) {
        return false;
    }
    dc_pixel_box_add(&charges[suspect].pixels, dc_pixel_at(inquiry, at));
    return true;
}

static void charge_pixels(const dc_inquiry *inquiry, const dc_evidence *evidence,
                          const dc_pixel_id *ids, dc_charge *charges) {
    const dc_pixel_id *expected = inquiry->verdict->ids;
    const dc_sample *sample = evidence->samples;
    const dc_sample *end = sample + evidence->sample_count;
    for (size_t at = 0; (at = dc_next_wrong(inquiry, at)) < dc_image_area(inquiry->image); at++) {
        while (sample < end && sample->at < at) {
            sample++;
        }
        if (!charge_pixel(inquiry, evidence, expected[at], at, charges) && sample < end &&
            sample->at == at) {
            charge_pixel(inquiry, evidence, sample->reading.owner, at, charges);
        }
        if (ids && !dc_same_instance(ids[at], expected[at])) {
            charge_pixel(inquiry, evidence, ids[at], at, charges);
        }
    }
}

bool dc_blame_by_mistake(const dc_inquiry *inquiry, dc_evidence *evidence,
                         const dc_mistaken *mistaken, const dc_pixel_id *ids,
                         dc_diagnosis *diagnosis) {
    const size_t area = dc_image_area(inquiry->image);
    for (size_t at = 0; ids && (at = dc_next_wrong(inquiry, at)) < area; at++) {
        uint32_t suspect;
        if (!dc_suspect_add(evidence, ids[at], &suspect, inquiry->error)) {
            return false;
        }
    }
    dc_charge *charges = dc_allocate(evidence->suspect_count, sizeof *charges, inquiry->error);
    bool ok = charges && charge_suspects(inquiry, evidence, mistaken, charges) &&
              find_missing(inquiry, evidence, ids, charges);
    if (ok) {
        charge_pixels(inquiry, evidence, ids, charges);
        ok = dc_list_culprits(inquiry, evidence, charges, diagnosis);
    }
    free(charges);
    return ok;
}
