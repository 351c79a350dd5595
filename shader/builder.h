/* Adds instructions to a stage. It folds constants, simplifies, and reuses what exists. */
#ifndef DC_SHADER_BUILDER_H
#define DC_SHADER_BUILDER_H

#include "base/table.h"
#include "shader/arena.h"
#include "shader/ir.h"

typedef struct dc_builder {
    dc_arena *arena;
    dc_stage_code code;
    dc_table known;   /* of instructions, by what they compute, and of the table's arrays */
    dc_value *latest; /* for each of those */
    uint64_t work;

    /* What new instructions get. */
    dc_value mask;
    uint32_t line;
    bool relaxed;
} dc_builder;

/* The caller frees `known`, also after a failure. */
void dc_builder_start(dc_builder *b, dc_arena *arena);

/* Counts steps that add no instruction, and fails after too many. */
void dc_builder_spend(dc_builder *b, uint64_t steps);

static inline dc_instruction *dc_instruction_of(const dc_builder *b, dc_value value) {
    return &b->code.instructions[value];
}

static inline bool dc_is_literal(const dc_builder *b, dc_value value) {
    return dc_instruction_of(b, value)->operation == DC_OP_LITERAL;
}

/* Adds it as it is, but for its line and flags. */
dc_value dc_append(dc_builder *b, dc_instruction instruction);

/* For the operations that have an immediate. */
dc_value dc_emit_with(dc_builder *b, dc_operation operation, uint32_t immediate, dc_value x,
                      dc_value y);

dc_value dc_literal(dc_builder *b, uint32_t bits);
dc_value dc_float_literal(dc_builder *b, float number);
dc_value dc_emit(dc_builder *b, dc_operation operation, dc_value x, dc_value y);
dc_value dc_select(dc_builder *b, dc_value condition, dc_value yes, dc_value no);
dc_value dc_emit_lookup(dc_builder *b, dc_operation operation, const dc_lookup *lookup);

/* Where these literals are in the stage's table, or DC_NOT_FOUND if one is no literal. */
uint32_t dc_place_in_table(dc_builder *b, const dc_value *values, uint32_t count);

/* A float whose bits may be looked at. */
dc_value dc_float_bits(dc_builder *b, dc_value value);

/* The part of a mask where the condition is `wanted`, and the union of two. DC_ZERO is empty. */
dc_value dc_narrow(dc_builder *b, dc_value mask, dc_value condition, bool wanted);
dc_value dc_join(dc_builder *b, dc_value x, dc_value y);

/* Short names for writing formulas, where the builder is `b`. */
#define OP1(name, x) dc_emit(b, DC_OP_##name, x, DC_ZERO)
#define OP2(name, x, y) dc_emit(b, DC_OP_##name, x, y)
#define FLOAT(number) dc_float_literal(b, number)
#define WORD(bits) dc_literal(b, bits)

#endif
