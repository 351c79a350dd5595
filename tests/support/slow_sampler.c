#include "tests/support/slow_sampler.h"

#include "base/memory.h"
#include "tests/support/random_surface.h"

#include <math.h>
#include <string.h>

/* Table 8.19: the axis and sign of sc, tc and ma. */
static const int FACES[6][3] = {{-3, -2, 1}, {3, -2, -1}, {1, 3, 2},
                                {1, -3, -2}, {1, -2, 3},  {-1, -2, -3}};

static double signed_axis(const double direction[3], int axis) {
    return axis < 0 ? -direction[-axis - 1] : direction[axis - 1];
}

static int face_of(const double direction[3]) {
    int best = 0;
    for (int face = 1; face < 6; face++) {
        best = signed_axis(direction, FACES[face][2]) > signed_axis(direction, FACES[best][2])
                   ? face
                   : best;
    }
    return best;
}

static double on_face(const double direction[3], int face, int axis) {
    return (signed_axis(direction, FACES[face][axis]) / signed_axis(direction, FACES[face][2]) +
            1) /
           2;
}

static int wrap_texel(int texel, int size, dc_wrap wrap) {
    const int in_period = (texel % (2 * size) + 2 * size) % (2 * size);
    switch (wrap) {
    case DC_WRAP_REPEAT:
        return in_period % size;
    case DC_WRAP_CLAMP:
        return DC_MIN(DC_MAX(texel, 0), size - 1);
    case DC_WRAP_MIRROR:
        return in_period < size ? in_period : 2 * size - 1 - in_period;
    case DC_WRAP_MIRROR_ONCE:
        return DC_MIN(texel < 0 ? -1 - texel : texel, size - 1);
    default:
        return texel;
    }
}

static bool is_seamless(const slow_lookup *lookup) {
    return lookup->sampling->seamless && dc_surface_is_cube(lookup->surface->kind);
}

static void cross_to_face(int size, int at[3]) {
    double direction[3];
    for (int i = 0; i < 3; i++) {
        const int axis = FACES[at[2] % 6][i];
        const double value = i < 2 ? (2.0 * at[i] + 1) / size - 1 : 1;
        direction[(axis < 0 ? -axis : axis) - 1] = axis < 0 ? -value : value;
    }
    const int face = face_of(direction);
    at[2] += face - at[2] % 6;
    for (int i = 0; i < 2; i++) {
        at[i] = (int)(on_face(direction, face, i) * size);
    }
}

/* False at a cube's corner. */
static bool read_texel(const slow_lookup *lookup, const dc_surface_level *level, int at[3],
                       double color[4]) {
    const dc_texel_format *format = lookup->surface->format;
    const bool outside[3] = {(uint32_t)at[0] >= level->width, (uint32_t)at[1] >= level->height,
                             (uint32_t)at[2] >= level->layers};
    if (is_seamless(lookup) && outside[0] && outside[1]) {
        return false;
    }
    if (is_seamless(lookup)) {
        cross_to_face((int)level->width, at);
    }
    if (!is_seamless(lookup) && (outside[0] || outside[1] || outside[2])) {
        const dc_texel_format wide = {.layout = DC_TEXELS_RGBA32, .kind = format->kind};
        double given[6] = {[DC_SWIZZLE_ONE] = 1};
        read_held_texel(&wide, lookup->sampling->border, 0, false, given);
        for (int i = 0; i < 4; i++) {
            color[i] = given[format->held[i]];
        }
    } else {
        const size_t number =
            ((size_t)at[2] * level->height + (size_t)at[1]) * level->width + (size_t)at[0];
        read_held_texel(format, level->texels, number, !lookup->sampling->skips_srgb_decode, color);
    }
    if (lookup->sampling->compares) {
        const double difference = lookup->reference - color[0];
        const bool passes[] = {false, difference<0, difference == 0, difference <= 0, difference> 0,
                               difference != 0, difference >= 0, true};
        color[0] = passes[lookup->sampling->compare];
    }
    return true;
}

static bool is_near_whole(double value) {
    return fabs(value - round(value)) < 0.01;
}

