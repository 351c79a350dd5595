/* BPTC, of bytes (BC7) and of floats (BC6H). Each texel lies between the two ends of its subset. */
#include "base/memory.h"
#include "scene/texels/blocks.h"
#include "scene/texels/small_float.h"

#include <GL/gl.h>
#include <GL/glext.h>

/* clang-format off */
/* The subset of each texel, the first lowest: in one bit for two subsets, and in two for three. */
static const uint16_t HALVES[64] = {
    0xcccc, 0x8888, 0xeeee, 0xecc8, 0xc880, 0xfeec, 0xfec8, 0xec80, 0xc800, 0xffec, 0xfe80,
    0xe800, 0xffe8, 0xff00, 0xfff0, 0xf000, 0xf710, 0x008e, 0x7100, 0x08ce, 0x008c, 0x7310,
    0x3100, 0x8cce, 0x088c, 0x3110, 0x6666, 0x366c, 0x17e8, 0x0ff0, 0x718e, 0x399c, 0xaaaa,
    0xf0f0, 0x5a5a, 0x33cc, 0x3c3c, 0x55aa, 0x9696, 0xa55a, 0x73ce, 0x13c8, 0x324c, 0x3bdc,
    0x6996, 0xc33c, 0x9966, 0x0660, 0x0272, 0x04e4, 0x4e40, 0x2720, 0xc936, 0x936c, 0x39c6,
    0x639c, 0x9336, 0x9cc6, 0x817e, 0xe718, 0xccf0, 0x0fcc, 0x7744, 0xee22,
};
static const uint32_t THIRDS[64] = {
    0xaa685050, 0x6a5a5040, 0x5a5a4200, 0x5450a0a8, 0xa5a50000, 0xa0a05050, 0x5555a0a0, 0x5a5a5050,
    0xaa550000, 0xaa555500, 0xaaaa5500, 0x90909090, 0x94949494, 0xa4a4a4a4, 0xa9a59450, 0x2a0a4250,
    0xa5945040, 0x0a425054, 0xa5a5a500, 0x55a0a0a0, 0xa8a85454, 0x6a6a4040, 0xa4a45000, 0x1a1a0500,
    0x0050a4a4, 0xaaa59090, 0x14696914, 0x69691400, 0xa08585a0, 0xaa821414, 0x50a4a450, 0x6a5a0200,
    0xa9a58000, 0x5090a0a8, 0xa8a09050, 0x24242424, 0x00aa5500, 0x24924924, 0x24499224, 0x50a50a50,
    0x500aa550, 0xaaaa4444, 0x66660000, 0xa5a0a5a0, 0x50a050a0, 0x69286928, 0x44aaaa44, 0x66666600,
    0xaa444444, 0x54a854a8, 0x95809580, 0x96969600, 0xa85454a8, 0x80959580, 0xaa141414, 0x96960000,
    0xaaaa1414, 0xa05050a0, 0xa0a5a5a0, 0x96000000, 0x40804080, 0xa9a8a9a8, 0xaaaaaa44, 0x2a4a5254,
};

/* The texel whose index is one bit short, as a hexadecimal digit for each partition: in the second
 * of two subsets, and in the second and third of three. In the first it is texel 0. */
static const char ANCHORS[3][65] = {
    "fffffffffffffffff282288f28228822ff6828ff28222ff66268ff22fffff22f",
    "33ff83ff88666533338f336a588685ff8f356a8ff3f5ffff3f55585a5a8dfc33",
    "f883ff38fffffff8f8f3f8f83f6affa8f3faa89a6f8f3668f3ffffffffff3ff8",
};

/* Counts of bits. A parity bit is the lowest of all of an end's channels. */
static const struct byte_mode {
    uint8_t subsets, partition, rotation, selection, color, alpha, end_parity, subset_parity, indices[2];
} BYTE_MODES[8] = {
    {3, 4, 0, 0, 4, 0, 1, 0, {3, 0}},
    {2, 6, 0, 0, 6, 0, 0, 1, {3, 0}},
    {3, 6, 0, 0, 5, 0, 0, 0, {2, 0}},
    {2, 6, 0, 0, 7, 0, 1, 0, {2, 0}},
    {1, 0, 2, 1, 5, 6, 0, 0, {2, 3}},
    {1, 0, 2, 0, 7, 8, 0, 0, {2, 2}},
    {1, 0, 0, 0, 7, 7, 1, 0, {4, 0}},
    {2, 6, 0, 0, 5, 5, 1, 0, {2, 0}},
};

/* `fields` says where the block's next bits go, in words of four letters: the channel, the end, and
 * the first and last bit in hexadecimal. The other ends are differences from the first, unless they
 * have its width. */
