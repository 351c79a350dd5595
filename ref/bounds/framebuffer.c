#include "ref/bounds/framebuffer.h"

#include <math.h>

/* In levels: a colour may pass through a lowp variable or an 8-bit register. */
#define COLOR_ERROR 1.0F
/* In levels: a blender may round its inputs, and one of its two products, to the nearest. */
#define BLEND_ERROR 0.5F
/* A value that is all but a whole level rounds to that level only. */
#define WHOLE_LEVEL_MARGIN 0x1p-6F

/* GL 4.6, 17.3.7. */
static dc_vec4 encode_srgb(dc_vec4 color) {
    for (int i = 0; i < 3; i++) {
        color[i] =
            color[i] < 0.0031308F ? 12.92F * color[i] : 1.055F * powf(color[i], 1 / 2.4F) - 0.055F;
    }
    return color;
}

static dc_vec4 decode_srgb(dc_vec4 color) {
    for (int i = 0; i < 3; i++) {
        color[i] =
            color[i] <= 0.04045F ? color[i] / 12.92F : powf((color[i] + 0.055F) / 1.055F, 2.4F);
    }
    return color;
}

/* For values from 0 up. */
static inline dc_vec4 round_down(dc_vec4 levels) {
    return __builtin_convertvector(__builtin_convertvector(levels, dc_mask4), dc_vec4);
}

/* GL 4.6, 2.3.5.2: conversion may round either way, and dithering picks one of the same two. */
static dc_range round_outwards(dc_range color, float error, const dc_tolerance *tolerance) {
    if (tolerance->srgb) {
        color = (dc_range){encode_srgb(color.low), encode_srgb(color.high)};
    }
    const dc_vec4 zero = dc_vec4_of(0);
    const float margin = error - WHOLE_LEVEL_MARGIN;
    return (dc_range){round_down(dc_vec4_max(color.low * 255 - margin, zero)),
                      255 - round_down(dc_vec4_max(255 - color.high * 255 - margin, zero))};
}

dc_vec4 dc_decode_color(dc_vec4 levels, const dc_tolerance *tolerance) {
    return tolerance->srgb ? decode_srgb(levels * DC_LEVEL) : levels * DC_LEVEL;
}

dc_range dc_store_color(dc_range color, const dc_tolerance *tolerance) {
    return round_outwards(color, COLOR_ERROR, tolerance);
}

static dc_range background_of(const dc_scene *scene) {
    const dc_vec4 color = dc_vec4_load(scene->background);
    return dc_range_clamp((dc_range){color, color});
}

dc_range dc_store_background(const dc_scene *scene, const dc_tolerance *tolerance) {
    return dc_store_color(background_of(scene), tolerance);
}

dc_range dc_round_background(const dc_scene *scene, const dc_tolerance *tolerance) {
    return round_outwards(background_of(scene), 0, tolerance);
}

dc_range dc_blend_color(dc_range stored, dc_range color, const dc_tolerance *tolerance) {
    if (color.high[3] == 0) {
        return stored;
    }
    const dc_range under = {dc_decode_color(stored.low, tolerance),
                            dc_decode_color(stored.high, tolerance)};
    color = dc_range_clamp(dc_range_widen(color, dc_vec4_of(BLEND_ERROR * DC_LEVEL)));
    const float least = color.low[3];
    const float most = color.high[3];
    color.low[3] = color.high[3] = 1;
    const dc_range blended = {dc_vec4_min(dc_vec4_mix(under.low, color.low, least),
                                          dc_vec4_mix(under.low, color.low, most)),
                              dc_vec4_max(dc_vec4_mix(under.high, color.high, least),
                                          dc_vec4_mix(under.high, color.high, most))};
    return round_outwards(blended, BLEND_ERROR, tolerance);
}
