#include "tests/support/testing.h"

#include "base/file.h"
#include "tests/support/random_surface.h"

#include <GL/gl.h>
#include <GL/glext.h>
#include <math.h>

const dc_texel_format *random_format(dc_random *random) {
    static const char *const usual[] = {"rgba8", "srgb8_alpha8", "rgba16f", "rgb8"};
    uint32_t count = 0;
    while (dc_texel_format_at(count)->block_side == 1) {
        count++;
    }
    return dc_random_below(random, 2) ? dc_texel_format_named(usual[dc_random_below(random, 4)])
                                      : dc_texel_format_at(dc_random_below(random, count));
}

const dc_texel_format *random_color_format(dc_random *random) {
    const dc_texel_format *format;
    do {
        format = random_format(random);
    } while (format->depth_bits || format->stencil_bits);
    return format;
}

static void store_random_texel(dc_random *random, const dc_texel_format *format, uint8_t *stored) {
    float floats[4];
    uint8_t bytes[4];
    for (int i = 0; i < 4; i++) {
        floats[i] = (float)dc_random_between(random, 0, 1);
        bytes[i] = (uint8_t)dc_random_below(random, 100);
    }
    dc_error error;
    if (dc_format_is_integer(format)) {
        assert_ok(
            dc_pixels_store(format, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, bytes, 1, stored, &error));
    } else if (format->depth_bits || format->stencil_bits) {
        assert_ok(dc_pixels_store(format, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV,
                                  floats, 1, stored, &error));
    } else {
        assert_ok(dc_pixels_store(format, GL_RGBA, GL_FLOAT, floats, 1, stored, &error));
    }
}

uint32_t add_random_surface(dc_scene *scene, dc_random *random, dc_surface_kind kind,
                            const dc_texel_format *format, const uint32_t size[3], bool mipmaps) {
    dc_error error;
    uint32_t index;
    dc_surface *surface = dc_scene_add_surface(scene, &index, &error);
    assert_ok(surface);
    surface->kind = kind;
    surface->format = format;
    dc_surface_level level = {.width = size[0], .height = size[1], .layers = size[2]};
    for (bool more = true; more;) {
        const size_t count = (size_t)level.width * level.height * level.layers;
        uint32_t buffer;
        uint8_t *stored =
            dc_scene_add_buffer(scene, NULL, count * format->block_bytes, &buffer, &error);
        assert_ok(stored);
        for (size_t i = 0; i < count; i++) {
            store_random_texel(random, format, stored + i * format->block_bytes);
        }
        level.stored = stored;
        surface->levels[surface->level_count++] = level;
        const bool has_slices = kind == DC_SURFACE_3D && level.layers > 1;
        more = mipmaps && (level.width > 1 || level.height > 1 || has_slices);
        level.width -= level.width > 1 ? (level.width + 1) / 2 : 0;
        level.height -= level.height > 1 ? (level.height + 1) / 2 : 0;
        level.layers /= has_slices ? 2 : 1;
    }
    assert_ok(dc_surface_decode(scene, surface, &error));
    return index;
}

void read_held_texel(const dc_texel_format *format, const void *texels, size_t number, bool srgb,
                     double color[4]) {
    const uint8_t *bytes = (const uint8_t *)texels + number * dc_texel_size(format);
    union {
        float floats[4];
        int32_t ints[4];
        uint32_t words[4];
    } held = {{0, 0, 0, 1}};
    memcpy(&held, bytes, dc_texel_size(format));
    for (int i = 0; i < 4; i++) {
        color[i] = format->layout == DC_TEXELS_RGBA8 ? bytes[i] / 255.0
                   : format->kind == DC_CHANNEL_INT  ? held.ints[i]
                   : format->kind == DC_CHANNEL_UINT ? held.words[i]
                                                     : (double)held.floats[i];
        if (srgb && format->srgb && i < 3) {
            color[i] =
                color[i] <= 0.04045 ? color[i] / 12.92 : pow((color[i] + 0.055) / 1.055, 2.4);
        }
    }
}

void hold_color(const dc_texel_format *format, bool srgb, double color[4], double error[4]) {
    const double given[6] = {color[0], color[1], color[2], color[3], 0, 1};
    for (int i = 0; i < 4; i++) {
        const int bits = format->depth_bits ? format->depth_bits : format->bits[i];
        const double largest =
            ldexp(1, bits - (format->kind == DC_CHANNEL_SNORM || format->kind == DC_CHANNEL_INT)) -
            1;
        double value = given[format->held[i]];
        error[i] = 0;
        if (format->held[i] > DC_SWIZZLE_ALPHA) {
            color[i] = value;
            continue;
        }
        if (dc_format_is_integer(format)) {
            value = fmin(fmax(value, format->kind == DC_CHANNEL_INT ? -largest - 1 : 0), largest);
        } else if (format->kind == DC_CHANNEL_FLOAT) {
            value = bits < 16 ? fmax(value, 0) : value;
            const double scale = bits == 9 ? fmax(fmax(given[0], given[1]), given[2]) : fabs(value);
            error[i] = ldexp(fmax(scale, 0x1p-14), bits == 32   ? -23
                                                   : bits == 16 ? -11
                                                   : bits == 9  ? -9
                                                                : 4 - bits);
        } else {
            value = fmin(fmax(value, format->kind == DC_CHANNEL_SNORM ? -1 : 0), 1);
            error[i] = 0.5 / largest + (bits < 8 ? 0.5 / 255 : 0);
        }
        if (srgb && format->srgb && i < 3) {
            value = value < 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
        }
        color[i] = value;
    }
}