static const struct float_mode {
    uint8_t number, width, other_widths[3];
    const char *fields;
} FLOAT_MODES[] = {
    {0,  10, {5, 5, 5},    "g244 b244 b344 r009 g009 b009 r104 g344 g203 g104 b300 g303 b104 b311 b203 r204 b322 r304 b333 "},
    {1,  7,  {6, 6, 6},    "g255 g345 r006 b301 b244 g006 b255 b322 g244 b006 b333 b354 r105 g203 g105 g303 b105 b203 r205 r305 "},
    {2,  11, {5, 4, 4},    "r009 g009 b009 r104 r0aa g203 g103 g0aa b300 g303 b103 b0aa b311 b203 r204 b322 r304 b333 "},
    {6,  11, {4, 5, 4},    "r009 g009 b009 r103 r0aa g344 g203 g104 g0aa g303 b103 b0aa b311 b203 r203 b300 b322 r303 g244 b333 "},
    {10, 11, {4, 4, 5},    "r009 g009 b009 r103 r0aa b244 g203 g103 g0aa b300 g303 b104 b0aa b203 r203 b312 r303 b343 "},
    {14, 9,  {5, 5, 5},    "r008 b244 g008 g244 b008 b344 r104 g344 g203 g104 b300 g303 b104 b311 b203 r204 b322 r304 b333 "},
    {18, 8,  {6, 5, 5},    "r007 g344 b244 g007 b322 g244 b007 b334 r105 g203 g104 b300 g303 b104 b311 b203 r205 r305 "},
    {22, 8,  {5, 6, 5},    "r007 b300 b244 g007 g254 b007 g355 b344 r104 g344 g203 g105 g303 b104 b311 b203 r204 b322 r304 b333 "},
    {26, 8,  {5, 5, 6},    "r007 b311 b244 g007 b255 g244 b007 b354 r104 g344 g203 g104 b300 g303 b105 b203 r204 b322 r304 b333 "},
    {30, 6,  {6, 6, 6},    "r005 g344 b301 b244 g005 g255 b255 b322 g244 b005 g355 b333 b354 r105 g203 g105 g303 b105 b203 r205 r305 "},
    {3,  10, {10, 10, 10}, "r009 g009 b009 r109 g109 b109 "},
    {7,  11, {9, 9, 9},    "r009 g009 b009 r108 r0aa g108 g0aa b108 b0aa "},
    {11, 12, {8, 8, 8},    "r009 g009 b009 r107 r0ba g107 g0ba b107 b0ba "},
    {15, 16, {4, 4, 4},    "r009 g009 b009 r103 r0fa g103 g0fa b103 b0fa "},
};
/* clang-format on */

typedef struct bit_reader {
    uint64_t low, high;
} bit_reader;

static bit_reader reader_of(const uint8_t *block) {
    bit_reader reader;
    memcpy(&reader, block, sizeof reader);
    return reader;
}

static uint32_t take(bit_reader *reader, uint32_t count) {
    const uint32_t bits = (uint32_t)reader->low & ((1U << count) - 1);
    reader->low = reader->low >> count | reader->high << 1 << (63 - count);
    reader->high >>= count;
    return bits;
}

static int digit(char letter) {
    return letter >= 'a' ? letter - 'a' + 10 : letter - '0';
}

static uint32_t subset_of(uint32_t subsets, uint32_t partition, int texel) {
    return subsets == 3 ? THIRDS[partition] >> 2 * texel & 3
                        : subsets == 2 && HALVES[partition] >> texel & 1;
}

/* In 64ths. The spec's tables of weights are these even steps, rounded. */
static void take_weights(bit_reader *reader, uint32_t width, uint32_t subsets, uint32_t partition,
                         int32_t weights[16]) {
    const uint32_t steps = (1U << width) - 1;
    for (int i = 0; i < 16; i++) {
        const uint32_t subset = subset_of(subsets, partition, i);
        const int anchor = subset ? digit(ANCHORS[subsets + subset - 3][partition]) : 0;
        weights[i] = (int32_t)((take(reader, width - (i == anchor)) * 64 + steps / 2) / steps);
    }
}

static int32_t between(int32_t from, int32_t to, int32_t weight) {
    return (from * (64 - weight) + to * weight + 32) >> 6;
}

static void take_byte_ends(bit_reader *reader, const struct byte_mode *mode, uint32_t ends[6][4]) {
    const uint32_t widths[4] = {mode->color, mode->color, mode->color, mode->alpha};
    const uint32_t parity_width = mode->end_parity | mode->subset_parity;
    for (int channel = 0; channel < 4; channel++) {
        for (int end = 0; end < 2 * mode->subsets; end++) {
            ends[end][channel] = take(reader, widths[channel]);
        }
    }
    uint32_t parity = 0;
    for (int end = 0; end < 2 * mode->subsets; end++) {
        parity = mode->end_parity || end % 2 == 0 ? take(reader, parity_width) : parity;
        for (int channel = 0; channel < 4; channel++) {
            ends[end][channel] = widths[channel]
                                     ? dc_widen_to_byte(ends[end][channel] << parity_width | parity,
                                                        widths[channel] + parity_width)
                                     : 255;
        }
    }
}

