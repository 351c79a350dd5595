#include "scene/mistakes/layout.h"

#include "base/memory.h"
#include "scene/mistakes/arrays.h"

#include <stdlib.h>

/* Every mistake that a diagnosis tries copies the data again, so larger scenes are left alone. */
#define MOST_ELEMENTS 1000000U

#define INSTANCE_SLOTS (DC_MATRIX_SLOTS | DC_TINT_SLOT | DC_SLOT_BIT(DC_SLOT_MORPH_WEIGHTS))

bool dc_layout_next(dc_layout choices, dc_layout *layout) {
    for (;;) {
        *layout = (*layout - choices) & choices;
        if (__builtin_popcount(*layout & DC_LAYOUT_INDEX_WIDTHS) <= 1) {
            return *layout != 0;
        }
    }
}

/* Whether each array advances as its slot usually does, and all indices are plain ones. */
static bool is_ordinary(const dc_scene *scene) {
    uint64_t elements = 0;
    for (uint32_t d = 0; d < scene->draw_count; d++) {
        const dc_draw *draw = &scene->draws[d];
        for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
            const dc_attribute *attribute = &draw->attributes[slot];
            if (attribute->enabled && attribute->divisor != (INSTANCE_SLOTS >> slot & 1)) {
                return false;
            }
        }
        for (uint32_t p = 0; p < draw->part_count; p++) {
            const dc_part *part = &draw->parts[p];
            if (part->base_vertex < 0 || part->base_vertex > (int32_t)MOST_ELEMENTS ||
                part->index_offset % DC_MAX(draw->index_size, 1) || draw->restart) {
                return false;
            }
        }
        elements += dc_instance_reach(draw) + dc_mesh_vertex_count(scene, draw) +
                    dc_mesh_index_count(scene, draw) / 3;
    }
    return scene->draw_count <= DC_LAYOUT_MOST_DRAWS && elements <= MOST_ELEMENTS;
}

/* Where each draw's elements go in a shared array. Draws of one mesh get the same place. */
typedef struct shelf {
    uint64_t firsts[DC_LAYOUT_MOST_DRAWS], counts[DC_LAYOUT_MOST_DRAWS];
    uint64_t total;
} shelf;

static void shelve(shelf *places, uint32_t draw, uint32_t same_as, uint64_t count) {
    places->counts[draw] = count;
    places->firsts[draw] = same_as == draw ? places->total : places->firsts[same_as];
    places->total += same_as == draw ? count : 0;
}

static bool any_draw_enables(const dc_scene *scene, dc_slot slot) {
    for (uint32_t d = 0; d < scene->draw_count; d++) {
        if (scene->draws[d].attributes[slot].enabled) {
            return true;
        }
    }
    return false;
}

/* Moves `slot_count` slots of the draws first to last into one interleaved buffer. */
static bool merge_slots(dc_scene *scene, uint32_t first, uint32_t last, dc_slot slot,
                        uint32_t slot_count, const shelf *places, dc_error *error) {
    const uint32_t stride = slot_count * DC_COLUMN_BYTES;
    uint32_t buffer;
    uint8_t *bytes = dc_scene_add_buffer(scene, NULL, places->total * stride, &buffer, error);
    for (uint32_t d = first; bytes && d <= last; d++) {
        for (size_t i = 0; i < slot_count; i++) {
            dc_attribute *attribute = &scene->draws[d].attributes[slot + i];
            dc_copy_elements(scene, attribute, places->counts[d],
                             bytes + places->firsts[d] * stride + i * DC_COLUMN_BYTES, stride);
            dc_bind_elements(attribute, buffer, i * DC_COLUMN_BYTES, stride);
            attribute->enabled = true;
            attribute->divisor = INSTANCE_SLOTS >> slot & 1;
        }
    }
    return bytes != NULL;
}

static bool share_slots(dc_scene *scene, uint32_t slots, const shelf *places, dc_error *error) {
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot += slot == DC_SLOT_MATRIX ? 4 : 1) {
        if (slots >> slot & 1 && any_draw_enables(scene, slot) &&
            !merge_slots(scene, 0, scene->draw_count - 1, slot, slot == DC_SLOT_MATRIX ? 4 : 1,
                         places, error)) {
            return false;
        }
    }
    return true;
}

