/* Operators, conversions, constructors, swizzles and derivatives. */
#include "shader/spirv/translator.h"

#include <string.h>

/* Those that are one operation on each component. */
static const struct simple {
    SpvOp op;
    dc_operation operation;
    bool swaps, negates;
} simples[] = {
    {SpvOpFAdd, .operation = DC_OP_ADD},
    {SpvOpFSub, .operation = DC_OP_SUBTRACT},
    {SpvOpFMul, .operation = DC_OP_MULTIPLY},
    {SpvOpVectorTimesScalar, .operation = DC_OP_MULTIPLY},
    {SpvOpMatrixTimesScalar, .operation = DC_OP_MULTIPLY},

    {SpvOpFNegate, .operation = DC_OP_NEGATE},
    {SpvOpIAdd, .operation = DC_OP_INT_ADD},
    {SpvOpISub, .operation = DC_OP_INT_SUBTRACT},
    {SpvOpSNegate, DC_OP_INT_SUBTRACT, .swaps = true},
    {SpvOpIMul, .operation = DC_OP_INT_MULTIPLY},
    {SpvOpSDiv, .operation = DC_OP_INT_DIVIDE},
    {SpvOpUDiv, .operation = DC_OP_UINT_DIVIDE},
    {SpvOpConvertFToS, .operation = DC_OP_FLOAT_TO_INT},
    {SpvOpConvertFToU, .operation = DC_OP_FLOAT_TO_UINT},
    {SpvOpConvertSToF, .operation = DC_OP_INT_TO_FLOAT},
    {SpvOpConvertUToF, .operation = DC_OP_UINT_TO_FLOAT},
    {SpvOpFOrdEqual, .operation = DC_OP_EQUAL},
    {SpvOpFOrdNotEqual, DC_OP_EQUAL, .negates = true},
    {SpvOpFUnordNotEqual, DC_OP_EQUAL, .negates = true},
    {SpvOpFOrdLessThan, .operation = DC_OP_LESS},
    {SpvOpFOrdGreaterThan, DC_OP_LESS, .swaps = true},
    {SpvOpFOrdLessThanEqual, .operation = DC_OP_AT_MOST},
    {SpvOpFOrdGreaterThanEqual, DC_OP_AT_MOST, .swaps = true},
    {SpvOpIEqual, .operation = DC_OP_INT_EQUAL},
    {SpvOpINotEqual, DC_OP_INT_EQUAL, .negates = true},
    {SpvOpSLessThan, .operation = DC_OP_INT_LESS},
    {SpvOpSGreaterThan, DC_OP_INT_LESS, .swaps = true},
    {SpvOpSLessThanEqual, DC_OP_INT_LESS, .swaps = true, .negates = true},
    {SpvOpSGreaterThanEqual, DC_OP_INT_LESS, .negates = true},
    {SpvOpULessThan, .operation = DC_OP_UINT_LESS},
    {SpvOpUGreaterThan, DC_OP_UINT_LESS, .swaps = true},
    {SpvOpULessThanEqual, DC_OP_UINT_LESS, .swaps = true, .negates = true},
    {SpvOpUGreaterThanEqual, DC_OP_UINT_LESS, .negates = true},
    {SpvOpLogicalEqual, .operation = DC_OP_INT_EQUAL},
    {SpvOpLogicalNotEqual, .operation = DC_OP_XOR},
    {SpvOpLogicalAnd, .operation = DC_OP_AND},
    {SpvOpLogicalOr, .operation = DC_OP_OR},
    {SpvOpLogicalNot, .operation = DC_OP_NOT},
    {SpvOpBitwiseAnd, .operation = DC_OP_AND},
    {SpvOpBitwiseOr, .operation = DC_OP_OR},
    {SpvOpBitwiseXor, .operation = DC_OP_XOR},
    {SpvOpNot, .operation = DC_OP_NOT},
    {SpvOpShiftLeftLogical, .operation = DC_OP_SHIFT_LEFT},
    {SpvOpShiftRightLogical, .operation = DC_OP_SHIFT_RIGHT},
    {SpvOpShiftRightArithmetic, .operation = DC_OP_SHIFT_RIGHT_SIGNED},
};

static dc_value derivative(dc_builder *b, dc_value x, uint32_t kind) {
    return dc_instruction_of(b, x)->flags & DC_VARIES
               ? dc_emit_with(b, DC_OP_DERIVATIVE, kind, x, DC_ZERO)
               : DC_ZERO;
}

static dc_value width(dc_builder *b, dc_value x, uint32_t kind) {
    const dc_value along_x = OP1(ABS, derivative(b, x, kind));
    return OP2(ADD, along_x, OP1(ABS, derivative(b, x, kind | DC_ALONG_Y)));
}

static dc_value int_remainder(dc_builder *b, dc_operation divide, dc_value x, dc_value y) {
    return OP2(INT_SUBTRACT, x, OP2(INT_MULTIPLY, dc_emit(b, divide, x, y), y));
}

