/* GLSL's integer and packing functions (GLSL 4.60, 8.4 and 8.8). */
#include "shader/spirv/translator.h"

#include <spirv/unified1/GLSL.std.450.h>

static dc_value masked(dc_builder *b, dc_value x, uint32_t shift, uint32_t mask) {
    const dc_value shifted = OP2(SHIFT_RIGHT, x, WORD(shift));
    return OP2(AND, shifted, WORD(mask));
}

/* The lower half of each group of 2, 4, 8, 16 and 32 bits. */
static const uint32_t lower_halves[] = {0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff};

dc_value dc_bit_count(dc_builder *b, dc_value x) {
    for (uint32_t i = 0; i < DC_COUNT(lower_halves); i++) {
        const dc_value lower = masked(b, x, 0, lower_halves[i]);
        x = OP2(INT_ADD, lower, masked(b, x, 1U << i, lower_halves[i]));
    }
    return x;
}

static dc_value reversed(dc_builder *b, dc_value x) {
    for (uint32_t i = 0; i < DC_COUNT(lower_halves); i++) {
        const dc_value lower = masked(b, x, 0, lower_halves[i]);
        const dc_value raised = OP2(SHIFT_LEFT, lower, WORD(1U << i));
        x = OP2(OR, raised, masked(b, x, 1U << i, lower_halves[i]));
    }
    return x;
}

/* -1 for 0. */
dc_value dc_highest_bit(dc_builder *b, dc_value x) {
    for (uint32_t shift = 1; shift < 32; shift *= 2) {
        x = OP2(OR, x, OP2(SHIFT_RIGHT, x, WORD(shift)));
    }
    return OP2(INT_ADD, dc_bit_count(b, x), DC_TRUE);
}

static dc_value extracted(dc_builder *b, dc_value x, dc_value offset, dc_value count,
                          bool is_signed) {
    const dc_value spare = OP2(INT_SUBTRACT, WORD(32), count);
    const dc_value raised = OP2(SHIFT_LEFT, x, OP2(INT_SUBTRACT, spare, offset));
    const dc_value field =
        dc_emit(b, is_signed ? DC_OP_SHIFT_RIGHT_SIGNED : DC_OP_SHIFT_RIGHT, raised, spare);
    return OP2(AND_NOT, field, OP2(INT_EQUAL, count, DC_ZERO));
}

static dc_value inserted(dc_builder *b, dc_value base, dc_value field, dc_value offset,
                         dc_value count) {
    const dc_value mask = OP2(SHIFT_LEFT, extracted(b, DC_TRUE, DC_ZERO, count, false), offset);
    const dc_value kept = OP2(AND_NOT, base, mask);
    return OP2(OR, kept, OP2(AND, OP2(SHIFT_LEFT, field, offset), mask));
}

static dc_value high_product(dc_builder *b, dc_value x, dc_value y, bool is_signed) {
    dc_value products[4];
    for (uint32_t i = 0; i < 4; i++) {
        const dc_value half = masked(b, x, i / 2 * 16, 0xffff);
        products[i] = OP2(INT_MULTIPLY, half, masked(b, y, i % 2 * 16, 0xffff));
    }
    const dc_value middle = OP2(INT_ADD, products[1], masked(b, products[0], 16, 0xffff));
    const dc_value other = OP2(INT_ADD, products[2], masked(b, middle, 0, 0xffff));
    dc_value high = OP2(INT_ADD, products[3], masked(b, middle, 16, 0xffff));
    high = OP2(INT_ADD, high, masked(b, other, 16, 0xffff));
    if (is_signed) {
        high = OP2(INT_SUBTRACT, high, OP2(AND, y, OP2(INT_LESS, x, DC_ZERO)));
        high = OP2(INT_SUBTRACT, high, OP2(AND, x, OP2(INT_LESS, y, DC_ZERO)));
    }
    return high;
}

/* Those whose result is a struct of two, the low words and then the high ones. */
static void extend(dc_builder *b, SpvOp op, dc_value x, dc_value y, dc_value *low, dc_value *high) {
    if (op == SpvOpIAddCarry) {
        *low = OP2(INT_ADD, x, y);
        *high = masked(b, OP2(UINT_LESS, *low, x), 0, 1);
    } else if (op == SpvOpISubBorrow) {
        *low = OP2(INT_SUBTRACT, x, y);
        *high = masked(b, OP2(UINT_LESS, x, y), 0, 1);
    } else {
        *low = OP2(INT_MULTIPLY, x, y);
        *high = high_product(b, x, y, op == SpvOpSMulExtended);
    }
}

