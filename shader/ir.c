#include "shader/ir.h"

#include "base/memory.h"

#define PLAIN(name, traits, definition) {#name, traits, DC_OP_##name},
#define ALIAS(name, traits, plain) {#name, traits, DC_OP_##plain},

const dc_operation_info dc_operations[DC_OPERATION_COUNT] = {
    DC_UNARY_OPERATIONS(PLAIN) DC_BINARY_OPERATIONS(PLAIN) DC_LONG_OPERATIONS(PLAIN)
        DC_ALIAS_OPERATIONS(ALIAS) DC_OTHER_OPERATIONS(PLAIN)};

uint32_t dc_operands(const dc_stage_code *code, dc_value value, const dc_value **operands) {
    const dc_instruction *instruction = &code->instructions[value];
    if (dc_is_lookup(instruction->operation)) {
        *operands = code->lookups[instruction->immediate].operands;
        return DC_LOOKUP_OPERANDS;
    }
    *operands = instruction->operands;
    return DC_COUNT(instruction->operands);
}

dc_value dc_common_mask(const dc_instruction *instructions, dc_value a, dc_value b) {
    assert(a != DC_ZERO && b != DC_ZERO);
    /* A mask comes after its guard. */
    while (a != b) {
        if (a > b) {
            a = instructions[a].guard;
        } else {
            b = instructions[b].guard;
        }
    }
    return a;
}

void dc_mark_needed(const dc_stage_code *code, dc_value value, uint8_t bit, uint8_t *marks,
                    dc_value *stack) {
    uint32_t depth = 0;
    if (!(marks[value] & bit)) {
        marks[value] |= bit;
        stack[depth++] = value;
    }
    while (depth) {
        const dc_value user = stack[--depth];
        const dc_value *operands;
        const uint32_t count = dc_operands(code, user, &operands);
        for (uint32_t i = 0; i <= count; i++) {
            const dc_value used = i < count ? operands[i] : code->instructions[user].guard;
            if (!(marks[used] & bit)) {
                marks[used] |= bit;
                stack[depth++] = used;
            }
        }
    }
}

const char *dc_block_member(const dc_ir *ir, uint32_t block, uint32_t byte, dc_scalar *scalar) {
    assert(block < ir->block_count);
    for (uint32_t i = 0; i < ir->blocks[block].part_count; i++) {
        const dc_block_part *part = &ir->blocks[block].parts[i];
        if (byte < part->offset || byte >= part->end) {
            continue;
        }
        if (part->name) {
            *scalar = part->scalar;
            return part->name;
        }
        byte = part->offset + (byte - part->offset) % DC_MAX(part->stride, 1);
    }
    return "";
}
