/* Pixels are converted in runs, one channel at a time, through doubles: those hold every value of
 * every type. Pixels of plain bytes are only rearranged. */
#include "scene/texels/pixels.h"

#include "base/memory.h"
#include "scene/texels/fields.h"
#include "scene/texels/small_float.h"

#define RUN 256

typedef struct pixel_run {
    double channels[4][RUN];
    size_t count;
} pixel_run;

static uint32_t low_bits(uint32_t width) {
    return UINT32_MAX >> (32 - width);
}

static uint32_t read_word(const uint8_t *bytes, uint32_t size) {
    uint16_t half;
    uint32_t word;
    switch (size) {
    case 1:
        return *bytes;
    case 2:
        memcpy(&half, bytes, sizeof half);
        return half;
    default:
        memcpy(&word, bytes, sizeof word);
        return word;
    }
}

static void add_to_word(uint8_t *bytes, uint32_t size, uint32_t bits) {
    const uint32_t word = read_word(bytes, size) | bits;
    if (size == 1) {
        *bytes = (uint8_t)word;
    } else if (size == 2) {
        memcpy(bytes, &(uint16_t){(uint16_t)word}, 2);
    } else {
        memcpy(bytes, &word, 4);
    }
}

static double value_of(dc_pixel_field field, uint32_t bits) {
    const uint32_t spare = 32U - field.width;
    const int32_t extended = (int32_t)(bits << spare) >> spare;
    float wide;
    switch (field.kind) {
    case DC_CHANNEL_UNORM:
        return bits / (double)low_bits(field.width);
    case DC_CHANNEL_SNORM:
        return DC_MAX(extended / (double)(low_bits(field.width) >> 1), -1);
    case DC_CHANNEL_INT:
        return extended;
    case DC_CHANNEL_UINT:
        return bits;
    default:
        if (field.width < 32) {
            return field.width == 16 ? dc_half_decode(bits)
                                     : dc_small_float_decode(bits, field.width - 5U);
        }
        memcpy(&wide, &bits, sizeof wide);
        return wide;
    }
}

/* NaN becomes 0. */
static uint32_t nearest_integer(double value, double low, double high) {
    return isnan(value) ? 0 : (uint32_t)llrint(DC_MIN(DC_MAX(value, low), high));
}

static uint32_t float_bits(float value, uint32_t width) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (width == 32) {
        return bits;
    }
    if (width == 16) {
        return (bits >> 16 & 0x8000) | dc_small_float_encode(value, 10);
    }
    /* With no sign: what is finite stays so (2.3.4.3). */
    bits = value < 0 ? 0 : dc_small_float_encode(value, width - 5);
    return isfinite(value) ? DC_MIN(bits, (31U << (width - 5)) - 1) : bits;
}

static uint32_t bits_of(dc_pixel_field field, double value) {
    const double largest = low_bits(field.width);
    const double largest_signed = low_bits(field.width) >> 1;
    switch (field.kind) {
    case DC_CHANNEL_UNORM:
        return nearest_integer(value * largest, 0, largest);
    case DC_CHANNEL_SNORM:
        return nearest_integer(value * largest_signed, -largest_signed, largest_signed);
    case DC_CHANNEL_INT:
        return nearest_integer(value, -largest_signed - 1, largest_signed);
    case DC_CHANNEL_UINT:
        return nearest_integer(value, 0, largest);
    default:
        return float_bits((float)value, field.width);
    }
}

static void read_run(const dc_pixel_fields *fields, const uint8_t *pixels, pixel_run *run) {
    for (int channel = 0; channel < 4; channel++) {
        const dc_pixel_field field = fields->channels[channel];
        double *values = run->channels[channel];
        for (size_t i = 0; !field.width && i < run->count; i++) {
            values[i] = channel == 3;
        }
        for (size_t i = 0; field.width && i < run->count; i++) {
            const uint32_t word = read_word(pixels + i * fields->size + field.offset, field.size);
            values[i] = value_of(field, word >> field.shift & low_bits(field.width));
            if (fields->shares_exponent) {
                values[i] = ldexp(values[i], (int)(word >> 27) - 24);
            }
        }
    }
}

/* Leaves the three mantissas in the run, and returns their exponent (8.5.2). */
static uint32_t share_exponent(pixel_run *run, size_t i) {
    double largest = 0x1p-16;
    for (int channel = 0; channel < 3; channel++) {
        double *value = &run->channels[channel][i];
        *value = *value > 0 ? DC_MIN(*value, 511 * 0x1p7) : 0;
        largest = DC_MAX(largest, *value);
    }
    int exponent = ilogb(largest) + 16;
    exponent += ldexp(largest, 24 - exponent) + 0.5 >= 512;
    for (int channel = 0; channel < 3; channel++) {
        run->channels[channel][i] = floor(ldexp(run->channels[channel][i], 24 - exponent) + 0.5);
    }
    return (uint32_t)exponent;
}

/* Luminance takes red, and not green or blue. */
static bool is_written(const dc_pixel_fields *fields, int channel) {
    const dc_pixel_field *field = &fields->channels[channel];
    const dc_pixel_field *red = &fields->channels[0];
    return field->width && (channel == 0 || !red->width || field->offset != red->offset ||
                            field->shift != red->shift);
}

