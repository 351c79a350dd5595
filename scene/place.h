/* Places in a draw list, and what messages call them. */
#ifndef DC_SCENE_PLACE_H
#define DC_SCENE_PLACE_H

#include "scene/draw_list.h"

/* In place of a draw, part or instance: every one, or no particular one. */
#define DC_ALL UINT32_MAX

/* `part` counts within its draw, and `instance` is gl_InstanceID. */
typedef struct dc_place {
    uint32_t draw, part, instance;
} dc_place;

typedef struct dc_place_name {
    char text[160];
} dc_place_name;

/* Such as: instance 7 of part 1 of "tuft". A draw's number is added where the scene has several. */
dc_place_name dc_place_describe(const dc_scene *scene, dc_place place);

/* Fails, saying what there is, unless the scene has such a place. */
bool dc_place_check(const dc_scene *scene, dc_place place, dc_error *error);

static inline bool dc_place_includes(dc_place place, uint32_t draw, uint32_t part) {
    return (place.draw == DC_ALL || place.draw == draw) &&
           (place.part == DC_ALL || place.part == part);
}

/* Whether two parts of one draw give each instance the same triangles. */
bool dc_same_geometry(const dc_part *a, const dc_part *b);

/* Numbers parts through all draws, as dc_pixel_id does: entry d is the number of draw d's first
 * part, and one more entry holds the total. For free(). */
uint32_t *dc_first_parts(const dc_scene *scene, dc_error *error);

/* The place of a part that is numbered so. */
dc_place dc_place_of(const dc_scene *scene, const uint32_t *first_parts, uint32_t part,
                     uint32_t instance);

size_t dc_part_count(const dc_scene *scene);

#endif
