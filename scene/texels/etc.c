/* ETC2 and EAC. Their blocks are big-endian, and list texels column after column. */
#include "base/memory.h"
#include "scene/texels/blocks.h"

#include <string.h>

typedef struct color {
    int channels[3];
} color;

static uint64_t big_endian(const uint8_t *bytes) {
    uint64_t bits;
    memcpy(&bits, bytes, sizeof bits);
    return __builtin_bswap64(bits);
}

/* Bits `high` down to `low`. */
static uint32_t field(uint64_t bits, int high, int low) {
    return (uint32_t)(bits >> low) & ((2U << (high - low)) - 1);
}

static int within(int value, int low, int high) {
    return DC_MIN(DC_MAX(value, low), high);
}

static int column_major(int texel) {
    return texel % 4 * 4 + texel / 4;
}

static uint32_t code_of(uint64_t bits, int texel) {
    return (uint32_t)((bits >> (15 + column_major(texel)) & 2) | (bits >> column_major(texel) & 1));
}

static color color_of(uint32_t red, uint32_t green, uint32_t blue, uint32_t width,
                      uint32_t green_width) {
    return (color){{dc_widen_to_byte(red, width), dc_widen_to_byte(green, green_width),
                    dc_widen_to_byte(blue, width)}};
}

static void paint(uint8_t texel[4], color base, int change, bool is_clear) {
    for (int i = 0; i < 3; i++) {
        texel[i] = is_clear ? 0 : (uint8_t)within(base.channels[i] + change, 0, 255);
    }
    texel[3] = is_clear ? 0 : 255;
}

