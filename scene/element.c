#include "scene/element.h"

#include "scene/texels/small_float.h"

#include <string.h>

static const struct {
    const char *name;
    uint8_t size; /* of a component, or of all of a packed element */
    bool packed, is_signed;
} TYPES[DC_TYPE_COUNT] = {
    [DC_FLOAT] = {"f32", 4, false, true},
    [DC_BYTE] = {"i8", 1, false, true},
    [DC_UNSIGNED_BYTE] = {"u8", 1, false, false},
    [DC_SHORT] = {"i16", 2, false, true},
    [DC_UNSIGNED_SHORT] = {"u16", 2, false, false},
    [DC_INT] = {"i32", 4, false, true},
    [DC_UNSIGNED_INT] = {"u32", 4, false, false},
    [DC_HALF_FLOAT] = {"f16", 2, false, true},
    [DC_DOUBLE] = {"f64", 8, false, true},
    [DC_FIXED] = {"fixed", 4, false, true},
    [DC_INT_2_10_10_10_REV] = {"i2_10_10_10", 4, true, true},
    [DC_UNSIGNED_INT_2_10_10_10_REV] = {"u2_10_10_10", 4, true, false},
    [DC_UNSIGNED_INT_10F_11F_11F_REV] = {"f10_11_11", 4, true, false},
};

const char *dc_type_name(dc_type type) {
    return TYPES[type].name;
}

uint32_t dc_element_size(const dc_attribute *attribute) {
    return TYPES[attribute->type].size *
           (TYPES[attribute->type].packed ? 1U : attribute->components);
}

uint64_t dc_element_count(const dc_attribute *attribute, uint64_t buffer_size) {
    const uint32_t size = dc_element_size(attribute);
    if (attribute->offset > buffer_size || buffer_size - attribute->offset < size) {
        return 0;
    }
    return attribute->stride ? (buffer_size - attribute->offset - size) / attribute->stride + 1
                             : UINT64_MAX;
}

/* The low `width` bits of `bits` as an integer, normalized as in GL 4.2 and ES 3 (2.3.5.1). */
static float integer(uint64_t bits, uint32_t width, bool is_signed, bool normalized) {
    const int64_t range = INT64_C(1) << width;
    int64_t value = (int64_t)(bits & (uint64_t)(range - 1));
    const int64_t largest = (is_signed ? range / 2 : range) - 1;
    if (value > largest) {
        value -= range;
    }
    if (!normalized) {
        return (float)value;
    }
    return value < -largest ? -1.0F : (float)((double)value / (double)largest);
}

static float component(const dc_attribute *attribute, const uint8_t *bytes, uint32_t index) {
    const uint32_t size = TYPES[attribute->type].size;
    const bool is_signed = TYPES[attribute->type].is_signed;
    const uint8_t *first = TYPES[attribute->type].packed ? bytes : bytes + (size_t)index * size;
    union {
        uint64_t bits;
        double as_double;
    } raw = {0};
    for (uint32_t i = 0; i < size; i++) {
        raw.bits |= (uint64_t)first[i] << 8 * i;
    }
    switch (attribute->type) {
    case DC_DOUBLE:
        return (float)raw.as_double;
    case DC_HALF_FLOAT:
        return dc_half_decode((uint32_t)raw.bits);
    case DC_FIXED:
        return integer(raw.bits, 32, true, false) / 65536;
    case DC_UNSIGNED_INT_10F_11F_11F_REV:
        return index < 3
                   ? dc_small_float_decode((uint32_t)raw.bits >> 11 * index, index < 2 ? 6 : 5)
                   : 1;
    case DC_INT_2_10_10_10_REV:
    case DC_UNSIGNED_INT_2_10_10_10_REV:
        return integer(raw.bits >> 10 * index, index < 3 ? 10 : 2, is_signed,
                       attribute->normalized);
    default:
        return integer(raw.bits, size * 8, is_signed, attribute->normalized);
    }
}

static void decode_integers(const dc_attribute *attribute, const uint8_t *bytes, float value[4]) {
    const uint32_t size = TYPES[attribute->type].size;
    const uint32_t sign = TYPES[attribute->type].is_signed ? 1U << (8 * size - 1) : 0;
    uint32_t words[4] = {0, 0, 0, 1};
    for (size_t i = 0; i < attribute->components; i++) {
        words[i] = 0;
        memcpy(&words[i], bytes + i * size, size);
        words[i] = (words[i] ^ sign) - sign;
    }
    memcpy(value, words, sizeof words);
}

void dc_element_decode(const dc_attribute *attribute, const uint8_t *bytes, float value[4]) {
    if (attribute->integer && dc_type_is_integer(attribute->type)) {
        decode_integers(attribute, bytes, value);
        return;
    }
    value[0] = value[1] = value[2] = 0;
    value[3] = 1;
    for (uint32_t i = 0; i < attribute->components; i++) {
        float *target = &value[attribute->bgra && i < 3 ? 2 - i : i];
        if (attribute->type == DC_FLOAT) {
            memcpy(target, bytes + i * sizeof(float), sizeof(float));
        } else {
            *target = component(attribute, bytes, i);
        }
    }
}

bool dc_element_read(const dc_scene *scene, const dc_attribute *attribute, int64_t element,
                     float value[4]) {
    if (!attribute->enabled) {
        memcpy(value, attribute->constant, sizeof attribute->constant);
        return true;
    }
    static const uint8_t zeros[4 * sizeof(double)];
    const dc_bytes *buffer = &scene->buffers[attribute->buffer];
    /* Elements have 33 bits and strides at most 31, so this cannot wrap. */
    const uint64_t start = (uint64_t)element * attribute->stride;
    const bool inside = element >= 0 && attribute->offset <= buffer->size &&
                        start + dc_element_size(attribute) <= buffer->size - attribute->offset;
    dc_element_decode(attribute, inside ? buffer->data + attribute->offset + start : zeros, value);
    return inside;
}
