#include "shader/addresses.h"

#include "base/memory.h"

#include <stdlib.h>

#define WORD_BYTES 4U
#define TEXEL_WORDS 4U

/* step * gl_InstanceID + constant */
typedef struct linear {
    bool known;
    uint32_t step, constant;
} linear;

static linear sum(linear a, linear b) {
    return (linear){a.known && b.known, a.step + b.step, a.constant + b.constant};
}

static linear product(linear a, linear b) {
    return (linear){a.known && b.known && !(a.step && b.step),
                    a.step * b.constant + b.step * a.constant, a.constant * b.constant};
}

static linear form_of(const dc_instruction *instruction, const linear *forms) {
    const linear a = forms[instruction->operands[0]], b = forms[instruction->operands[1]];
    switch (instruction->operation) {
    case DC_OP_LITERAL:
        return (linear){true, 0, instruction->immediate};
    case DC_OP_INPUT:
        return (linear){dc_port_code_kind(instruction->immediate) == DC_PORT_INSTANCE_ID, 1, 0};
    case DC_OP_INT_ADD:
        return sum(a, b);
    case DC_OP_INT_MULTIPLY:
        return product(a, b);
    case DC_OP_SHIFT_LEFT:
        return product(a, (linear){b.known && !b.step, 0, 1U << b.constant % 32});
    case DC_OP_COPY:
    case DC_OP_INDEX:
    case DC_OP_BLOCK_INDEX:
        return a;
    default:
        return (linear){0};
    }
}

static bool is_instance_test(const dc_stage_code *code, const dc_instruction *instruction,
                             const linear *forms) {
    const dc_operation operation = instruction->operation;
    bool found = false;
    for (int i = 0; i < 2 && (operation == DC_OP_INT_LESS || operation == DC_OP_UINT_LESS ||
                              operation == DC_OP_LESS || operation == DC_OP_AT_MOST);
         i++) {
        const dc_instruction *side = &code->instructions[instruction->operands[i]];
        const linear form = forms[side->operation == DC_OP_INT_TO_FLOAT ? side->operands[0]
                                                                        : instruction->operands[i]];
        found |= form.known && form.step;
    }
    return found;
}

static dc_word_address address(dc_memory memory, uint32_t resource, linear word) {
    return word.known ? (dc_word_address){memory, resource, word.step, word.constant}
                      : (dc_word_address){0};
}

static dc_word_address texel_address(const dc_ir *ir, const dc_instruction *texel,
                                     const linear *forms) {
    const dc_stage_code *code = &ir->code->stages[DC_STAGE_VERTEX];
    const dc_instruction *fetch = &code->instructions[texel->operands[0]];
    const dc_lookup *lookup =
        fetch->operation == DC_OP_FETCH ? &code->lookups[fetch->immediate] : NULL;
    if (!lookup || ir->samplers[lookup->sampler].kind != DC_SURFACE_BUFFER) {
        return (dc_word_address){0};
    }
    const linear first =
        product(forms[lookup->operands[DC_LOOKUP_COORDINATES]], (linear){true, 0, TEXEL_WORDS});
    return address(DC_MEMORY_TEXTURE, lookup->sampler,
                   sum(first, (linear){true, 0, texel->immediate}));
}

static dc_word_address address_of(const dc_ir *ir, const dc_instruction *instruction,
                                  const linear *forms) {
    const linear first = forms[instruction->operands[0]];
    const uint32_t immediate = instruction->immediate;
    switch (instruction->operation) {
    case DC_OP_INPUT:
        return address(DC_MEMORY_INPUT, 0,
                       (linear){dc_port_code_kind(immediate) == DC_PORT_INPUT, 0,
                                dc_port_code_index(immediate)});
    case DC_OP_UNIFORM:
        return address(DC_MEMORY_UNIFORM, 0, sum(first, (linear){true, 0, immediate}));
    case DC_OP_BLOCK: {
        const linear byte = sum(first, forms[instruction->operands[1]]);
        return address(DC_MEMORY_BLOCK, immediate,
                       (linear){byte.known, byte.step / WORD_BYTES, byte.constant / WORD_BYTES});
    }
    case DC_OP_TEXEL:
        return texel_address(ir, instruction, forms);
    default:
        return (dc_word_address){0};
    }
}

dc_word_address *dc_find_addresses(const dc_ir *ir, bool *tests_instance, dc_error *error) {
    const dc_stage_code *code = &ir->code->stages[DC_STAGE_VERTEX];
    linear *forms = dc_allocate(code->instruction_count, sizeof *forms, error);
    dc_word_address *addresses =
        forms ? dc_allocate(code->instruction_count, sizeof *addresses, error) : NULL;
    *tests_instance = false;
    for (dc_value value = 0; addresses && value < code->instruction_count; value++) {
        const dc_instruction *instruction = &code->instructions[value];
        forms[value] = form_of(instruction, forms);
        addresses[value] = address_of(ir, instruction, forms);
        *tests_instance |= is_instance_test(code, instruction, forms);
    }
    free(forms);
    return addresses;
}