/* One component of the result, or DC_NOT_FOUND if the operation does not go by components. */
static dc_value component(dc_builder *b, SpvOp op, dc_value x, dc_value y) {
    for (const struct simple *simple = simples; simple < simples + DC_COUNT(simples); simple++) {
        if (simple->op == op) {
            const dc_value value =
                dc_emit(b, simple->operation, simple->swaps ? y : x, simple->swaps ? x : y);
            return simple->negates ? OP1(NOT, value) : value;
        }
    }
    switch (op) {
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case SpvOpImage:
        return x;
    case SpvOpFMod:
        return OP2(SUBTRACT, x, OP2(MULTIPLY, y, OP1(FLOOR, OP2(DIVIDE, x, y))));
    case SpvOpSMod:
    case SpvOpSRem:
        return int_remainder(b, DC_OP_INT_DIVIDE, x, y);
    case SpvOpUMod:
        return int_remainder(b, DC_OP_UINT_DIVIDE, x, y);
    case SpvOpIsNan:
        return OP1(NOT, OP2(EQUAL, x, x));
    case SpvOpIsInf:
        x = OP1(ABS, x);
        return OP2(EQUAL, x, FLOAT(__builtin_inff()));
    case SpvOpDPdx:
    case SpvOpDPdxFine:
        return derivative(b, x, 0);
    case SpvOpDPdy:
    case SpvOpDPdyFine:
        return derivative(b, x, DC_ALONG_Y);
    case SpvOpDPdxCoarse:
        return derivative(b, x, DC_COARSE);
    case SpvOpDPdyCoarse:
        return derivative(b, x, DC_ALONG_Y | DC_COARSE);
    case SpvOpFwidth:
    case SpvOpFwidthFine:
        return width(b, x, 0);
    case SpvOpFwidthCoarse:
        return width(b, x, DC_COARSE);
    default:
        return DC_NOT_FOUND;
    }
}

/* Of matrices in columns, or of vectors as such. Each sum runs from its first term. */
static void multiply(dc_builder *b, dc_values left, dc_values right, uint32_t inner,
                     dc_values result) {
    const uint32_t rows = DC_MAX(left.count / DC_MAX(inner, 1), 1);
    for (uint32_t i = 0; i < result.count; i++) {
        for (uint32_t k = 0; k < inner; k++) {
            const dc_value term =
                OP2(MULTIPLY, dc_at(left, k * rows + i % rows), dc_at(right, i / rows * inner + k));
            result.items[i] = k ? OP2(ADD, result.items[i], term) : term;
        }
    }
}

/* Of a mat4 whose columns are four whole inputs. Only here can they be told from its rows. */
static void note_columns(const dc_translator *t, dc_values matrix) {
    const dc_leaves *inputs = &t->interface->inputs[DC_STAGE_VERTEX];
    const dc_leaf *columns[4];
    if (matrix.count != 16) {
        return;
    }
    for (uint32_t i = 0; i < 16; i++) {
        const dc_instruction *word = dc_instruction_of(&t->builder, matrix.items[i]);
        if (word->operation != DC_OP_INPUT || dc_port_code_kind(word->immediate) != DC_PORT_INPUT) {
            return;
        }
        const dc_leaf *leaf = dc_leaf_at(inputs, word->immediate);
        if (word->immediate != leaf->variable.first + i % 4 || (i % 4 && leaf != columns[i / 4])) {
            return;
        }
        columns[i / 4] = leaf;
    }
    for (uint32_t i = 0; i < 4; i++) {
        inputs->items[columns[i] - inputs->items].variable.purposes |= (uint32_t)DC_PURPOSE_COLUMN
                                                                       << i;
    }
}

dc_value dc_dot(dc_builder *b, dc_values x, dc_values y) {
    dc_value sum = DC_ZERO;
    multiply(b, x, y, x.count, (dc_values){&sum, 1});
    return sum;
}

dc_value dc_divide_among(dc_builder *b, dc_value x, dc_value y) {
    return dc_instruction_of(b, y)->flags & DC_VARIES ? OP2(MULTIPLY, x, OP2(DIVIDE, FLOAT(1), y))
                                                      : OP2(DIVIDE, x, y);
}

static uint32_t first_word_of_part(const dc_translator *t, const dc_definition *type,
                                   const uint32_t *instruction, uint32_t word) {
    uint32_t sum = 0;
    for (; word < dc_word_count(instruction); word++) {
        uint32_t first;
        type = dc_part_of(t->module, type, instruction[word], &first);
        sum += first;
    }
    return sum;
}

static void place(dc_values whole, uint32_t first, dc_values part) {
    for (uint32_t i = 0; i < part.count && first + i < whole.count; i++) {
        whole.items[first + i] = part.items[i];
    }
}

static dc_value is_component(dc_builder *b, dc_value index, uint32_t length, uint32_t which) {
    const dc_value checked = OP2(INDEX, index, WORD(length));
    return OP2(INT_EQUAL, checked, WORD(which));
}

