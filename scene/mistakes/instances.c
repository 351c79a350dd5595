/* Mistakes in how many instances there are, and in which element each one reads. */
#include "base/limits.h"
#include "base/memory.h"
#include "scene/element.h"
#include "scene/mistakes/makers.h"
#include "scene/roles.h"

#include <string.h>

/* What a program's spare capacity usually holds: the identity, in white. */
static bool add_spare_instance(const dc_alteration *change) {
    const uint64_t count = dc_instance_reach(change->was);
    dc_mat4 *matrices = dc_copy_matrices(change->scene, change->draw, count + 1, change->error);
    if (!matrices) {
        return false;
    }
    matrices[count] = dc_mat4_identity();
    dc_attribute *tint = &change->draw->attributes[DC_SLOT_INSTANCE_COLOR];
    if (!dc_is_instanced(tint) || !dc_draw_has_role(change->was, DC_SLOT_INSTANCE_COLOR)) {
        return true;
    }
    float *colors = dc_copy_array(change->scene, tint, count, count + 1, change->error);
    for (size_t i = 0; colors && i < 4; i++) {
        colors[4 * count + i] = 1;
    }
    return colors != NULL;
}

static uint32_t wrong_instance_count(const dc_alteration *change, uint32_t count) {
    switch (change->how) {
    case DC_INSTANCES_HALF:
        return count / 2;
    case DC_INSTANCES_VALUE:
        return change->value;
    case DC_INSTANCES_ONE_FEWER:
        return count - (count > 0);
    case DC_INSTANCES_TWICE:
        return count * 2;
    case DC_INSTANCES_MORE:
        return count + change->value;
    default:
        return count + 1;
    }
}

bool dc_change_instance_count(const dc_alteration *change) {
    const bool spare = change->how == DC_INSTANCES_SPARE;
    if (spare && !dc_has_instance_matrices(change->was) && dc_instance_reach(change->was)) {
        return true;
    }
    /* One count for several calls is a limit. */
    const bool caps =
        change->how == DC_INSTANCES_VALUE &&
        (change->scene->draw_count > 1 || change->value <= dc_instance_reach(change->was));
    for (uint32_t p = 0; p < change->draw->part_count; p++) {
        uint32_t *count = &change->draw->parts[p].instance_count;
        const uint32_t wrong = wrong_instance_count(change, *count);
        *count = DC_MIN(wrong, caps ? *count : DC_MAX_INSTANCES);
    }
    return !spare || add_spare_instance(change);
}

/* How many instances the array has, for all the draws that share it. */
static uint64_t shared_reach(const dc_alteration *change, dc_slot slot) {
    const dc_attribute *own = &change->was->attributes[slot];
    const dc_scene *scene = change->scene;
    uint64_t reach = dc_instance_reach(change->was);
    for (uint32_t d = 0; scene->draw_count <= DC_LAYOUT_MOST_DRAWS && d < scene->draw_count; d++) {
        const dc_attribute *other = &scene->draws[d].attributes[slot];
        if (other->enabled && other->buffer == own->buffer && other->offset == own->offset) {
            reach = DC_MAX(reach, dc_instance_reach(&scene->draws[d]));
        }
    }
    return reach;
}

/* A size in floats may end within an instance, which then keeps some of its columns. */
static uint64_t shortened_size(const dc_alteration *change, dc_slot slot) {
    const dc_attribute *attribute = &change->was->attributes[slot];
    const uint64_t all = shared_reach(change, slot) * attribute->stride;
    const uint64_t held =
        change->how ? all / DC_MAX(change->value, 1) : (uint64_t)change->value * attribute->stride;
    /* An array that starts further into its buffer keeps what comes before it. */
    const uint64_t start = attribute->offset - attribute->offset % DC_MAX(attribute->stride, 1);
    return start + held;
}

