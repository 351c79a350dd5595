/* GLSL's built-in functions that go by components, by the formulas of GLSL 4.60, 8.1 to 8.3. */
#include "shader/spirv/translator.h"

#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

/* NOLINTBEGIN(misc-no-recursion): an exponent is at most 8 */

static const dc_operation plain_functions[] = {
    [GLSLstd450Round] = DC_OP_ROUND, [GLSLstd450RoundEven] = DC_OP_ROUND,
    [GLSLstd450Trunc] = DC_OP_TRUNC, [GLSLstd450FAbs] = DC_OP_ABS,
    [GLSLstd450Floor] = DC_OP_FLOOR, [GLSLstd450Fract] = DC_OP_FRACT,
    [GLSLstd450Sin] = DC_OP_SIN,     [GLSLstd450Cos] = DC_OP_COS,
    [GLSLstd450Atan2] = DC_OP_ATAN2, [GLSLstd450Exp2] = DC_OP_EXP2,
    [GLSLstd450Log2] = DC_OP_LOG2,   [GLSLstd450Sqrt] = DC_OP_SQRT,
    [GLSLstd450FMin] = DC_OP_MIN,    [GLSLstd450InverseSqrt] = DC_OP_INVERSE_SQRT,
    [GLSLstd450FMax] = DC_OP_MAX,
};

static dc_value times(dc_builder *b, dc_value x, double factor) {
    return OP2(MULTIPLY, x, FLOAT((float)factor));
}

static dc_value plus(dc_builder *b, dc_value x, float term) {
    return OP2(ADD, x, FLOAT(term));
}

static dc_value from(dc_builder *b, float first, dc_value x) {
    return OP2(SUBTRACT, FLOAT(first), x);
}

static dc_value clamped(dc_builder *b, dc_value x, float low, float high) {
    x = OP2(MAX, x, FLOAT(low));
    return OP2(MIN, x, FLOAT(high));
}

static dc_value exponential(dc_builder *b, dc_value x) {
    return OP1(EXP2, times(b, x, M_LOG2E));
}

static dc_value logarithm(dc_builder *b, dc_value x) {
    return times(b, OP1(LOG2, x), M_LN2);
}

/* Half the sum or difference of e^x and e^-x. */
static dc_value hyperbolic(dc_builder *b, dc_operation operation, dc_value x) {
    const dc_value rising = exponential(b, x);
    return times(b, dc_emit(b, operation, rising, exponential(b, OP1(NEGATE, x))), 0.5);
}

/* The other short side of a right triangle whose long side is 1. */
static dc_value other_side(dc_builder *b, dc_value x) {
    const dc_value below = from(b, 1, x);
    return OP1(SQRT, OP2(MULTIPLY, below, plus(b, x, 1)));
}

static dc_value whole_power(dc_builder *b, dc_value x, int exponent) {
    if (exponent == 1) {
        return x;
    }
    const dc_value root = whole_power(b, x, exponent / 2);
    const dc_value square = OP2(MULTIPLY, root, root);
    return exponent % 2 ? OP2(MULTIPLY, square, x) : square;
}

/* Small whole powers are products. Drivers make them so up to 4, and programs lean on that for
 * negative bases; past 4, those give NaN as in any other power. */
static dc_value power(dc_builder *b, dc_value x, dc_value y) {
    for (int whole = 1; whole <= 8 && dc_is_literal(b, y); whole++) {
        if (y == FLOAT((float)whole)) {
            const dc_value product = whole_power(b, OP1(POW_BASE, x), whole);
            if (whole <= 4) {
                return product;
            }
            const dc_value nan = FLOAT(NAN);
            return dc_select(b, OP2(LESS, x, DC_ZERO), nan, product);
        }
    }
    return OP2(POW, x, y);
}

static dc_value lower(dc_builder *b, dc_operation less, dc_value x, dc_value y) {
    return dc_select(b, dc_emit(b, less, y, x), y, x);
}

static dc_value higher(dc_builder *b, dc_operation less, dc_value x, dc_value y) {
    return dc_select(b, dc_emit(b, less, x, y), y, x);
}

static dc_value int_clamped(dc_builder *b, dc_value x, int32_t low, int32_t high) {
    x = higher(b, DC_OP_INT_LESS, x, WORD((uint32_t)low));
    return lower(b, DC_OP_INT_LESS, x, WORD((uint32_t)high));
}

