#include "results/outlines.h"

#include "base/json.h"
#include "base/memory.h"
#include "scene/place.h"

#include <stdlib.h>

#define MOST_OUTLINED 1000U

json_t *dc_outlines_json(const dc_scene *scene, const dc_pixel_id *instances, size_t count,
                         const char *problem) {
    dc_error error;
    uint32_t *first_parts = dc_first_parts(scene, &error);
    json_t *list = first_parts ? json_array() : NULL;
    for (size_t i = 0; list && i < DC_MIN(count, MOST_OUTLINED); i++) {
        const dc_place place =
            dc_place_of(scene, first_parts, instances[i].part, instances[i].instance);
        list = dc_json_append(list, json_pack("{sI sI sI ss}", "draw", (json_int_t)place.draw,
                                              "part", (json_int_t)place.part, "instance",
                                              (json_int_t)place.instance, "problem", problem));
    }
    free(first_parts);
    return json_pack("{so so*}", "instances", list, "instances_left_out",
                     dc_json_unless((json_int_t)(count - DC_MIN(count, MOST_OUTLINED)), 0));
}