/* Those that only move words. */
static bool rearrange(dc_translator *t, const uint32_t *instruction, dc_values x,
                      dc_values result) {
    dc_builder *b = &t->builder;
    switch (dc_opcode(instruction)) {
    case SpvOpCompositeConstruct:
        for (uint32_t word = 3, first = 0; word < dc_word_count(instruction); word++) {
            const dc_values part = dc_operand(t, instruction, word);
            place(result, first, part);
            first += part.count;
        }
        return true;
    case SpvOpCompositeExtract: {
        const uint32_t first =
            first_word_of_part(t, dc_operand_type(t, instruction, 3), instruction, 4);
        place(result, 0, (dc_values){x.items + first, x.count - first});
        return true;
    }
    case SpvOpCompositeInsert:
        place(result, 0, dc_operand(t, instruction, 4));
        place(result, first_word_of_part(t, dc_operand_type(t, instruction, 4), instruction, 5), x);
        return true;
    case SpvOpVectorShuffle:
        for (uint32_t i = 0; i < result.count; i++) {
            const uint32_t from = dc_word(instruction, 5 + i);
            result.items[i] = from < x.count ? x.items[from]
                                             : dc_at(dc_operand(t, instruction, 4), from - x.count);
        }
        return true;
    case SpvOpTranspose:
        for (uint32_t i = 0, columns = dc_operand_type(t, instruction, 3)->length;
             columns && i < result.count; i++) {
            result.items[i] = dc_at(x, i % columns * (x.count / columns) + i / columns);
        }
        return true;
    case SpvOpVectorExtractDynamic:
        result.items[0] = dc_at(x, 0);
        for (uint32_t i = 1; i < x.count; i++) {
            const dc_value index = dc_at(dc_operand(t, instruction, 4), 0);
            result.items[0] =
                dc_select(b, is_component(b, index, x.count, i), x.items[i], result.items[0]);
        }
        return true;
    case SpvOpVectorInsertDynamic:
        for (uint32_t i = 0; i < result.count; i++) {
            const dc_value added = dc_at(dc_operand(t, instruction, 4), 0);
            const dc_value index = dc_at(dc_operand(t, instruction, 5), 0);
            result.items[i] = dc_select(b, is_component(b, index, x.count, i), added, dc_at(x, i));
        }
        return true;
    default:
        return false;
    }
}

bool dc_translate_expression(dc_translator *t, const uint32_t *instruction) {
    dc_builder *b = &t->builder;
    const SpvOp op = dc_opcode(instruction);
    const dc_values result = dc_result(t, dc_word(instruction, 2));
    const dc_values x = dc_operand(t, instruction, 3);
    if (rearrange(t, instruction, x, result)) {
        return true;
    }
    const dc_values y =
        dc_word_count(instruction) > 4 ? dc_operand(t, instruction, 4) : (dc_values){0};
    switch (op) {
    case SpvOpDot:
    case SpvOpVectorTimesMatrix:
        multiply(b, x, y, x.count, result);
        return true;
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
        note_columns(t, x);
        note_columns(t, y);
        multiply(b, x, y, dc_operand_type(t, instruction, 3)->length, result);
        return true;
    case SpvOpOuterProduct:
        multiply(b, x, y, 1, result);
        return true;
    case SpvOpAny:
    case SpvOpAll:
        result.items[0] = dc_at(x, 0);
        for (uint32_t i = 1; i < x.count; i++) {
            result.items[0] =
                dc_emit(b, op == SpvOpAny ? DC_OP_OR : DC_OP_AND, result.items[0], x.items[i]);
        }
        return true;
    case SpvOpFDiv:
        for (uint32_t i = 0; i < result.count; i++) {
            const bool is_shared = y.count > 1 && dc_at(y, i) == dc_at(y, i ? 0 : 1);
            result.items[i] = is_shared ? dc_divide_among(b, dc_at(x, i), dc_at(y, i))
                                        : OP2(DIVIDE, dc_at(x, i), dc_at(y, i));
        }
        return true;
    case SpvOpSelect:
        for (uint32_t i = 0; i < result.count; i++) {
            const dc_value no = dc_at(dc_operand(t, instruction, 5), i);
            result.items[i] = dc_select(b, dc_at(x, i), dc_at(y, i), no);
        }
        return true;
    case SpvOpBitcast:
        for (uint32_t i = 0; i < result.count; i++) {
            const bool is_float = dc_operand_type(t, instruction, 3)->scalar == DC_SCALAR_FLOAT;
            result.items[i] = is_float ? dc_float_bits(b, dc_at(x, i)) : dc_at(x, i);
        }
        return true;
    default:
        for (uint32_t i = 0; i < result.count; i++) {
            result.items[i] = component(b, op, dc_at(x, i), dc_at(y, i));
        }
        return result.count && result.items[0] != DC_NOT_FOUND;
    }
}