static bool share_instances(dc_scene *scene, bool *changed, dc_error *error) {
    shelf places = {0};
    for (uint32_t d = 0; d < scene->draw_count; d++) {
        dc_draw *draw = &scene->draws[d];
        shelve(&places, d, d, dc_instance_reach(draw));
        for (uint32_t p = 0; p < draw->part_count; p++) {
            draw->parts[p].base_instance += (uint32_t)places.firsts[d];
        }
    }
    *changed = scene->draw_count > 1;
    return !*changed || share_slots(scene, INSTANCE_SLOTS, &places, error);
}

static uint32_t first_draw_of_mesh(const dc_scene *scene, const dc_draw *draw) {
    const dc_attribute *position = &draw->attributes[DC_SLOT_POSITION];
    for (uint32_t d = 0;; d++) {
        const dc_draw *other = &scene->draws[d];
        const dc_attribute *its = &other->attributes[DC_SLOT_POSITION];
        if (its->buffer == position->buffer && its->offset == position->offset &&
            other->index_size == draw->index_size && other->index_buffer == draw->index_buffer &&
            dc_mesh_vertex_count(scene, other) == dc_mesh_vertex_count(scene, draw)) {
            return d;
        }
    }
}

static bool share_meshes(dc_scene *scene, bool *changed, dc_error *error) {
    shelf vertices = {0};
    shelf indices = {0};
    for (uint32_t d = 0; d < scene->draw_count; d++) {
        const dc_draw *draw = &scene->draws[d];
        const uint32_t same_as = first_draw_of_mesh(scene, draw);
        shelve(&vertices, d, same_as, dc_mesh_vertex_count(scene, draw));
        shelve(&indices, d, same_as, dc_mesh_index_count(scene, draw));
        *changed |= same_as > 0;
    }
    if (!*changed) {
        return true;
    }
    uint32_t buffer;
    uint32_t *shared =
        (void *)dc_scene_add_buffer(scene, NULL, indices.total * sizeof *shared, &buffer, error);
    for (uint32_t d = 0; shared && d < scene->draw_count; d++) {
        dc_draw *draw = &scene->draws[d];
        for (uint64_t i = 0; i < indices.counts[d]; i++) {
            shared[indices.firsts[d] + i] = dc_mesh_index(scene, draw, i);
        }
        for (uint32_t p = 0; p < draw->part_count; p++) {
            dc_part *part = &draw->parts[p];
            const uint64_t first_index = part->index_offset / DC_MAX(draw->index_size, 1);
            part->index_offset = (indices.firsts[d] + first_index) * sizeof *shared;
            part->base_vertex += (int32_t)vertices.firsts[d];
        }
        draw->index_buffer = buffer;
        draw->index_size = draw->index_size ? sizeof *shared : 0;
    }
    return shared && share_slots(scene, ~INSTANCE_SLOTS, &vertices, error);
}

static bool interleave(dc_scene *scene, bool *changed, dc_error *error) {
    for (uint32_t d = 0; d < scene->draw_count; d++) {
        const dc_draw *draw = &scene->draws[d];
        if (dc_has_instance_matrices(draw) && draw->attributes[DC_SLOT_INSTANCE_COLOR].enabled) {
            shelf places = {0};
            shelve(&places, d, d, dc_instance_reach(draw));
            *changed = true;
            if (!merge_slots(scene, d, d, DC_SLOT_MATRIX, 5, &places, error)) {
                return false;
            }
        }
    }
    return true;
}

/* Adds a part's base vertex into its indices, unless a part with another has them already. */
static bool add_base_vertex(const dc_scene *scene, const dc_draw *draw, const dc_part *part,
                            uint32_t *indices, uint8_t *taken) {
    const uint64_t first = part->index_offset / draw->index_size;
    const uint64_t end = DC_MIN(first + part->count, dc_mesh_index_count(scene, draw));
    for (uint64_t i = first; i < end; i++) {
        const uint32_t index = dc_mesh_index(scene, draw, i) + (uint32_t)part->base_vertex;
        if (taken[i] && indices[i] != index) {
            return false;
        }
        indices[i] = index;
        taken[i] = true;
    }
    return true;
}

