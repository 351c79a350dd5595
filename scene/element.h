/* One element of an attribute array: where it lies and what its bytes mean (GL 4.6, 10.3). */
#ifndef DC_SCENE_ELEMENT_H
#define DC_SCENE_ELEMENT_H

#include "scene/draw_list.h"

/* "f32", "i8", ... as scene files spell them. */
const char *dc_type_name(dc_type type);

/* Whether glVertexAttribIPointer takes it. */
static inline bool dc_type_is_integer(dc_type type) {
    return type >= DC_BYTE && type <= DC_UNSIGNED_INT;
}

uint32_t dc_element_size(const dc_attribute *attribute);

/* How many elements lie wholly inside a buffer of this size; UINT64_MAX for a stride of 0. */
uint64_t dc_element_count(const dc_attribute *attribute, uint64_t buffer_size);

/* The element read for a vertex (base vertex included) of an instance (base instance not). */
static inline int64_t dc_element_index(const dc_attribute *attribute, const dc_part *part,
                                       int64_t vertex, uint32_t instance) {
    return attribute->divisor ? (int64_t)(instance / attribute->divisor) + part->base_instance
                              : vertex;
}

/* Converts the dc_element_size bytes at `bytes`. An integer attribute gives integers' bits. */
void dc_element_decode(const dc_attribute *attribute, const uint8_t *bytes, float value[4]);

/* The constant, for a disabled attribute. An element outside the buffer is undefined in GL:
 * it reads as zero bytes, and the result is false. */
bool dc_element_read(const dc_scene *scene, const dc_attribute *attribute, int64_t element,
                     float value[4]);

static inline bool dc_slot_read(const dc_scene *scene, const dc_draw *draw, const dc_part *part,
                                dc_slot slot, int64_t vertex, uint32_t instance, float value[4]) {
    const dc_attribute *array = &draw->attributes[slot];
    return dc_element_read(scene, array, dc_element_index(array, part, vertex, instance), value);
}

#endif