/* In two steps, each by a power of two that is a normal float. */
static dc_value scaled(dc_builder *b, dc_value x, dc_value exponent) {
    exponent = int_clamped(b, exponent, -252, 254);
    dc_value steps[2] = {OP2(SHIFT_RIGHT_SIGNED, exponent, WORD(1))};
    steps[1] = OP2(INT_SUBTRACT, exponent, steps[0]);
    for (int i = 0; i < 2; i++) {
        const dc_value biased = OP2(INT_ADD, steps[i], WORD(127));
        x = OP2(MULTIPLY, x, OP2(SHIFT_LEFT, biased, WORD(23)));
    }
    return x;
}

static dc_value integer_function(dc_builder *b, uint32_t function, dc_value x, dc_value y,
                                 dc_value z) {
    const bool is_unsigned =
        function == GLSLstd450UMin || function == GLSLstd450UMax || function == GLSLstd450UClamp;
    const dc_operation less = is_unsigned ? DC_OP_UINT_LESS : DC_OP_INT_LESS;
    switch (function) {
    case GLSLstd450SAbs:
        return higher(b, less, x, OP2(INT_SUBTRACT, DC_ZERO, x));
    case GLSLstd450SSign:
        return int_clamped(b, x, -1, 1);
    case GLSLstd450UMin:
    case GLSLstd450SMin:
        return lower(b, less, x, y);
    case GLSLstd450UMax:
    case GLSLstd450SMax:
        return higher(b, less, x, y);
    case GLSLstd450UClamp:
    case GLSLstd450SClamp:
        return lower(b, less, higher(b, less, x, y), z);
    case GLSLstd450FindILsb:
        return dc_highest_bit(b, OP2(AND, x, OP2(INT_SUBTRACT, DC_ZERO, x)));
    case GLSLstd450FindSMsb:
        return dc_highest_bit(b, OP2(XOR, x, OP2(INT_LESS, x, DC_ZERO)));
    case GLSLstd450FindUMsb:
        return dc_highest_bit(b, x);
    default:
        return DC_NOT_FOUND;
    }
}

static dc_value angle_function(dc_builder *b, uint32_t function, dc_value x) {
    switch (function) {
    case GLSLstd450Radians:
        return times(b, x, M_PI / 180);
    case GLSLstd450Degrees:
        return times(b, x, 180 / M_PI);
    case GLSLstd450Tan: {
        const dc_value sine = OP1(SIN, x);
        return OP2(DIVIDE, sine, OP1(COS, x));
    }
    case GLSLstd450Asin:
        return OP2(ATAN2, x, other_side(b, x));
    case GLSLstd450Acos:
        return OP2(ATAN2, other_side(b, x), x);
    case GLSLstd450Atan:
        return OP2(ATAN2, x, FLOAT(1));
    case GLSLstd450Sinh:
        return hyperbolic(b, DC_OP_SUBTRACT, x);
    case GLSLstd450Cosh:
        return hyperbolic(b, DC_OP_ADD, x);
    case GLSLstd450Tanh: {
        const dc_value grown = OP1(EXP2, times(b, clamped(b, x, -10, 10), 2 * M_LOG2E));
        const dc_value above = plus(b, grown, -1);
        return OP2(DIVIDE, above, plus(b, grown, 1));
    }
    case GLSLstd450Asinh: {
        const dc_value root = OP1(SQRT, plus(b, OP2(MULTIPLY, x, x), 1));
        const dc_value size = logarithm(b, OP2(ADD, OP1(ABS, x), root));
        const dc_value negated = OP1(NEGATE, size);
        return dc_select(b, OP2(LESS, x, DC_ZERO), negated, size);
    }
    case GLSLstd450Acosh:
        return logarithm(b, OP2(ADD, x, OP1(SQRT, plus(b, OP2(MULTIPLY, x, x), -1))));
    default: {
        const dc_value above = plus(b, x, 1);
        return times(b, OP1(LOG2, OP2(DIVIDE, above, from(b, 1, x))), M_LN2 / 2);
    }
    }
}