/* Rewrites the index buffer of draw `first`, for every draw that uses it. */
static bool make_buffer_global(dc_scene *scene, uint32_t first, bool *possible, dc_error *error) {
    const dc_draw was = scene->draws[first];
    const uint64_t count = dc_mesh_index_count(scene, &was);
    uint32_t buffer;
    uint32_t *indices =
        (void *)dc_scene_add_buffer(scene, NULL, count * sizeof *indices, &buffer, error);
    uint8_t *taken = indices ? dc_allocate(count, 1, error) : NULL;
    for (uint32_t d = first; taken && d < scene->draw_count; d++) {
        dc_draw *draw = &scene->draws[d];
        if (draw->index_size != was.index_size || draw->index_buffer != was.index_buffer) {
            continue;
        }
        for (uint32_t p = 0; p < draw->part_count; p++) {
            dc_part *part = &draw->parts[p];
            *possible = *possible && add_base_vertex(scene, draw, part, indices, taken);
            part->index_offset = part->index_offset / was.index_size * sizeof *indices;
            part->base_vertex = 0;
        }
        draw->index_buffer = buffer;
        draw->index_size = sizeof *indices;
    }
    const bool ok = taken != NULL;
    free(taken);
    return ok;
}

static bool make_indices_global(dc_scene *scene, bool *changed, dc_error *error) {
    for (uint32_t d = 0; d < scene->draw_count; d++) {
        for (uint32_t p = 0; p < scene->draws[d].part_count; p++) {
            *changed |= scene->draws[d].index_size && scene->draws[d].parts[p].base_vertex;
        }
    }
    const uint32_t first_new_buffer = scene->buffer_count;
    for (uint32_t d = 0; *changed && d < scene->draw_count; d++) {
        const dc_draw *draw = &scene->draws[d];
        if (draw->index_size && draw->index_buffer < first_new_buffer &&
            !make_buffer_global(scene, d, changed, error)) {
            return false;
        }
    }
    return true;
}

static bool indices_fit(const dc_scene *scene, const dc_draw *draw, uint32_t size) {
    for (uint64_t i = 0, count = dc_mesh_index_count(scene, draw); i < count; i++) {
        if ((uint64_t)dc_mesh_index(scene, draw, i) >> 8 * size) {
            return false;
        }
    }
    return true;
}

static bool set_index_size(dc_scene *scene, uint32_t size, bool *changed, dc_error *error) {
    for (uint32_t d = 0; d < scene->draw_count; d++) {
        dc_draw *draw = &scene->draws[d];
        if (draw->index_size && draw->index_size != size && indices_fit(scene, draw, size)) {
            *changed = true;
            if (!dc_copy_indices(scene, draw, size, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool apply_choice(dc_scene *scene, dc_layout choice, bool *changed, dc_error *error) {
    switch (choice) {
    case DC_LAYOUT_SHARED_INSTANCES:
        return share_instances(scene, changed, error);
    case DC_LAYOUT_SHARED_MESHES:
        return share_meshes(scene, changed, error);
    case DC_LAYOUT_INTERLEAVED:
        return interleave(scene, changed, error);
    case DC_LAYOUT_GLOBAL_INDICES:
        return make_indices_global(scene, changed, error);
    default:
        return set_index_size(scene, DC_LAYOUT_INDICES_8 / choice, changed, error);
    }
}

bool dc_layout_apply(dc_scene *scene, dc_layout layout, bool *distinct, dc_error *error) {
    /* A program's frame has the layout that it has. */
    *distinct = !layout || (!scene->passes && is_ordinary(scene));
    for (dc_layout choice = 1; *distinct && choice <= layout; choice *= 2) {
        if (layout & choice) {
            *distinct = false;
            if (!apply_choice(scene, choice, distinct, error)) {
                return false;
            }
        }
    }
    return true;
}