bool dc_translate_bits(dc_translator *t, const uint32_t *instruction) {
    dc_builder *b = &t->builder;
    const SpvOp op = dc_opcode(instruction);
    const bool extends = op >= SpvOpIAddCarry && op <= SpvOpSMulExtended;
    if (!extends && (op < SpvOpBitFieldInsert || op > SpvOpBitCount)) {
        return false;
    }
    const dc_values result = dc_result(t, dc_word(instruction, 2));
    const uint32_t count = extends ? result.count / 2 : result.count;
    for (uint32_t i = 0; i < count; i++) {
        dc_value x[4] = {0};
        for (uint32_t k = 0; k < 4 && 3 + k < dc_word_count(instruction); k++) {
            x[k] = dc_at(dc_operand(t, instruction, 3 + k), i);
        }
        if (extends) {
            extend(b, op, x[0], x[1], &result.items[i], &result.items[count + i]);
        } else if (op == SpvOpBitFieldInsert) {
            result.items[i] = inserted(b, x[0], x[1], x[2], x[3]);
        } else if (op == SpvOpBitReverse || op == SpvOpBitCount) {
            result.items[i] = op == SpvOpBitCount ? dc_bit_count(b, x[0]) : reversed(b, x[0]);
        } else {
            result.items[i] = extracted(b, x[0], x[1], x[2], op == SpvOpBitFieldSExtract);
        }
    }
    return true;
}

static const struct packing {
    uint32_t pack, unpack, bits;
    float low, scale; /* no scale for halves */
} packings[] = {
    {GLSLstd450PackSnorm4x8, GLSLstd450UnpackSnorm4x8, 8, -1, 127},
    {GLSLstd450PackUnorm4x8, GLSLstd450UnpackUnorm4x8, 8, 0, 255},
    {GLSLstd450PackSnorm2x16, GLSLstd450UnpackSnorm2x16, 16, -1, 32767},
    {GLSLstd450PackUnorm2x16, GLSLstd450UnpackUnorm2x16, 16, 0, 65535},
    {GLSLstd450PackHalf2x16, GLSLstd450UnpackHalf2x16, 16, 0, 0},
};

static dc_value packed(dc_builder *b, const struct packing *packing, dc_value x) {
    if (packing->scale == 0) {
        return OP1(FLOAT_TO_HALF, x);
    }
    x = OP2(MAX, x, FLOAT(packing->low));
    x = OP2(MIN, x, FLOAT(1));
    x = OP1(FLOAT_TO_INT, OP1(ROUND, OP2(MULTIPLY, x, FLOAT(packing->scale))));
    return masked(b, x, 0, (1U << packing->bits) - 1);
}

static dc_value unpacked(dc_builder *b, const struct packing *packing, dc_value x, uint32_t index) {
    const dc_value offset = WORD(index * packing->bits);
    x = extracted(b, x, offset, WORD(packing->bits), packing->low < 0);
    if (packing->scale == 0) {
        return OP1(HALF_TO_FLOAT, x);
    }
    x = OP1(INT_TO_FLOAT, x);
    x = OP2(DIVIDE, x, FLOAT(packing->scale));
    return packing->low < 0 ? OP2(MAX, x, FLOAT(packing->low)) : x;
}

bool dc_translate_packing(dc_translator *t, const uint32_t *instruction) {
    dc_builder *b = &t->builder;
    const uint32_t function = dc_word(instruction, 4);
    for (const struct packing *p = packings; p < packings + DC_COUNT(packings); p++) {
        if (function != p->pack && function != p->unpack) {
            continue;
        }
        const dc_values result = dc_result(t, instruction[2]);
        const dc_values x = dc_operand(t, instruction, 5);
        result.items[0] = DC_ZERO;
        for (uint32_t i = 0; i < 32 / p->bits; i++) {
            if (function == p->unpack) {
                result.items[i] = unpacked(b, p, dc_at(x, 0), i);
            } else {
                const dc_value field = packed(b, p, dc_at(x, i));
                result.items[0] =
                    OP2(OR, result.items[0], OP2(SHIFT_LEFT, field, WORD(i * p->bits)));
            }
        }
        return true;
    }
    return false;
}
