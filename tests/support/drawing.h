/* Small draw lists made by hand, and the reference's image of them. */
#ifndef DC_TESTS_DRAWING_H
#define DC_TESTS_DRAWING_H

#include "ref/render.h"

dc_scene *empty_scene(uint32_t width, uint32_t height);

/* Binds a copy of `count` elements of so many floats each. */
void bind_floats(dc_scene *scene, dc_draw *draw, dc_slot slot, const float *values, uint32_t count,
                 uint32_t components, uint32_t divisor);

/* A draw with one part and no indices, whose positions are clip coordinates: four floats each. */
dc_draw *add_clip_space_draw(dc_scene *scene, dc_mode mode, const float *positions, uint32_t count);

/* The same, with each vertex's x and y in pixels from the top left corner, and z from -1 to 1. */
dc_draw *add_pixel_draw(dc_scene *scene, dc_mode mode, const float *xyz, uint32_t count);

/* `options` and `ids` may be NULL. */
dc_image reference_image(const dc_scene *scene, const dc_renderer_options *options,
                         dc_pixel_id *ids);

/* Colours and ids, for every instruction set and several thread counts. Frees the scene. */
void assert_same_everywhere(dc_scene *scene);

#endif
