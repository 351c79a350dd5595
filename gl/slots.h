/* Sets of the fixed shader's inputs, as bits. */
#ifndef DC_GL_SLOTS_H
#define DC_GL_SLOTS_H

#include "scene/draw_list.h"

typedef uint32_t dc_slots;

#define DC_MATRIX_SLOTS ((dc_slots)0xf << DC_SLOT_MATRIX)
#define DC_COLOR_SLOTS (DC_SLOT_BIT(DC_SLOT_COLOR) | DC_SLOT_BIT(DC_SLOT_INSTANCE_COLOR))
#define DC_NO_LOCATION UINT8_MAX

#define DC_EACH_SLOT(slot, slots)                                                                  \
    for (dc_slot slot = dc_next_slot(slots, 0); (slot) < DC_SLOT_COUNT;                            \
         (slot) = dc_next_slot(slots, (slot) + 1))

/* The first of the set from `slot` on, or DC_SLOT_COUNT. */
static inline dc_slot dc_next_slot(dc_slots slots, uint32_t slot) {
    return (dc_slot)__builtin_ctz(slots >> slot << slot | DC_SLOT_BIT(DC_SLOT_COUNT));
}

static inline uint32_t dc_slot_count(dc_slots slots) {
    return (uint32_t)__builtin_popcount(slots);
}

/* Those that the draw reads from an array with no divisor, and from one with a divisor. */
dc_slots dc_per_vertex_slots(const dc_draw *draw);
dc_slots dc_per_instance_slots(const dc_draw *draw);

/* The value that changes nothing: white, the identity's column, a unit normal or zero. */
void dc_slot_neutral(dc_slot slot, float value[4]);

/* Those that the draw reads and that are anything but a neutral constant, and the position. The
 * matrix's columns count all or none. */
dc_slots dc_needed_slots(const dc_draw *draw);

/* Gives each slot its own number as its location if that is below `limit`, and else the first
 * that is free. Slots outside the set get DC_NO_LOCATION. Fails if there are too few. */
bool dc_assign_locations(dc_slots slots, uint32_t limit, uint8_t locations[DC_SLOT_COUNT],
                         dc_error *error);

#endif
