#include "ref/color_by.h"

#include "base/memory.h"
#include "scene/place.h"

#include <stdlib.h>

/* Steps of the golden ratio, and of two other irrationals, as fractions of 2^32. */
#define HUE_STEP 0x9e3779b9U
#define TOP_STEP 0x6a09e667U
#define BOTTOM_STEP 0xbb67ae85U

/* Draws and parts start this far apart in the sequence of colours. */
#define GROUP_STRIDE 1000003U

/* A hue on the colour wheel, between a bright channel and a dim one. */
static void paint(uint8_t pixel[4], uint32_t number) {
    const uint32_t top = 255 - (uint32_t)((uint64_t)(number * TOP_STEP) * 96 >> 32);
    const uint32_t bottom = 16 + (uint32_t)((uint64_t)(number * BOTTOM_STEP) * 96 >> 32);
    const uint64_t hue = (uint64_t)(number * HUE_STEP) * 6;
    const uint32_t sector = (uint32_t)(hue >> 32);
    const uint32_t rise = (uint32_t)((hue & UINT32_MAX) * (top - bottom) >> 32);
    const uint32_t wheel[6] = {top, top - rise, bottom, bottom, bottom + rise, top};
    for (uint32_t channel = 0; channel < 3; channel++) {
        pixel[channel] = (uint8_t)wheel[(sector + 4 * channel) % 6];
    }
    pixel[3] = UINT8_MAX;
}

static uint32_t number_of(const dc_scene *scene, const uint32_t *first_parts, dc_color_key key,
                          dc_pixel_id id) {
    if (key == DC_COLOR_BY_INSTANCE) {
        return dc_place_of(scene, first_parts, id.part, 0).draw * GROUP_STRIDE + id.instance;
    }
    return key == DC_COLOR_BY_PART ? id.part : id.part * GROUP_STRIDE + id.primitive;
}

bool dc_render_color_by(dc_renderer *renderer, const dc_scene *scene, dc_color_key key,
                        dc_image *image, dc_error *error) {
    const size_t area = (size_t)scene->width * scene->height;
    dc_pixel_id *ids = dc_allocate(area, sizeof *ids, error);
    uint32_t *first_parts = ids ? dc_first_parts(scene, error) : NULL;
    const bool ok = first_parts && dc_render(renderer, scene, image, ids, error);
    for (size_t at = 0; ok && key != DC_COLOR_AS_DRAWN && at < area; at++) {
        if (ids[at].part != DC_NO_PART) {
            paint(image->pixels + 4 * at, number_of(scene, first_parts, key, ids[at]));
        }
    }
    free(ids);
    free(first_parts);
    return ok;
}
