#include "conform/cases/tint.h"

#include "scene/element.h"

#include <math.h>

/* No colour is darker than this, so that each differs from the background. */
#define DARKEST 0.25F
#define TOP_LEVEL (DC_TINT_LEVELS - 1)

dc_attribute dc_tint_format(const dc_case *test) {
    const bool four =
        test->components == DC_COMPONENTS_FOUR || test->components == DC_COMPONENTS_BGRA;
    return (dc_attribute){.enabled = true,
                          .type = (dc_type)test->type,
                          .components = four ? 4 : (uint8_t)test->components,
                          .bgra = test->components == DC_COMPONENTS_BGRA,
                          .normalized = test->conversion == DC_NORMALIZED};
}

uint32_t dc_tint_alignment(const dc_case *test) {
    return dc_element_size(&(dc_attribute){.type = (dc_type)test->type, .components = 1});
}

uint32_t dc_tint_stride(const dc_case *test) {
    const dc_attribute format = dc_tint_format(test);
    const uint32_t size = dc_element_size(&format);
    switch (test->stride) {
    case DC_STRIDE_PADDED:
        return size + dc_tint_alignment(test);
    case DC_STRIDE_INTERLEAVED: /* then a vec2, and room to align that and the next element */
        return (size + 3 + 2 * (uint32_t)sizeof(float) + 7) / 8 * 8;
    case DC_STRIDE_256:
        return 256;
    case DC_STRIDE_2048:
        return 2048;
    case DC_STRIDE_ZERO:
        return 0;
    default:
        return size;
    }
}

/* The levels span the type's whole range, but for the extremes. */
static uint64_t integer_bits(const dc_case *test, uint32_t level, uint32_t width, bool is_signed) {
    const bool halved = width == 32 && !is_signed && !test->extremes;
    const uint64_t largest = (UINT64_C(1) << (width - halved)) - 1;
    uint64_t bits = level * largest / TOP_LEVEL;
    if (width == 2 && is_signed && test->conversion == DC_NORMALIZED) {
        /* Before GL 4.2 these were normalized to other values, except at the two ends. */
        bits = test->extremes && level % 2 ? 0 : largest;
    }
    return is_signed ? bits ^ (largest + 1) / 2 : bits;
}

/* Of a float with five bits of exponent and no sign. The value must be exact in it. */
static uint64_t small_float_bits(double value, int mantissa_width) {
    int exponent;
    const double fraction = frexp(value, &exponent);
    return value == 0 ? 0
                      : (uint64_t)(exponent + 14) << mantissa_width |
                            (uint64_t)ldexp(2 * fraction - 1, mantissa_width);
}

static uint64_t component_bits(const dc_case *test, uint32_t level, uint32_t component) {
    const dc_type type = (dc_type)test->type;
    const double real = (level - TOP_LEVEL / 2.0) / 4;
    union {
        uint64_t bits;
        float as_float;
        double as_double;
    } raw = {0};
    switch (type) {
    case DC_FLOAT:
        raw.as_float = (float)real;
        return raw.bits;
    case DC_DOUBLE:
        raw.as_double = real;
        return raw.bits;
    case DC_HALF_FLOAT:
        return (real < 0 ? 0x8000U : 0) | small_float_bits(fabs(real), 10);
    case DC_FIXED:
        return (uint32_t)(int32_t)(real * 65536);
    case DC_UNSIGNED_INT_10F_11F_11F_REV:
        return small_float_bits(level / 4.0, component < 2 ? 6 : 5) << 11 * component;
    case DC_INT_2_10_10_10_REV:
    case DC_UNSIGNED_INT_2_10_10_10_REV:
        return integer_bits(test, level, component < 3 ? 10 : 2, type == DC_INT_2_10_10_10_REV)
               << 10 * component;
    default:
        return integer_bits(test, level, 8 * dc_tint_alignment(test),
                            type == DC_BYTE || type == DC_SHORT || type == DC_INT);
    }
}

/* Each component takes the levels in an order of its own, in long steps. */
static void encode(const dc_case *test, uint32_t level, uint8_t *bytes) {
    static const uint8_t steps[] = {12, 7, 22, 17};
    const dc_attribute format = dc_tint_format(test);
    const uint32_t size = dc_tint_alignment(test);
    const bool packed = dc_element_size(&format) == size;
    for (uint32_t i = 0; i < format.components; i++) {
        const uint64_t bits =
            component_bits(test, (level * steps[i] + 8 * i + 3) % DC_TINT_LEVELS, i);
        for (uint32_t byte = 0; byte < size; byte++) {
            bytes[(packed ? 0 : i * size) + byte] |= (uint8_t)(bits >> 8 * byte);
        }
    }
}

/* Stretches a component's values over the colours. One that never varies gets a middle one. */
static void fit_component(dc_tints *tints, size_t component) {
    float low = INFINITY;
    float high = -INFINITY;
    for (size_t level = 0; level < DC_TINT_LEVELS; level++) {
        low = fminf(low, tints->values[level][component]);
        high = fmaxf(high, tints->values[level][component]);
    }
    const bool varies = high > low;
    tints->scale[component] = varies ? (1 - DARKEST) / (high - low) : DARKEST;
    tints->bias[component] = varies ? DARKEST - low * tints->scale[component] : 2 * DARKEST;
}

void dc_tints_of(const dc_case *test, dc_tints *tints) {
    const dc_attribute format = dc_tint_format(test);
    *tints = (dc_tints){.scale = {1, 1, 1, 1}};
    for (uint32_t level = 0; level < DC_TINT_LEVELS; level++) {
        encode(test, level, tints->bytes[level]);
        dc_element_decode(&format, tints->bytes[level], tints->values[level]);
    }
    for (size_t i = 0; i < 4; i++) {
        if (test->technique != DC_BY_FIXED_FUNCTION) {
            fit_component(tints, i);
        }
        for (size_t level = 0; level < DC_TINT_LEVELS; level++) {
            tints->colors[level][i] = tints->values[level][i] * tints->scale[i] + tints->bias[i];
        }
    }
}

void dc_builtin_shade(int64_t id, float shade[4]) {
    static const uint32_t moduli[] = {3, 5, 7, 2};
    for (size_t i = 0; i < 4; i++) {
        shade[i] = 1 - (float)((uint32_t)id % moduli[i]) / (float)(2 * (moduli[i] - 1));
    }
}