static dc_value component(dc_builder *b, uint32_t function, dc_value x, dc_value y, dc_value z) {
    if (function < DC_COUNT(plain_functions) && plain_functions[function]) {
        return dc_emit(b, plain_functions[function], x, y);
    }
    if (function >= GLSLstd450Radians && function <= GLSLstd450Atanh) {
        return angle_function(b, function, x);
    }
    switch (function) {
    case GLSLstd450FSign: {
        const dc_value minus_one = FLOAT(-1);
        const dc_value one = FLOAT(1);
        const dc_value otherwise = dc_select(b, OP2(LESS, x, DC_ZERO), minus_one, DC_ZERO);
        return dc_select(b, OP2(LESS, DC_ZERO, x), one, otherwise);
    }
    case GLSLstd450Ceil:
        return OP1(NEGATE, OP1(FLOOR, OP1(NEGATE, x)));
    case GLSLstd450Pow:
        return power(b, x, y);
    case GLSLstd450Exp:
        return exponential(b, x);
    case GLSLstd450Log:
        return logarithm(b, x);
    case GLSLstd450FClamp:
        return OP2(MIN, OP2(MAX, x, y), z);
    case GLSLstd450FMix: {
        const dc_value first = OP2(MULTIPLY, x, from(b, 1, z));
        return OP2(ADD, first, OP2(MULTIPLY, y, z));
    }
    case GLSLstd450Step: {
        const dc_value one = FLOAT(1);
        return dc_select(b, OP2(LESS, y, x), DC_ZERO, one);
    }
    case GLSLstd450SmoothStep: {
        const dc_value range = OP2(SUBTRACT, y, x);
        const dc_value part = clamped(b, OP2(DIVIDE, OP2(SUBTRACT, z, x), range), 0, 1);
        const dc_value square = OP2(MULTIPLY, part, part);
        return OP2(MULTIPLY, square, plus(b, times(b, part, -2), 3));
    }
    case GLSLstd450Fma:
        return OP2(ADD, OP2(MULTIPLY, x, y), z);
    case GLSLstd450Ldexp:
        return scaled(b, x, y);
    default:
        return integer_function(b, function, x, y, z);
    }
}

/* modf and frexp, which have two results. A denormal counts as 0. */
static void split(dc_builder *b, bool by_exponent, dc_value x, dc_value *first, dc_value *second) {
    if (!by_exponent) {
        *second = OP1(TRUNC, x);
        *first = OP2(SUBTRACT, x, *second);
        return;
    }
    x = dc_float_bits(b, x);
    const dc_value size = OP1(ABS, x);
    const dc_value biased = OP2(SHIFT_RIGHT, size, WORD(23));
    const dc_value is_zero = OP2(INT_EQUAL, biased, DC_ZERO);
    const dc_value fraction = OP2(AND, x, WORD(0x807fffff));
    const dc_value sign = OP2(XOR, x, size);
    *first = dc_select(b, is_zero, sign, OP2(OR, fraction, FLOAT(0.5F)));
    *second = OP2(AND_NOT, OP2(INT_SUBTRACT, biased, WORD(126)), is_zero);
}

static void translate_split(dc_translator *t, const uint32_t *instruction, uint32_t function) {
    const dc_values result = dc_result(t, instruction[2]);
    const dc_values x = dc_operand(t, instruction, 5);
    const bool has_pointer = function == GLSLstd450Modf || function == GLSLstd450Frexp;
    const uint32_t count = DC_MIN(has_pointer ? result.count : result.count / 2, 4);
    const dc_values second = {has_pointer ? (dc_value[4]){0} : result.items + count, count};
    for (uint32_t i = 0; i < count; i++) {
        split(&t->builder, function >= GLSLstd450Frexp, dc_at(x, i), &result.items[i],
              &second.items[i]);
    }
    if (has_pointer) {
        dc_store(t, dc_pointer_of(t, dc_word(instruction, 6)), second);
    }
}

void dc_translate_function(dc_translator *t, const uint32_t *instruction) {
    const uint32_t function = dc_word(instruction, 4);
    const uint32_t *set = dc_defined(t->module, dc_word(instruction, 3))->words;
    if (dc_word(set, 2) != ('G' | 'L' << 8 | 'S' << 16 | 'L' << 24)) {
        dc_unsupported(t, "a vendor's built-in function");
    }
    if (function >= GLSLstd450InterpolateAtCentroid && function <= GLSLstd450InterpolateAtOffset) {
        dc_unsupported(t, "interpolateAtCentroid, interpolateAtSample or interpolateAtOffset");
    }
    if (function == GLSLstd450Modf || function == GLSLstd450ModfStruct ||
        function == GLSLstd450Frexp || function == GLSLstd450FrexpStruct) {
        translate_split(t, instruction, function);
        return;
    }
    if (dc_translate_geometry(t, instruction) || dc_translate_packing(t, instruction)) {
        return;
    }
    const dc_values result = dc_result(t, instruction[2]);
    for (uint32_t i = 0; i < result.count; i++) {
        dc_value x[3] = {0};
        for (uint32_t k = 0; k < 3 && 5 + k < dc_word_count(instruction); k++) {
            x[k] = dc_at(dc_operand(t, instruction, 5 + k), i);
        }
        result.items[i] = component(&t->builder, function, x[0], x[1], x[2]);
        if (result.items[i] == DC_NOT_FOUND) {
            dc_unsupported(t, "this built-in function");
        }
    }
}

/* NOLINTEND(misc-no-recursion) */
