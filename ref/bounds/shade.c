#include "ref/bounds/shade.h"

#include "base/memory.h"
#include "ref/bounds/sampling.h"
#include "ref/bounds/varyings.h"

/* Roundings of a varying's largest value: its division by w, its plane, and the division back. */
#define INTERPOLATION_ROUNDINGS 6
/* Roundings in the fragment shader: reading the varying, and one product. */
#define SHADER_ROUNDINGS 2
/* A fixed-function alpha test compares 8-bit values. */
#define CUTOFF_ERROR DC_LEVEL
/* A derivative is the difference between two pixels of a 2x2 block. */
#define BLOCK_REACH 1.0

/* How to interpolate any varying at one pixel, from its differences to the first corner. */
typedef struct interpolation {
    float weights[2]; /* of the second and third corner */
    float per_x[2], per_y[2];
    float reach;     /* in pixels, enlarged for the curve of perspective */
    float noise;     /* relative to the varying's largest value */
    float magnitude; /* the sum of the weights' magnitudes: 1 inside the primitive */
    double tilt[2];  /* the relative change of 1 / w in a pixel */
    double plain_reach;
} interpolation;

/* 1 / w changes by this share of itself in a pixel. */
static double total_tilt(const interpolation *at) {
    return fabs(at->tilt[0]) + fabs(at->tilt[1]);
}

/* A varying strays within `reach` of a pixel as far as its tangent does within the result. */
static float curved_reach(double reach, double tilt) {
    return (float)(reach * tilt < 1 ? DC_MIN(reach / (1 - reach * tilt), DC_UNBOUNDED)
                                    : DC_UNBOUNDED);
}

static interpolation interpolation_at(const dc_primitive *primitive, const dc_tolerance *tolerance,
                                      dc_point at) {
    const dc_plane *planes = primitive->weights;
    const double weights[3] = {dc_plane_at(&planes[0], at), dc_plane_at(&planes[1], at),
                               dc_plane_at(&planes[2], at)};
    /* What is left of it after clipping may cover a pixel though its own snapped corners lie in a
     * line. The weights, and their rounding, then have no bound. */
    const bool collapsible = primitive->clipped && primitive->projected &&
                             dc_primitive_is_triangle(primitive) &&
                             primitive->distortion >= DC_UNBOUNDED - 1;
    const double sum = weights[0] + weights[1] + weights[2];
    if (primitive->degenerate || collapsible || !(sum > 0)) {
        /* Otherwise a varying that is the same at all corners keeps its value. */
        return (interpolation){.per_x = {1, 0},
                               .per_y = {0, 1},
                               .reach = (float)DC_UNBOUNDED,
                               .noise = collapsible
                                            ? (float)DC_UNBOUNDED
                                            : SHADER_ROUNDINGS * tolerance->fragment_rounding,
                               .magnitude = 1,
                               .plain_reach = DC_UNBOUNDED};
    }
    const double w = 1 / sum;
    interpolation result;
    result.tilt[0] = (planes[0].per_x + planes[1].per_x + planes[2].per_x) * w;
    result.tilt[1] = (planes[0].per_y + planes[1].per_y + planes[2].per_y) * w;
    for (int i = 0; i < 2; i++) {
        const double weight = weights[i + 1] * w;
        result.weights[i] = (float)weight;
        result.per_x[i] = (float)(planes[i + 1].per_x * w - weight * result.tilt[0]);
        result.per_y[i] = (float)(planes[i + 1].per_y * w - weight * result.tilt[1]);
    }
    result.plain_reach = dc_primitive_reach(primitive, tolerance, at);
    result.reach = curved_reach(result.plain_reach, total_tilt(&result));
    const double magnitude = (fabs(weights[0]) + fabs(weights[1]) + fabs(weights[2])) * w;
    /* A plane that is evaluated from the window's corner cancels this much. */
    const double from_corner = fabs(result.tilt[0]) * tolerance->half_width +
                               fabs(result.tilt[1]) * tolerance->half_height;
    result.magnitude = (float)magnitude;
    result.noise =
        (float)(INTERPOLATION_ROUNDINGS * DC_FLOAT_ROUNDING * (magnitude + from_corner)) +
        SHADER_ROUNDINGS * tolerance->fragment_rounding;
    return result;
}

typedef struct varying {
    dc_vec4 value, error;
    dc_vec4 per_x, per_y;
    dc_vec4 noise;
} varying;

static inline varying interpolate(const interpolation *at, const dc_vec4 corners[3]) {
    const dc_vec4 second = corners[1] - corners[0];
    const dc_vec4 third = corners[2] - corners[0];
    const dc_vec4 largest = dc_vec4_max(
        dc_vec4_max(dc_vec4_abs(corners[0]), dc_vec4_abs(corners[1])), dc_vec4_abs(corners[2]));
    varying result = {
        .value = corners[0] + second * at->weights[0] + third * at->weights[1],
        .per_x = dc_vec4_abs(second * at->per_x[0] + third * at->per_x[1]),
        .per_y = dc_vec4_abs(second * at->per_y[0] + third * at->per_y[1]),
        .noise = largest * at->noise,
    };
    result.error = (result.per_x + result.per_y) * at->reach + result.noise;
    return result;
}