static bool filter_level(const slow_lookup *lookup, const double point[3], uint32_t number,
                         dc_filter filter, double color[4]) {
    const dc_surface_level *level = &lookup->surface->levels[number];
    const int size[3] = {(int)level->width, (int)level->height, (int)level->layers};
    int taps[3][2] = {{0}, {0}, {(int)point[2], (int)point[2]}};
    double weights[3] = {0};
    bool is_certain = true;
    for (uint32_t axis = 0; axis < dc_surface_axes(lookup->surface->kind); axis++) {
        const dc_wrap wrap = is_seamless(lookup) ? DC_WRAP_BORDER : lookup->sampling->wrap[axis];
        double at = point[axis] * size[axis] + lookup->offsets[axis];
        if (wrap == DC_WRAP_CLAMP_HALF_BORDER) {
            at = fmin(fmax(at, 0), size[axis] - 1e-6);
        }
        at -= filter == DC_FILTER_LINEAR ? 0.5 : 0;
        is_certain &= (filter == DC_FILTER_LINEAR && lookup->gathered < 0) || !is_near_whole(at);
        weights[axis] = filter == DC_FILTER_LINEAR ? at - floor(at) : 0;
        taps[axis][0] = wrap_texel((int)floor(at), size[axis], wrap);
        taps[axis][1] = wrap_texel((int)floor(at) + (filter == DC_FILTER_LINEAR), size[axis], wrap);
    }
    double corners[8][4] = {{0}};
    int missing = -1;
    for (int i = 0; i < 8; i++) {
        int at[3] = {taps[0][i & 1], taps[1][i >> 1 & 1], taps[2][i >> 2]};
        missing = read_texel(lookup, level, at, corners[i]) ? missing : i % 4;
    }
    for (int channel = 0; channel < 4; channel++) {
        if (missing >= 0) {
            corners[missing][channel] = (corners[0][channel] + corners[1][channel] +
                                         corners[2][channel] + corners[3][channel]) /
                                        3;
            is_certain &= !dc_format_is_integer(lookup->surface->format);
        }
        color[channel] = 0;
        for (int i = 0; i < 8; i++) {
            color[channel] += corners[i][channel] * (i & 1 ? weights[0] : 1 - weights[0]) *
                              (i & 2 ? weights[1] : 1 - weights[1]) *
                              (i & 4 ? weights[2] : 1 - weights[2]);
        }
    }
    for (int i = 0; lookup->gathered >= 0 && i < 4; i++) {
        const dc_swizzle channel = lookup->sampling->compares
                                       ? DC_SWIZZLE_RED
                                       : lookup->sampling->swizzle[lookup->gathered];
        color[i] = channel > DC_SWIZZLE_ALPHA ? channel == DC_SWIZZLE_ONE
                                              : corners[(int[]){2, 3, 1, 0}[i]][channel];
    }
    return is_certain;
}

/* The point within its layer, with the layer last; and the scale factor. */
static double find_point(const slow_lookup *lookup, double point[3]) {
    const dc_surface_kind kind = lookup->surface->kind;
    const dc_surface_level *base = &lookup->surface->levels[lookup->sampling->base_level];
    const double size[3] = {base->width, base->height, base->layers};
    const double *given = lookup->coordinates;
    const uint32_t axes = dc_surface_axes(kind);
    const bool is_cube = dc_surface_is_cube(kind);
    const int face = is_cube ? face_of(given) : 0;
    const double layer =
        fmin(fmax(floor(given[axes + is_cube] + 0.5), 0), size[2] / (is_cube ? 6 : 1) - 1);
    point[2] = (dc_surface_is_array(kind) ? layer : 0) * (is_cube ? 6 : 1) + face;
    double squares[2] = {0};
    for (int axis = 0; axis < (int)axes; axis++) {
        const double unit = kind == DC_SURFACE_RECTANGLE ? size[axis] : 1;
        point[axis] = is_cube ? on_face(given, face, axis) : given[axis] / unit;
        for (int i = 0; i < 2; i++) {
            const double *step = lookup->gradients[i];
            const double moved[3] = {given[0] + step[0] * 1e-6, given[1] + step[1] * 1e-6,
                                     given[2] + step[2] * 1e-6};
            squares[i] += pow(
                (is_cube ? (on_face(moved, face, axis) - point[axis]) * 1e6 : step[axis] / unit) *
                    size[axis],
                2);
        }
    }
    return sqrt(fmax(squares[0], squares[1]));
}

bool slow_look_up(const slow_lookup *lookup, double color[4]) {
    const dc_sampling *sampling = lookup->sampling;
    double point[3] = {0};
    const double scale = find_point(lookup, point);
    if (lookup->gathered >= 0) {
        return filter_level(lookup, point, sampling->base_level, DC_FILTER_LINEAR, color);
    }
    double lod =
        (isnan(lookup->lod) ? log2(scale) : lookup->lod) + sampling->lod_bias + lookup->bias;
    lod = fmin(fmax(lod, sampling->min_lod), sampling->max_lod);
    const dc_filter filter = lod > 0 ? sampling->minify : sampling->magnify;
    bool is_certain = !is_near_whole(2 * lod);
    const uint32_t last = DC_MIN(sampling->max_level, lookup->surface->level_count - 1);
    lod = sampling->mipmap == DC_MIPMAP_NONE      ? 0
          : sampling->mipmap == DC_MIPMAP_NEAREST ? round(lod)
                                                  : lod;
    lod = fmin(sampling->base_level + fmax(lod, 0), last);
    double levels[2][6] = {{[DC_SWIZZLE_ONE] = 1}, {[DC_SWIZZLE_ONE] = 1}};
    is_certain &= filter_level(lookup, point, (uint32_t)floor(lod), filter, levels[0]);
    is_certain &= filter_level(lookup, point, (uint32_t)ceil(lod), filter, levels[1]);
    for (int i = 0; i < 4; i++) {
        const dc_swizzle channel = sampling->swizzle[i];
        color[i] =
            levels[0][channel] + (levels[1][channel] - levels[0][channel]) * (lod - floor(lod));
    }
    return is_certain;
}
