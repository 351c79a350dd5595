/* Numbers a stage's instructions breadth first from its outputs, and hashes them in that order. */
#include "compare/manifest/program.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct walk {
    const dc_stage_code *code;
    dc_fingerprint *print;
    uint32_t *numbers; /* from 1; 0 until it is queued */
    dc_value *queue;
    uint32_t queued, varying_count;
    size_t leaf_capacity;
    bool failed;
    dc_error *error;
} walk;

static bool is_literal(const dc_stage_code *code, dc_value value) {
    return code->instructions[value].operation == DC_OP_LITERAL;
}

bool dc_is_fixed_read(const dc_stage_code *code, dc_value value) {
    const dc_instruction *read = &code->instructions[value];
    return (read->operation == DC_OP_UNIFORM || read->operation == DC_OP_BLOCK) &&
           is_literal(code, read->operands[0]) && is_literal(code, read->operands[1]);
}

uint32_t dc_fixed_address(const dc_stage_code *code, dc_value value) {
    const dc_instruction *read = &code->instructions[value];
    uint32_t address = read->operation == DC_OP_UNIFORM ? read->immediate : 0;
    for (uint32_t i = 0; i < 2; i++) {
        address += is_literal(code, read->operands[i])
                       ? code->instructions[read->operands[i]].immediate
                       : 0;
    }
    return address;
}

static void hash(walk *work, uint32_t word) {
    work->print->code = dc_hash(work->print->code, &word, sizeof word);
}

static void add_leaf(walk *work, dc_value value) {
    dc_fingerprint *print = work->print;
    work->failed |=
        !DC_RESERVE(print->leaves, work->leaf_capacity, print->leaf_count + 1, work->error);
    if (!work->failed) {
        print->leaves[print->leaf_count++] = value;
    }
}

static void use(walk *work, dc_value value) {
    const dc_instruction *instruction = &work->code->instructions[value];
    if (is_literal(work->code, value) || dc_is_fixed_read(work->code, value)) {
        if (instruction->operation == DC_OP_LITERAL) {
            work->print->literals =
                dc_hash(work->print->literals, &instruction->immediate, sizeof(uint32_t));
        }
        add_leaf(work, value);
        hash(work, 0);
        return;
    }
    if (!work->numbers[value]) {
        work->queue[work->queued++] = value;
        work->numbers[value] = work->queued;
    }
    hash(work, work->numbers[value]);
}

/* Leaves out what the order of declarations decides. */
static uint32_t immediate_of(walk *work, dc_value value) {
    const dc_instruction *instruction = &work->code->instructions[value];
    const dc_operation operation = instruction->operation;
    if (dc_is_lookup(operation)) {
        const dc_lookup *lookup = &work->code->lookups[instruction->immediate];
        add_leaf(work, value);
        return lookup->given << 3 | lookup->component << 1 | lookup->implicit;
    }
    if (operation == DC_OP_UNIFORM || operation == DC_OP_BLOCK || operation == DC_OP_BLOCK_SIZE) {
        add_leaf(work, value);
        return 0;
    }
    const dc_port_kind port = dc_port_code_kind(instruction->immediate);
    if (operation == DC_OP_INPUT && port == DC_PORT_VARYING) {
        work->print->varyings[dc_port_code_index(instruction->immediate)] = work->varying_count++;
    }
    return operation == DC_OP_INPUT && (port == DC_PORT_VARYING || port == DC_PORT_INPUT)
               ? port
               : instruction->immediate;
}

static void visit(walk *work, const dc_ir *ir, dc_value value) {
    const dc_instruction *instruction = &work->code->instructions[value];
    hash(work, instruction->operation);
    hash(work, immediate_of(work, value));
    if (instruction->operation == DC_OP_INPUT &&
        dc_port_code_kind(instruction->immediate) == DC_PORT_VARYING) {
        const dc_varying *varying = &ir->varyings[dc_port_code_index(instruction->immediate)];
        hash(work, varying->word << 3 | varying->interpolation << 1 | varying->centroid);
    }
    const dc_value *operands;
    const uint32_t count = dc_operands(work->code, value, &operands);
    const uint32_t arity = instruction->operation < DC_FIRST_BINARY  ? 1
                           : instruction->operation < DC_FIRST_OTHER ? 2
                                                                     : count;
    for (uint32_t i = 0; i < arity; i++) {
        use(work, operands[i]);
    }
    if (instruction->operation == DC_OP_DISCARD) {
        use(work, instruction->guard);
    }
}

static void start_at_outputs(walk *work, const dc_ir *ir, const dc_fingerprint *fragments) {
    dc_value *varyings = work->print->varyings;
    for (const dc_output *output = work->code->outputs;
         output < work->code->outputs + work->code->output_count; output++) {
        if (fragments && output->kind == DC_PORT_VARYING) {
            varyings[fragments->varyings[output->index]] = output->value;
        } else {
            hash(work, dc_port_code(output->kind, output->index));
            use(work, output->value);
        }
    }
    for (uint32_t i = 0; i < ir->varying_count; i++) {
        if (fragments) {
            use(work, varyings[i]);
        }
        varyings[i] = DC_NOT_FOUND;
    }
}

bool dc_fingerprint_create(dc_fingerprint *print, const dc_ir *ir, const dc_fingerprint *fragments,
                           dc_error *error) {
    const dc_stage_code *code = &ir->code->stages[fragments ? DC_STAGE_VERTEX : DC_STAGE_FRAGMENT];
    *print =
        (dc_fingerprint){.literals = dc_hash(0, code->table, code->table_size * sizeof(uint32_t)),
                         .code = code->early_tests,
                         .varyings = dc_allocate(ir->varying_count + 1, sizeof(uint32_t), error)};
    walk work = {.code = code,
                 .print = print,
                 .numbers = dc_allocate(code->instruction_count + 1, sizeof(uint32_t), error),
                 .queue = dc_allocate(code->instruction_count + 1, sizeof(dc_value), error),
                 .error = error};
    const bool ok = print->varyings && work.numbers && work.queue;
    if (ok) {
        start_at_outputs(&work, ir, fragments);
        for (uint32_t i = 0; i < work.queued; i++) {
            visit(&work, ir, work.queue[i]);
        }
    }
    /* The back faces' colours, which no instruction reads. */
    for (uint32_t i = 0; ok && i < ir->varying_count; i++) {
        print->varyings[i] =
            print->varyings[i] == DC_NOT_FOUND ? work.varying_count++ : print->varyings[i];
    }
    free(work.numbers);
    free(work.queue);
    return ok && !work.failed;
}

void dc_fingerprint_free(dc_fingerprint *print) {
    free(print->leaves);
    free(print->varyings);
}