bool dc_shorten_instances(const dc_alteration *change) {
    uint32_t last_source = UINT32_MAX;
    uint64_t last_size = 0;
    uint32_t copy = 0;
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        dc_attribute *attribute = &change->draw->attributes[slot];
        if (!dc_is_instanced(attribute) ||
            (change->how && !(dc_slots_with_roles(change->was, change->how) >> slot & 1))) {
            continue;
        }
        const dc_bytes source = change->scene->buffers[attribute->buffer];
        const uint64_t size = shortened_size(change, slot);
        if (size >= source.size ||
            dc_element_count(attribute, size) >= dc_instance_reach(change->was)) {
            continue;
        }
        if ((attribute->buffer != last_source || size != last_size) &&
            !dc_scene_add_buffer(change->scene, source.data, size, &copy, change->error)) {
            return false;
        }
        last_source = attribute->buffer;
        last_size = size;
        attribute->buffer = copy;
    }
    return true;
}

/* Each later batch reads the elements of the first. */
static bool repeat_batch(const dc_alteration *change, uint64_t batch) {
    const uint64_t count = dc_instance_reach(change->was);
    for (dc_slot slot = 0; batch && batch < count && slot < DC_SLOT_COUNT; slot++) {
        dc_attribute *attribute = &change->draw->attributes[slot];
        if (!dc_is_instanced(attribute)) {
            continue;
        }
        float *values = dc_copy_array(change->scene, attribute, batch, count, change->error);
        if (!values) {
            return false;
        }
        for (uint64_t i = batch; i < count; i++) {
            memcpy(values + 4 * i, values + 4 * (i - batch), DC_COLUMN_BYTES);
        }
    }
    return true;
}

static bool same_program(const dc_draw *a, const dc_draw *b) {
    return a->shading && b->shading ? a->shading->ir == b->shading->ir : a->shading == b->shading;
}

static void repeat_previous_draw(const dc_alteration *change) {
    const dc_draw *previous = change->was - 1;
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        if (dc_is_instanced(&change->was->attributes[slot]) &&
            dc_is_instanced(&previous->attributes[slot]) && same_program(previous, change->was)) {
            change->draw->attributes[slot] = previous->attributes[slot];
        }
    }
}

bool dc_drop_base_instance(const dc_alteration *change) {
    const uint64_t count = dc_instance_reach(change->was);
    switch (change->how) {
    case DC_REPEAT_HALF:
        return repeat_batch(change, (count + (change->value > 0)) / 2);
    case DC_REPEAT_BATCH:
        /* A last batch of one instance is an off-by-one count by another name. */
        return change->value + UINT64_C(1) >= count || repeat_batch(change, change->value);
    case DC_REPEAT_PREVIOUS_DRAW:
        if (change->was != change->scene->draws) {
            repeat_previous_draw(change);
        }
        return true;
    default:
        for (uint32_t p = 0; p < change->draw->part_count; p++) {
            change->draw->parts[p].base_instance = 0;
        }
        return true;
    }
}

static void set_divisors(const dc_alteration *change, uint32_t slots, uint32_t divisor) {
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        dc_attribute *attribute = &change->draw->attributes[slot];
        if (dc_slots_with_roles(change->was, slots) >> slot & 1 && dc_is_instanced(attribute)) {
            attribute->divisor = divisor;
        }
    }
}

/* A variant about several arrays says nothing new where the draw lacks one of them. */
static bool reads_arrays(const dc_draw *draw, uint32_t slots) {
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        if (slots >> slot & 1 &&
            !(draw->attributes[slot].enabled && dc_draw_has_role(draw, slot))) {
            return false;
        }
    }
    return true;
}

bool dc_set_divisors(const dc_alteration *change) {
    const bool shows = change->value == 0 || dc_instance_reach(change->was) > 1;
    if (shows && (change->scene->draw_count > 1 || reads_arrays(change->was, change->how))) {
        set_divisors(change, change->how, change->value);
    }
    return true;
}

bool dc_drop_column_divisors(const dc_alteration *change) {
    set_divisors(change, change->value << DC_SLOT_MATRIX & DC_MATRIX_SLOTS, 0);
    return true;
}

bool dc_leak_divisor(const dc_alteration *change) {
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        dc_attribute *attribute = &change->draw->attributes[slot];
        if (change->how >> slot & 1 && reads_arrays(change->was, DC_SLOT_BIT(slot)) &&
            !attribute->divisor) {
            attribute->divisor = change->value;
        }
    }
    return true;
}
