#include "scene/texels/fields.h"

#include "base/memory.h"
#include "scene/texels/pixels.h"

#include <GL/gl.h>
#include <GL/glext.h>
#include <string.h>

typedef struct pixel_format {
    uint32_t gl, gl_integer;
    uint8_t count;
    uint8_t sources[4]; /* the component that each channel takes, from 1; 0 for none */
} pixel_format;

static const pixel_format FORMATS[] = {
    {GL_RED, GL_RED_INTEGER, 1, {1, 0, 0, 0}},
    {GL_GREEN, GL_GREEN_INTEGER, 1, {0, 1, 0, 0}},
    {GL_BLUE, GL_BLUE_INTEGER, 1, {0, 0, 1, 0}},
    {GL_ALPHA, GL_ALPHA_INTEGER, 1, {0, 0, 0, 1}},
    {GL_RG, GL_RG_INTEGER, 2, {1, 2, 0, 0}},
    {GL_RGB, GL_RGB_INTEGER, 3, {1, 2, 3, 0}},
    {GL_BGR, GL_BGR_INTEGER, 3, {3, 2, 1, 0}},
    {GL_RGBA, GL_RGBA_INTEGER, 4, {1, 2, 3, 4}},
    {GL_BGRA, GL_BGRA_INTEGER, 4, {3, 2, 1, 4}},
    {GL_ABGR_EXT, 0, 4, {4, 3, 2, 1}},
    {GL_LUMINANCE, GL_LUMINANCE_INTEGER_EXT, 1, {1, 1, 1, 0}},
    {GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA_INTEGER_EXT, 2, {1, 1, 1, 2}},
    {GL_SRGB, 0, 3, {1, 2, 3, 0}}, /* these two are ES 2's */
    {GL_SRGB_ALPHA, 0, 4, {1, 2, 3, 4}},
    {GL_DEPTH_COMPONENT, 0, 1, {1, 0, 0, 0}},
    {GL_STENCIL_INDEX, 0, 1, {0, 1, 0, 0}},
    {GL_DEPTH_STENCIL, 0, 2, {1, 2, 0, 0}},
};

typedef struct pixel_type {
    uint32_t gl;
    dc_channel_kind kind;
    uint8_t size;      /* of a component, or of all of a packed pixel */
    uint8_t widths[4]; /* of a packed pixel's components */
    bool reversed;     /* the first of those is in the lowest bits */
} pixel_type;

static const pixel_type TYPES[] = {
    {GL_UNSIGNED_BYTE, DC_CHANNEL_UNORM, 1, {0}, false},
    {GL_BYTE, DC_CHANNEL_SNORM, 1, {0}, false},
    {GL_UNSIGNED_SHORT, DC_CHANNEL_UNORM, 2, {0}, false},
    {GL_SHORT, DC_CHANNEL_SNORM, 2, {0}, false},
    {GL_UNSIGNED_INT, DC_CHANNEL_UNORM, 4, {0}, false},
    {GL_INT, DC_CHANNEL_SNORM, 4, {0}, false},
    {GL_HALF_FLOAT, DC_CHANNEL_FLOAT, 2, {0}, false},
    {GL_HALF_FLOAT_OES, DC_CHANNEL_FLOAT, 2, {0}, false},
    {GL_FLOAT, DC_CHANNEL_FLOAT, 4, {0}, false},
    {GL_UNSIGNED_BYTE_3_3_2, DC_CHANNEL_UNORM, 1, {3, 3, 2}, false},
    {GL_UNSIGNED_BYTE_2_3_3_REV, DC_CHANNEL_UNORM, 1, {3, 3, 2}, true},
    {GL_UNSIGNED_SHORT_5_6_5, DC_CHANNEL_UNORM, 2, {5, 6, 5}, false},
    {GL_UNSIGNED_SHORT_5_6_5_REV, DC_CHANNEL_UNORM, 2, {5, 6, 5}, true},
    {GL_UNSIGNED_SHORT_4_4_4_4, DC_CHANNEL_UNORM, 2, {4, 4, 4, 4}, false},
    {GL_UNSIGNED_SHORT_4_4_4_4_REV, DC_CHANNEL_UNORM, 2, {4, 4, 4, 4}, true},
    {GL_UNSIGNED_SHORT_5_5_5_1, DC_CHANNEL_UNORM, 2, {5, 5, 5, 1}, false},
    {GL_UNSIGNED_SHORT_1_5_5_5_REV, DC_CHANNEL_UNORM, 2, {5, 5, 5, 1}, true},
    {GL_UNSIGNED_INT_8_8_8_8, DC_CHANNEL_UNORM, 4, {8, 8, 8, 8}, false},
    {GL_UNSIGNED_INT_8_8_8_8_REV, DC_CHANNEL_UNORM, 4, {8, 8, 8, 8}, true},
    {GL_UNSIGNED_INT_10_10_10_2, DC_CHANNEL_UNORM, 4, {10, 10, 10, 2}, false},
    {GL_UNSIGNED_INT_2_10_10_10_REV, DC_CHANNEL_UNORM, 4, {10, 10, 10, 2}, true},
    {GL_UNSIGNED_INT_10F_11F_11F_REV, DC_CHANNEL_FLOAT, 4, {11, 11, 10}, true},
    {GL_UNSIGNED_INT_5_9_9_9_REV, DC_CHANNEL_UINT, 4, {9, 9, 9}, true},
    {GL_UNSIGNED_INT_24_8, DC_CHANNEL_UNORM, 4, {24, 8}, false},
    {GL_FLOAT_32_UNSIGNED_INT_24_8_REV, DC_CHANNEL_FLOAT, 8, {32, 8}, true},
};