/* Bounds the larger of a varying's two derivatives, wherever a driver may take them. */
static dc_range bound_change(const dc_primitive *primitive, const interpolation *at,
                             const varying *coordinates) {
    const double reach = at->plain_reach + BLOCK_REACH;
    const double tilt = total_tilt(at);
    if (!(reach * tilt < 1) || primitive->distortion > 1) {
        return (dc_range){dc_vec4_of(0), dc_vec4_of((float)DC_UNBOUNDED)};
    }
    const dc_vec4 slope = coordinates->per_x + coordinates->per_y;
    const dc_vec4 drift = slope * curved_reach(reach, tilt);
    const dc_vec4 across = drift * (float)fabs(at->tilt[0]);
    const dc_vec4 down = drift * (float)fabs(at->tilt[1]);
    const dc_range exact = {dc_vec4_max(coordinates->per_x - across, coordinates->per_y - down) /
                                (float)(1 + reach * tilt),
                            dc_vec4_max(coordinates->per_x + across, coordinates->per_y + down) /
                                (float)(1 - reach * tilt)};
    return dc_range_widen(exact,
                          exact.high * (float)(2 * primitive->distortion) + 2 * coordinates->noise);
}

static void look_up(const dc_bounded_scene *bounded, const dc_sampler *sampler,
                    const varying *coordinates, const dc_range *change, int first,
                    dc_palette *palette) {
    if (!sampler->enabled) {
        palette->ranges[0] = (dc_range){dc_vec4_of(1), dc_vec4_of(1)};
        palette->count = 1;
        return;
    }
    dc_lookup_bounds lookup;
    for (int i = 0; i < 2; i++) {
        lookup.centre[i] = coordinates->value[first + i];
        lookup.error[i] = coordinates->error[first + i];
        lookup.least_change[i] = change->low[first + i];
        lookup.most_change[i] = change->high[first + i];
    }
    dc_bound_lookup(bounded->scene, sampler, &bounded->tolerance, &lookup, palette);
}

static dc_range lay_over(dc_range base, dc_range overlay) {
    const float least = overlay.low[3];
    const float most = overlay.high[3];
    dc_range mixed = {dc_vec4_min(dc_vec4_mix(base.low, overlay.low, least),
                                  dc_vec4_mix(base.low, overlay.low, most)),
                      dc_vec4_max(dc_vec4_mix(base.high, overlay.high, least),
                                  dc_vec4_mix(base.high, overlay.high, most))};
    mixed.low[3] = base.low[3];
    mixed.high[3] = base.high[3];
    return mixed;
}

static void bound_texel(const dc_primitive *primitive, const dc_bounded_scene *bounded,
                        const interpolation *at, dc_palette *texels) {
    const dc_draw *draw = primitive->part->draw;
    const varying coordinates = interpolate(at, primitive->varyings.coordinates);
    dc_range change = {0};
    if (dc_sampler_has_detail(&draw->texture) || dc_sampler_has_detail(&draw->overlay)) {
        change = bound_change(primitive, at, &coordinates);
    }
    if (!draw->overlay.enabled) {
        look_up(bounded, &draw->texture, &coordinates, &change, 0, texels);
        return;
    }
    dc_palette base;
    dc_palette overlay;
    look_up(bounded, &draw->texture, &coordinates, &change, 0, &base);
    look_up(bounded, &draw->overlay, &coordinates, &change, 2, &overlay);
    texels->count = 0;
    for (uint32_t i = 0; i < base.count; i++) {
        for (uint32_t j = 0; j < overlay.count; j++) {
            dc_palette_add(texels, lay_over(base.ranges[i], overlay.ranges[j]));
        }
    }
}

/* A texel is never negative, but a colour may be. */
static inline dc_range modulate(dc_range color, dc_range texel) {
    return (dc_range){dc_vec4_min(color.low * texel.low, color.low * texel.high),
                      dc_vec4_max(color.high * texel.high, color.high * texel.low)};
}

/* Drops the ranges that the cutoff surely discards, and finishes the rest. */
static dc_certainty apply_cutoff(const dc_draw *draw, dc_palette *palette) {
    const float cutoff = draw->alpha_cutoff;
    bool may_discard = false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < palette->count; i++) {
        dc_range range = palette->ranges[i];
        if (cutoff > 0) {
            may_discard |= !(range.low[3] >= cutoff + CUTOFF_ERROR);
            if (range.high[3] < cutoff - CUTOFF_ERROR) {
                continue;
            }
            range.low[3] = DC_MAX(range.low[3], cutoff - CUTOFF_ERROR);
        }
        if (draw->alpha == DC_ALPHA_OPAQUE) {
            range.low[3] = range.high[3] = 1;
        }
        palette->ranges[kept++] = dc_range_clamp(range);
    }
    palette->count = kept;
    return !kept ? DC_ALWAYS : may_discard ? DC_MAYBE : DC_NEVER;
}

dc_certainty dc_bound_color(dc_primitive *primitive, const dc_bounded_scene *bounded, dc_point at,
                            dc_palette *palette) {
    const dc_draw *draw = primitive->part->draw;
    const dc_varyings *varyings = dc_primitive_varyings(primitive, bounded);
    const interpolation here = interpolation_at(primitive, &bounded->tolerance, at);
    const varying shaded = interpolate(&here, varyings->colors);
    const dc_range color = dc_range_widen((dc_range){shaded.value, shaded.value},
                                          shaded.error + varyings->color_error * here.magnitude);
    if (draw->texture.enabled || draw->overlay.enabled) {
        bound_texel(primitive, bounded, &here, palette);
        for (uint32_t i = 0; i < palette->count; i++) {
            palette->ranges[i] = modulate(color, palette->ranges[i]);
        }
    } else {
        palette->ranges[0] = color;
        palette->count = 1;
    }
    return apply_cutoff(draw, palette);
}