void dc_decode_bptc(const dc_texel_format *format, const uint8_t *block, dc_block_texels *texels) {
    (void)format;
    if (!block[0]) { /* a reserved mode */
        memset(texels->bytes, 0, sizeof texels->bytes);
        return;
    }
    bit_reader reader = reader_of(block);
    const uint32_t number = (uint32_t)__builtin_ctz(block[0]);
    const struct byte_mode *mode = &BYTE_MODES[number];
    take(&reader, number + 1);
    const uint32_t partition = take(&reader, mode->partition);
    const uint32_t rotation = take(&reader, mode->rotation);
    const uint32_t color_set = take(&reader, mode->selection);
    const uint32_t alpha_set = mode->indices[1] ? !color_set : 0;
    uint32_t ends[6][4] = {{0}};
    int32_t weights[2][16] = {{0}};
    take_byte_ends(&reader, mode, ends);
    for (int set = 0; set < 2 && mode->indices[set]; set++) {
        take_weights(&reader, mode->indices[set], mode->subsets, partition, weights[set]);
    }
    for (int i = 0; i < 16; i++) {
        const size_t end = 2 * (size_t)subset_of(mode->subsets, partition, i);
        for (uint32_t channel = 0; channel < 4; channel++) {
            /* A rotation swaps alpha with another channel. */
            const uint32_t place = channel + 1 == rotation    ? 3
                                   : channel == 3 && rotation ? rotation - 1
                                                              : channel;
            texels->bytes[i][place] =
                (uint8_t)between((int32_t)ends[end][channel], (int32_t)ends[end + 1][channel],
                                 weights[channel < 3 ? color_set : alpha_set][i]);
        }
    }
}

/* To 16 bits, or to 15 and a sign. */
static int32_t widen_end(uint32_t bits, uint32_t width, bool is_signed) {
    const int32_t value =
        is_signed ? dc_extend_sign(bits, width) : (int32_t)(bits & ((1U << width) - 1));
    const int32_t magnitude = value < 0 ? -value : value;
    if (!value || width == 16) {
        return value;
    }
    const int32_t wide = magnitude >= (1 << (width - is_signed)) - 1
                             ? 0xffff >> is_signed
                             : (int32_t)(((uint32_t)magnitude << 16 | 0x8000) >> width);
    return value < 0 ? -wide : wide;
}

static void take_float_ends(bit_reader *reader, const struct float_mode *mode, bool is_signed,
                            int32_t ends[4][3]) {
    uint32_t bits[4][3] = {{0}};
    for (const char *field = mode->fields; *field; field += 5) {
        const int channel = field[0] == 'r' ? 0 : field[0] == 'g' ? 1 : 2;
        const int step = field[3] < field[2] ? -1 : 1;
        for (int bit = digit(field[2]); bit != digit(field[3]) + step; bit += step) {
            bits[digit(field[1])][channel] |= take(reader, 1) << bit;
        }
    }
    for (int end = 0; end < 4; end++) {
        for (int channel = 0; channel < 3; channel++) {
            const uint32_t width = mode->other_widths[channel];
            const uint32_t value =
                end && width < mode->width
                    ? bits[0][channel] + (uint32_t)dc_extend_sign(bits[end][channel], width)
                    : bits[end][channel];
            ends[end][channel] = widen_end(value, mode->width, is_signed);
        }
    }
}

void dc_decode_bptc_float(const dc_texel_format *format, const uint8_t *block,
                          dc_block_texels *texels) {
    const bool is_signed = format->gl_internal_format == GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT;
    bit_reader reader = reader_of(block);
    const uint32_t number = take(&reader, block[0] & 2 ? 5 : 2);
    const struct float_mode *mode = FLOAT_MODES;
    while (mode < FLOAT_MODES + DC_COUNT(FLOAT_MODES) && mode->number != number) {
        mode++;
    }
    if (mode == FLOAT_MODES + DC_COUNT(FLOAT_MODES)) { /* a reserved one */
        memset(texels->floats, 0, sizeof texels->floats);
        return;
    }
    int32_t ends[4][3];
    int32_t weights[16];
    take_float_ends(&reader, mode, is_signed, ends);
    const uint32_t subsets = number % 4 == 3 ? 1 : 2;
    const uint32_t partition = take(&reader, subsets == 2 ? 5 : 0);
    take_weights(&reader, subsets == 2 ? 3 : 4, subsets, partition, weights);
    for (int i = 0; i < 16; i++) {
        const size_t end = 2 * (size_t)subset_of(subsets, partition, i);
        for (int channel = 0; channel < 3; channel++) {
            /* Scaled by 31/32, the largest value has the bits of the largest half float. */
            const int32_t value = between(ends[end][channel], ends[end + 1][channel], weights[i]);
            const uint32_t magnitude =
                (uint32_t)(value < 0 ? -value : value) * 31 >> (6 - is_signed);
            texels->floats[i][channel] = dc_half_decode(magnitude | (value < 0 ? 0x8000 : 0));
        }
    }
}
