/* GLSL's geometric and matrix functions, by the formulas of GLSL 4.60, 8.5 and 8.6. */
#include "shader/spirv/translator.h"

#include <spirv/unified1/GLSL.std.450.h>

/* NOLINTBEGIN(misc-no-recursion): a matrix has at most four columns */

#define MAX_SIDE 4U

static dc_value length_of(dc_builder *b, dc_values x) {
    return x.count == 1 ? OP1(ABS, x.items[0]) : OP1(SQRT, dc_dot(b, x, x));
}

static void scale(dc_builder *b, dc_values x, dc_value factor, dc_values result) {
    for (uint32_t i = 0; i < result.count; i++) {
        result.items[i] = OP2(MULTIPLY, dc_at(x, i), factor);
    }
}

/* Takes a multiple of x from the result. */
static void take_away(dc_builder *b, dc_values x, dc_value factor, dc_values result) {
    for (uint32_t i = 0; i < result.count; i++) {
        result.items[i] = OP2(SUBTRACT, result.items[i], OP2(MULTIPLY, dc_at(x, i), factor));
    }
}

static void refract(dc_builder *b, dc_values incident, dc_values normal, dc_value eta,
                    dc_values result) {
    const dc_value one = FLOAT(1);
    const dc_value cosine = dc_dot(b, normal, incident);
    const dc_value sine_squared = OP2(SUBTRACT, one, OP2(MULTIPLY, cosine, cosine));
    const dc_value k = OP2(SUBTRACT, one, OP2(MULTIPLY, OP2(MULTIPLY, eta, eta), sine_squared));
    const dc_value root = OP1(SQRT, OP2(MAX, k, DC_ZERO));
    scale(b, incident, eta, result);
    take_away(b, normal, OP2(ADD, OP2(MULTIPLY, eta, cosine), root), result);
    for (uint32_t i = 0; i < result.count; i++) {
        result.items[i] = dc_select(b, OP2(LESS, k, DC_ZERO), DC_ZERO, result.items[i]);
    }
}

/* Of the columns and rows whose bits are set. Minors that recur are reused by the builder. */
static dc_value minor_of(dc_builder *b, dc_values matrix, uint32_t side, uint32_t columns,
                         uint32_t rows) {
    if (!columns) {
        return FLOAT(1);
    }
    const uint32_t column = (uint32_t)__builtin_ctz(columns);
    dc_value sum = DC_ZERO;
    for (uint32_t row = 0, terms = 0; row < side; row++) {
        if (rows >> row & 1) {
            const dc_value rest =
                minor_of(b, matrix, side, columns & (columns - 1), rows & ~(1U << row));
            const dc_value term = OP2(MULTIPLY, dc_at(matrix, column * side + row), rest);
            sum = dc_emit(b, terms++ % 2 ? DC_OP_SUBTRACT : DC_OP_ADD, sum, term);
        }
    }
    return sum;
}

static void invert(dc_builder *b, dc_values matrix, uint32_t side, dc_values result) {
    const uint32_t all = (1U << side) - 1;
    const dc_value determinant = minor_of(b, matrix, side, all, all);
    const dc_value factor = OP2(DIVIDE, FLOAT(1), determinant);
    for (uint32_t i = 0; i < DC_MIN(result.count, side * side); i++) {
        const uint32_t column = i / side;
        const uint32_t row = i % side;
        const dc_value minor = minor_of(b, matrix, side, all & ~(1U << row), all & ~(1U << column));
        result.items[i] = OP2(MULTIPLY, minor, (column + row) % 2 ? OP1(NEGATE, factor) : factor);
    }
}

bool dc_translate_geometry(dc_translator *t, const uint32_t *instruction) {
    dc_builder *b = &t->builder;
    const uint32_t function = dc_word(instruction, 4);
    if (function != GLSLstd450Determinant && function != GLSLstd450MatrixInverse &&
        (function < GLSLstd450Length || function > GLSLstd450Refract)) {
        return false;
    }
    const dc_values result = dc_result(t, instruction[2]);
    const dc_values x = dc_operand(t, instruction, 5);
    const dc_values y = dc_word(instruction, 6) ? dc_operand(t, instruction, 6) : x;
    const dc_values z = dc_word(instruction, 7) ? dc_operand(t, instruction, 7) : x;
    const uint32_t side = DC_MIN(dc_operand_type(t, instruction, 5)->length, MAX_SIDE);
    switch (function) {
    case GLSLstd450Determinant:
        result.items[0] = minor_of(b, x, side, (1U << side) - 1, (1U << side) - 1);
        break;
    case GLSLstd450MatrixInverse:
        invert(b, x, side, result);
        break;
    case GLSLstd450Length:
        result.items[0] = length_of(b, x);
        break;
    case GLSLstd450Distance: {
        const dc_values difference = {(dc_value[MAX_SIDE]){0}, DC_MIN(x.count, MAX_SIDE)};
        for (uint32_t i = 0; i < difference.count; i++) {
            difference.items[i] = OP2(SUBTRACT, dc_at(x, i), dc_at(y, i));
        }
        result.items[0] = length_of(b, difference);
        break;
    }
    case GLSLstd450Cross:
        for (uint32_t i = 0; i < 3; i++) {
            const dc_value first = OP2(MULTIPLY, dc_at(x, (i + 1) % 3), dc_at(y, (i + 2) % 3));
            result.items[i] =
                OP2(SUBTRACT, first, OP2(MULTIPLY, dc_at(y, (i + 1) % 3), dc_at(x, (i + 2) % 3)));
        }
        break;
    case GLSLstd450Normalize:
        scale(b, x, OP1(INVERSE_SQRT, dc_dot(b, x, x)), result);
        break;
    case GLSLstd450FaceForward: {
        const dc_value faces = OP2(LESS, dc_dot(b, z, y), DC_ZERO);
        for (uint32_t i = 0; i < result.count; i++) {
            result.items[i] = dc_select(b, faces, dc_at(x, i), OP1(NEGATE, dc_at(x, i)));
        }
        break;
    }
    case GLSLstd450Reflect: {
        const dc_value cosine = dc_dot(b, y, x);
        scale(b, x, FLOAT(1), result);
        take_away(b, y, OP2(ADD, cosine, cosine), result);
        break;
    }
    default:
        refract(b, x, y, dc_at(z, 0), result);
    }
    return true;
}

/* NOLINTEND(misc-no-recursion) */
