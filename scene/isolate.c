#include "scene/isolate.h"

#include <stdlib.h>

static void skip_instances(dc_draw *draw, uint32_t count) {
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        dc_attribute *attribute = &draw->attributes[slot];
        if (attribute->enabled && attribute->divisor) {
            attribute->offset += (uint64_t)(count / attribute->divisor) * attribute->stride;
        }
    }
}

bool dc_scene_isolate(dc_scene *scene, const dc_scene *original, dc_place place, dc_error *error) {
    uint32_t *first_parts =
        dc_place_check(original, place, error) ? dc_first_parts(original, error) : NULL;
    if (!first_parts) {
        return false;
    }
    uint32_t number = 0;
    for (dc_draw *draw = scene->draws; draw < scene->draws + scene->draw_count; draw++) {
        for (dc_part *part = draw->parts; part < draw->parts + draw->part_count; part++) {
            const dc_place its = dc_place_of(original, first_parts, number++, 0);
            if (!dc_place_includes(place, its.draw, its.part)) {
                part->instance_count = 0;
            } else if (place.instance != DC_ALL) {
                part->instance_count = place.instance < part->instance_count;
            }
        }
        if (place.instance != DC_ALL) {
            skip_instances(draw, place.instance);
        }
    }
    free(first_parts);
    return true;
}