static dc_pixel_field component_of(const pixel_type *type, uint32_t component) {
    if (!type->widths[0]) {
        return (dc_pixel_field){(uint8_t)(component * type->size), type->size, 0,
                                (uint8_t)(8 * type->size), type->kind};
    }
    const uint8_t width = type->widths[component];
    uint32_t before = 0;
    for (uint32_t i = 0; i < component; i++) {
        before += type->widths[i];
    }
    const uint32_t shift = type->reversed ? before : 8U * type->size - before - width;
    if (width % 8 == 0 && width != 24) { /* a word of its own, on a little-endian machine */
        return (dc_pixel_field){(uint8_t)(shift / 8), width / 8, 0, width, type->kind};
    }
    return (dc_pixel_field){0, type->size, (uint8_t)shift, width, type->kind};
}

static bool go_together(const pixel_format *format, bool is_integer, const pixel_type *type) {
    const bool has_stencil = type->widths[0] >= 24;
    const size_t packed = strnlen((const char *)type->widths, sizeof type->widths);
    if (has_stencil != (format->gl == GL_DEPTH_STENCIL) ||
        (is_integer && type->kind != DC_CHANNEL_UNORM && type->kind != DC_CHANNEL_SNORM)) {
        return false;
    }
    /* ES lets RGB take this type, and ignores the last two bits. */
    return !packed || packed == format->count ||
           (format->gl == GL_RGB && type->gl == GL_UNSIGNED_INT_2_10_10_10_REV);
}

bool dc_pixel_fields_of(uint32_t gl_format, uint32_t gl_type, dc_pixel_fields *fields) {
    const pixel_format *format = NULL;
    const pixel_type *type = NULL;
    for (size_t i = 0; gl_format && i < DC_COUNT(FORMATS); i++) {
        if (FORMATS[i].gl == gl_format || FORMATS[i].gl_integer == gl_format) {
            format = &FORMATS[i];
        }
    }
    for (size_t i = 0; i < DC_COUNT(TYPES); i++) {
        type = TYPES[i].gl == gl_type ? &TYPES[i] : type;
    }
    if (!format || !type || !go_together(format, format->gl != gl_format, type)) {
        return false;
    }
    const bool has_stencil = gl_format == GL_STENCIL_INDEX || gl_format == GL_DEPTH_STENCIL;
    *fields = (dc_pixel_fields){
        .size = type->size * (type->widths[0] ? 1U : format->count),
        .shares_exponent = gl_type == GL_UNSIGNED_INT_5_9_9_9_REV,
        .is_color = !has_stencil && gl_format != GL_DEPTH_COMPONENT,
        .is_integer = format->gl != gl_format,
    };
    for (int i = 0; i < 4; i++) {
        if (!format->sources[i]) {
            continue;
        }
        dc_pixel_field *field = &fields->channels[i];
        *field = component_of(type, format->sources[i] - 1U);
        const bool is_float = field->kind == DC_CHANNEL_FLOAT && field->width > 8;
        if ((fields->is_integer || (has_stencil && i == 1)) && !is_float) {
            field->kind = field->kind == DC_CHANNEL_SNORM ? DC_CHANNEL_INT : DC_CHANNEL_UINT;
        }
    }
    return true;
}

uint32_t dc_gl_pixel_size(uint32_t gl_format, uint32_t gl_type) {
    dc_pixel_fields fields;
    return dc_pixel_fields_of(gl_format, gl_type, &fields) ? fields.size : 0;
}
