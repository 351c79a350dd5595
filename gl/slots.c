#include "gl/slots.h"

#include <string.h>

static dc_slots array_slots(const dc_draw *draw, bool with_divisor) {
    dc_slots slots = 0;
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        const dc_attribute *attribute = &draw->attributes[slot];
        if (attribute->enabled && (attribute->divisor > 0) == with_divisor &&
            dc_draw_reads(draw, slot)) {
            slots |= DC_SLOT_BIT(slot);
        }
    }
    return slots;
}

dc_slots dc_per_vertex_slots(const dc_draw *draw) {
    return array_slots(draw, false);
}

dc_slots dc_per_instance_slots(const dc_draw *draw) {
    return array_slots(draw, true);
}

void dc_slot_neutral(dc_slot slot, float value[4]) {
    for (uint32_t i = 0; i < 4; i++) {
        const bool is_one = slot == DC_SLOT_COLOR || slot == DC_SLOT_INSTANCE_COLOR ||
                            slot == DC_SLOT_MATRIX + i || (slot == DC_SLOT_NORMAL && i == 2);
        value[i] = is_one ? 1 : 0;
    }
}

static bool is_neutral(const dc_draw *draw, dc_slot slot) {
    const dc_attribute *attribute = &draw->attributes[slot];
    float neutral[4];
    dc_slot_neutral(slot, neutral);
    return !attribute->enabled && dc_floats_equal(attribute->constant, neutral, 4);
}

dc_slots dc_needed_slots(const dc_draw *draw) {
    dc_slots slots = DC_SLOT_BIT(DC_SLOT_POSITION);
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        if (dc_draw_reads(draw, slot) && !is_neutral(draw, slot)) {
            slots |= DC_SLOT_BIT(slot);
        }
    }
    return slots & DC_MATRIX_SLOTS ? slots | DC_MATRIX_SLOTS : slots;
}

bool dc_assign_locations(dc_slots slots, uint32_t limit, uint8_t locations[DC_SLOT_COUNT],
                         dc_error *error) {
    if (dc_slot_count(slots) > limit) {
        return dc_fail(error, "it needs %u vertex attributes, and there are %u",
                       dc_slot_count(slots), limit);
    }
    memset(locations, DC_NO_LOCATION, DC_SLOT_COUNT);
    dc_slots taken = slots;
    DC_EACH_SLOT(slot, slots) {
        locations[slot] = (uint8_t)(slot < limit ? slot : dc_next_slot(~taken, 0));
        taken |= DC_SLOT_BIT(locations[slot]);
    }
    return true;
}
