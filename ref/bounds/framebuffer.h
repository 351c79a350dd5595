/* Writing colours to an 8-bit framebuffer. What is stored is in whole levels, 0 to 255. */
#ifndef DC_REF_BOUNDS_FRAMEBUFFER_H
#define DC_REF_BOUNDS_FRAMEBUFFER_H

#include "ref/bounds/range.h"
#include "ref/bounds/tolerance.h"

/* It holds the nearest level to any colour in the range, and one more on either side. */
dc_range dc_store_color(dc_range color, const dc_tolerance *tolerance);
dc_range dc_store_background(const dc_scene *scene, const dc_tolerance *tolerance);

/* The two levels around each of the background's channels, with no more room. */
dc_range dc_round_background(const dc_scene *scene, const dc_tolerance *tolerance);

dc_range dc_blend_color(dc_range stored, dc_range color, const dc_tolerance *tolerance);

/* The colour, from 0 to 1, that stored levels stand for. */
dc_vec4 dc_decode_color(dc_vec4 levels, const dc_tolerance *tolerance);

#endif