/* The individual and differential modes, which are ETC1's. */
static void decode_halves(uint64_t bits, const color bases[2], bool is_opaque,
                          dc_block_texels *texels) {
    static const uint8_t CHANGES[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                          {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    for (int i = 0; i < 16; i++) {
        const int half = (field(bits, 32, 32) ? i / 4 : i % 4) / 2;
        const uint32_t code = code_of(bits, i);
        const int change = is_opaque || code & 1
                               ? CHANGES[field(bits, 39 - 3 * half, 37 - 3 * half)][code & 1]
                               : 0;
        paint(texels->bytes[i], bases[half], code & 2 ? -change : change, !is_opaque && code == 2);
    }
}

static const uint8_t DISTANCES[8] = {3, 6, 11, 16, 23, 32, 41, 64};

static void decode_t(uint64_t bits, bool is_opaque, dc_block_texels *texels) {
    const color bases[2] = {
        color_of(field(bits, 60, 59) << 2 | field(bits, 57, 56), field(bits, 55, 52),
                 field(bits, 51, 48), 4, 4),
        color_of(field(bits, 47, 44), field(bits, 43, 40), field(bits, 39, 36), 4, 4)};
    const int distance = DISTANCES[field(bits, 35, 34) << 1 | field(bits, 32, 32)];
    for (int i = 0; i < 16; i++) {
        const int code = (int)code_of(bits, i);
        paint(texels->bytes[i], bases[code > 0], code ? (2 - code) * distance : 0,
              !is_opaque && code == 2);
    }
}

static void decode_h(uint64_t bits, bool is_opaque, dc_block_texels *texels) {
    const uint32_t packed[2] = {field(bits, 62, 56) << 5 | field(bits, 52, 51) << 3 |
                                    field(bits, 49, 47),
                                field(bits, 46, 35)};
    const int distance =
        DISTANCES[field(bits, 34, 34) << 2 | field(bits, 32, 32) << 1 | (packed[0] >= packed[1])];
    for (int i = 0; i < 16; i++) {
        const uint32_t code = code_of(bits, i);
        const uint32_t base = packed[code / 2];
        paint(texels->bytes[i], color_of(base >> 8, base >> 4 & 15, base & 15, 4, 4),
              code & 1 ? -distance : distance, !is_opaque && code == 2);
    }
}

static void decode_planar(uint64_t bits, dc_block_texels *texels) {
    const color origin =
        color_of(field(bits, 62, 57), field(bits, 56, 56) << 6 | field(bits, 54, 49),
                 field(bits, 48, 48) << 5 | field(bits, 44, 43) << 3 | field(bits, 41, 39), 6, 7);
    const color across = color_of(field(bits, 38, 34) << 1 | field(bits, 32, 32),
                                  field(bits, 31, 25), field(bits, 24, 19), 6, 7);
    const color up = color_of(field(bits, 18, 13), field(bits, 12, 6), field(bits, 5, 0), 6, 7);
    for (int i = 0; i < 16; i++) {
        color here;
        for (int channel = 0; channel < 3; channel++) {
            const int start = origin.channels[channel];
            here.channels[channel] = (i % 4 * (across.channels[channel] - start) +
                                      i / 4 * (up.channels[channel] - start) + 4 * start + 2) >>
                                     2;
        }
        paint(texels->bytes[i], here, 0, false);
    }
}

/* With one bit of alpha, bit 33 says that a block is opaque, and there is no individual mode. A
 * difference that leaves a channel's range marks one of the three modes that ETC2 added. */
static void decode_colors(uint64_t bits, bool has_alpha_bit, dc_block_texels *texels) {
    const bool is_differential = has_alpha_bit || field(bits, 33, 33);
    const bool is_opaque = !has_alpha_bit || field(bits, 33, 33);
    uint32_t ends[2][3];
    for (int i = 0; i < 3; i++) {
        const uint32_t byte = field(bits, 63 - 8 * i, 56 - 8 * i);
        ends[0][i] = byte >> (is_differential ? 3 : 4);
        ends[1][i] = is_differential ? ends[0][i] + (uint32_t)dc_extend_sign(byte, 3) : byte & 15;
    }
    if (ends[1][0] > 31) {
        decode_t(bits, is_opaque, texels);
    } else if (ends[1][1] > 31) {
        decode_h(bits, is_opaque, texels);
    } else if (ends[1][2] > 31) {
        decode_planar(bits, texels);
    } else {
        const uint32_t width = is_differential ? 5 : 4;
        const color bases[2] = {color_of(ends[0][0], ends[0][1], ends[0][2], width, width),
                                color_of(ends[1][0], ends[1][1], ends[1][2], width, width)};
        decode_halves(bits, bases, is_opaque, texels);
    }
}

static int eac_change(uint64_t bits, int texel) {
    /* Codes 0 to 3 subtract these, and codes 4 to 7 add one less. */
    static const uint8_t CHANGES[16][4] = {
        {3, 6, 9, 15}, {3, 7, 10, 13}, {2, 5, 8, 13}, {2, 4, 6, 13}, {3, 6, 8, 12}, {3, 7, 9, 11},
        {4, 7, 8, 11}, {3, 5, 8, 11},  {2, 6, 8, 10}, {2, 5, 8, 10}, {2, 4, 8, 10}, {2, 5, 7, 10},
        {3, 4, 7, 10}, {1, 2, 3, 10},  {4, 6, 8, 9},  {3, 5, 7, 9}};
    const uint32_t code = bits >> (45 - 3 * column_major(texel)) & 7;
    const int change = CHANGES[field(bits, 51, 48)][code & 3];
    return code < 4 ? -change : change - 1;
}

void dc_decode_etc2(const dc_texel_format *format, const uint8_t *block, dc_block_texels *texels) {
    decode_colors(big_endian(block + format->block_bytes - 8),
                  format->block_bytes == 8 && format->bits[3], texels);
    const uint64_t alpha = big_endian(block);
    for (int i = 0; format->block_bytes == 16 && i < 16; i++) {
        texels->bytes[i][3] =
            (uint8_t)within(block[0] + eac_change(alpha, i) * (block[1] >> 4), 0, 255);
    }
}

void dc_decode_eac(const dc_texel_format *format, const uint8_t *block, dc_block_texels *texels) {
    const bool is_signed = format->kind == DC_CHANNEL_SNORM;
    const int largest = is_signed ? 1023 : 2047;
    for (int channel = 0; channel < format->block_bytes / 8; channel++, block += 8) {
        const int base =
            is_signed ? DC_MAX(dc_extend_sign(block[0], 8), -127) * 8 : block[0] * 8 + 4;
        const int scale = DC_MAX((block[1] >> 4) * 8, 1);
        for (int i = 0; i < 16; i++) {
            const int value = within(base + eac_change(big_endian(block), i) * scale,
                                     is_signed ? -largest : 0, largest);
            texels->floats[i][channel] = (float)value / (float)largest;
        }
    }
}