static void write_run(const dc_pixel_fields *fields, pixel_run *run, uint8_t *pixels) {
    memset(pixels, 0, run->count * fields->size);
    for (size_t i = 0; fields->shares_exponent && i < run->count; i++) {
        add_to_word(pixels + i * 4, 4, share_exponent(run, i) << 27);
    }
    for (int channel = 0; channel < 4; channel++) {
        const dc_pixel_field field = fields->channels[channel];
        const size_t count = is_written(fields, channel) ? run->count : 0;
        for (size_t i = 0; i < count; i++) {
            const uint32_t bits = bits_of(field, run->channels[channel][i]) & low_bits(field.width);
            add_to_word(pixels + i * fields->size + field.offset, field.size, bits << field.shift);
        }
    }
}

static bool same_type(dc_pixel_field a, dc_pixel_field b) {
    return a.width == b.width && a.kind == b.kind && a.width == 8 * a.size && b.width == 8 * b.size;
}

/* Whether each channel that is written comes from a word of its own type, or is missing. */
static bool only_moves(const dc_pixel_fields *from, const dc_pixel_fields *to) {
    for (int i = 0; i < 4; i++) {
        const dc_pixel_field source = from->channels[i].width ? from->channels[i] : to->channels[i];
        if (is_written(to, i) && !same_type(source, to->channels[i])) {
            return false;
        }
    }
    return to->is_color;
}

static void move_words(const uint8_t *from, size_t from_step, uint8_t *to, size_t to_step,
                       size_t size, size_t count) {
    for (size_t i = 0; size == 1 && i < count; i++) {
        to[i * to_step] = from[i * from_step];
    }
    for (size_t i = 0; size == 2 && i < count; i++) {
        memcpy(to + i * to_step, from + i * from_step, 2);
    }
    for (size_t i = 0; size == 4 && i < count; i++) {
        memcpy(to + i * to_step, from + i * from_step, 4);
    }
}

static void move_run(const dc_pixel_fields *from, const uint8_t *pixels, const dc_pixel_fields *to,
                     uint8_t *converted, size_t count) {
    for (int i = 0; i < 4; i++) {
        const dc_pixel_field field = to->channels[i];
        if (is_written(to, i)) {
            const uint32_t missing = bits_of(field, i == 3);
            const bool present = from->channels[i].width;
            move_words(present ? pixels + from->channels[i].offset : (const uint8_t *)&missing,
                       present ? from->size : 0, converted + field.offset, to->size, field.size,
                       count);
        }
    }
}

static void convert(const dc_pixel_fields *from, const uint8_t *pixels, const dc_pixel_fields *to,
                    uint8_t *converted, size_t count) {
    const bool moves = only_moves(from, to);
    pixel_run run;
    for (size_t first = 0; first < count; first += RUN) {
        run.count = DC_MIN(count - first, RUN);
        if (moves) {
            move_run(from, pixels + first * from->size, to, converted + first * to->size,
                     run.count);
        } else {
            read_run(from, pixels + first * from->size, &run);
            write_run(to, &run, converted + first * to->size);
        }
    }
}

bool dc_pixels_store(const dc_texel_format *format, uint32_t gl_format, uint32_t gl_type,
                     const void *pixels, size_t count, void *stored, dc_error *error) {
    dc_pixel_fields from;
    dc_pixel_fields to;
    if (format->block_side != 1 || !dc_pixel_fields_of(gl_format, gl_type, &from) ||
        !dc_pixel_fields_of(format->gl_format, format->gl_type, &to) ||
        from.is_color != to.is_color || from.is_integer != to.is_integer) {
        return dc_fail(error, "%s cannot take pixels of format 0x%04X and type 0x%04X",
                       format->name, gl_format, gl_type);
    }
    if (gl_format == format->gl_format && gl_type == format->gl_type) {
        memcpy(stored, pixels, count * to.size);
    } else {
        convert(&from, pixels, &to, stored, count);
    }
    return true;
}

/* A texel in the format's layout, as a pixel. */
static dc_pixel_fields fields_of_layout(const dc_texel_format *format) {
    dc_pixel_fields fields = {.size = dc_texel_size(format), .is_color = true};
    const uint8_t size = format->layout == DC_TEXELS_RGBA8 ? 1 : 4;
    const dc_channel_kind wide = dc_format_is_integer(format) ? format->kind : DC_CHANNEL_FLOAT;
    for (uint32_t i = 0; i < fields.size / size; i++) {
        fields.channels[i] = (dc_pixel_field){(uint8_t)(i * size), size, 0, (uint8_t)(8 * size),
                                              size == 1 ? DC_CHANNEL_UNORM : wide};
    }
    return fields;
}

void dc_texels_decode(const dc_texel_format *format, const uint8_t *stored, size_t count,
                      void *texels, uint8_t *stencil) {
    dc_pixel_fields all;
    const bool known = dc_pixel_fields_of(format->gl_format, format->gl_type, &all);
    assert(known && format->block_side == 1);
    (void)known;

    dc_pixel_fields held = all;
    for (int i = 0; i < 4; i++) {
        held.channels[i] = format->held[i] <= DC_SWIZZLE_ALPHA ? all.channels[format->held[i]]
                                                               : (dc_pixel_field){0};
    }
    if (format->depth_bits == 24 && !format->stencil_bits) { /* the top of its word */
        held.channels[0] = (dc_pixel_field){0, 4, 8, 24, DC_CHANNEL_UNORM};
    }
    const dc_pixel_fields layout = fields_of_layout(format);
    convert(&held, stored, &layout, texels, count);
    if (format->depth_bits && format->kind == DC_CHANNEL_FLOAT) { /* GL clamps these too (8.5) */
        for (float *depth = texels; depth < (float *)texels + count; depth++) {
            *depth = *depth > 0 ? DC_MIN(*depth, 1) : 0;
        }
    }
    if (format->stencil_bits) {
        move_words(stored + all.channels[1].offset, all.size, stencil, 1, 1, count);
    }
}
