#include "base/memory.h"
#include "scene/assembly.h"
#include "scene/element.h"
#include "scene/place.h"
#include "scene/roles.h"
#include "scene/validate.h"

#include <inttypes.h>

void dc_vertex_range(const dc_draw *draw, const dc_assembly *assembly, int64_t range[2]) {
    uint32_t lowest = draw->index_size ? UINT32_MAX : 0;
    uint32_t highest = draw->index_size ? 0 : assembly->entry_count - 1;
    for (uint32_t entry = 0; draw->index_size && entry < assembly->entry_count; entry++) {
        const uint32_t index = dc_assembly_index(assembly, entry);
        if (!draw->restart || index != draw->restart_index) {
            lowest = DC_MIN(lowest, index);
            highest = DC_MAX(highest, index);
        }
    }
    range[0] = (int64_t)lowest + assembly->base_vertex;
    range[1] = (int64_t)highest + assembly->base_vertex;
}

static bool check_attributes(const dc_scene *scene, const dc_draw *draw, const dc_part *part,
                             const int64_t vertices[2], dc_error *error) {
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        const dc_attribute *attribute = &draw->attributes[slot];
        if (!attribute->enabled || !dc_draw_reads(draw, slot)) {
            continue;
        }
        const uint64_t count = dc_element_count(attribute, scene->buffers[attribute->buffer].size);
        const int64_t first = dc_element_index(attribute, part, vertices[0], 0);
        const int64_t last =
            dc_element_index(attribute, part, vertices[1], part->instance_count - 1);
        if (first < 0 || (uint64_t)last >= count) {
            return dc_fail(error,
                           "a fetch is out of range: it reads %s of %s %" PRId64
                           ", and the buffer holds %" PRIu64,
                           dc_name_input(draw, slot).text,
                           attribute->divisor ? "instance" : "vertex", first < 0 ? first : last,
                           count);
        }
    }
    return true;
}

bool dc_part_check_ranges(const dc_scene *scene, const dc_draw *draw, const dc_part *part,
                          dc_error *error) {
    if (!part->instance_count || !part->count) {
        return true;
    }
    dc_assembly assembly;
    if (!dc_assembly_create(&assembly, scene, draw, part, error)) {
        return false;
    }
    dc_assembly_free(&assembly);
    if (assembly.stored_entries < assembly.entry_count) {
        return dc_fail(error,
                       "a fetch is out of range: it reads %u indices from byte %" PRIu64
                       ", and the buffer holds %u from there",
                       part->count, part->index_offset, assembly.stored_entries);
    }
    int64_t vertices[2];
    dc_vertex_range(draw, &assembly, vertices);
    return vertices[0] > vertices[1] || check_attributes(scene, draw, part, vertices, error);
}

bool dc_scene_check_ranges(const dc_scene *scene, dc_error *error) {
    for (uint32_t d = 0; d < scene->draw_count; d++) {
        const dc_draw *draw = &scene->draws[d];
        for (uint32_t p = 0; p < draw->part_count; p++) {
            if (!dc_part_check_ranges(scene, draw, &draw->parts[p], error)) {
                return dc_fail_in(error, "%s",
                                  dc_place_describe(scene, (dc_place){d, p, DC_ALL}).text);
            }
        }
    }
    return true;
}
