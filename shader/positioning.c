#include "shader/positioning.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Each takes a pass over the code. */
#define MOST_DIVISORS 64U

typedef struct study {
    const dc_stage_code *code;
    dc_positioning *positioning;
    dc_word_address *addresses;
    uint32_t *words; /* of each value that has an address, its number in the positioning */
    uint8_t *moves;
    double *values, *slopes;
} study;

/* From 0.5 to 1.5, so that nothing cancels or vanishes by chance. */
static double made_up(uint64_t key) {
    return 0.5 + (double)(dc_hash(0, &key, sizeof key) >> 11) * 0x1p-53;
}

static double evaluate(const study *work, dc_value value, uint64_t vertex) {
    const dc_instruction *instruction = &work->code->instructions[value];
    const dc_value *operands = instruction->operands;
    const double a = work->values[operands[0]], b = work->values[operands[1]];
    float literal;
    switch (instruction->operation) {
    case DC_OP_LITERAL:
        memcpy(&literal, &instruction->immediate, sizeof literal);
        return literal;
    case DC_OP_ADD:
        return a + b;
    case DC_OP_SUBTRACT:
        return a - b;
    case DC_OP_MULTIPLY:
        return a * b;
    case DC_OP_DIVIDE:
        return a / b;
    case DC_OP_NEGATE:
        return -a;
    case DC_OP_COPY:
    case DC_OP_ONE_NAN:
        return a;
    case DC_OP_SELECT:
        return (b + work->values[operands[2]]) / 2;
    default:
        return made_up((work->addresses[value].memory ? ~(uint64_t)work->words[value] : value) ^
                       (instruction->flags & DC_VARIES ? vertex << 32 : 0));
    }
}

/* Hands a value's slope on to its operands, by the chain rule. */
static void pass_slope(const study *work, dc_value value) {
    const dc_instruction *instruction = &work->code->instructions[value];
    const dc_value *operands = instruction->operands;
    const double a = work->values[operands[0]], b = work->values[operands[1]];
    const double slope = work->slopes[value];
    double *to_a = &work->slopes[operands[0]], *to_b = &work->slopes[operands[1]];
    switch (slope != 0 ? instruction->operation : DC_OP_LITERAL) {
    case DC_OP_ADD:
    case DC_OP_SUBTRACT:
        *to_a += slope;
        *to_b += instruction->operation == DC_OP_ADD ? slope : -slope;
        break;
    case DC_OP_MULTIPLY:
        *to_a += slope * b;
        *to_b += slope * a;
        break;
    case DC_OP_DIVIDE:
        *to_a += slope / b;
        *to_b -= slope * a / (b * b);
        break;
    case DC_OP_NEGATE:
        *to_a -= slope;
        break;
    case DC_OP_COPY:
    case DC_OP_ONE_NAN:
        *to_a += slope;
        break;
    case DC_OP_SELECT:
        *to_b += slope / 2;
        work->slopes[operands[2]] += slope / 2;
        break;
    default:
        break;
    }
}

static void differentiate(const study *work, const dc_output *output, bool other_vertex) {
    memset(work->slopes, 0, work->code->instruction_count * sizeof *work->slopes);
    work->slopes[output->value] = 1;
    for (dc_value value = output->value + 1; value-- > 0;) {
        pass_slope(work, value);
        if (work->addresses[value].memory) {
            dc_word_use *word = &work->positioning->words[work->words[value]];
            (other_vertex ? word->other_slope : word->slope)[output->index] += work->slopes[value];
            word->value = other_vertex ? word->value : work->values[value];
        }
    }
}

static void share_out(const study *work, dc_value divisor) {
    memset(work->slopes, 0, work->code->instruction_count * sizeof *work->slopes);
    work->slopes[divisor] = 1 / work->values[divisor];
    for (dc_value value = divisor + 1; value-- > 0;) {
        pass_slope(work, value);
        dc_word_use *word =
            work->addresses[value].memory ? &work->positioning->words[work->words[value]] : NULL;
        if (word && word->share_of_divisor == 0) {
            word->share_of_divisor = work->values[value] * work->slopes[value];
        }
    }
}

static void find_shares(const study *work) {
    dc_value latest = DC_ZERO;
    for (dc_value value = 0, count = 0;
         value < work->code->instruction_count && count < MOST_DIVISORS; value++) {
        const dc_instruction *instruction = &work->code->instructions[value];
        if (instruction->operation == DC_OP_DIVIDE && instruction->operands[1] != latest) {
            latest = instruction->operands[1];
            share_out(work, latest);
            count++;
        }
    }
}

static void find_slopes(const study *work) {
    const dc_stage_code *code = work->code;
    for (uint64_t vertex = 0; vertex < 2; vertex++) {
        for (dc_value value = 0; value < code->instruction_count; value++) {
            work->values[value] = evaluate(work, value, vertex);
        }
        for (uint32_t i = 0; i < code->output_count; i++) {
            if (code->outputs[i].kind == DC_PORT_POSITION) {
                differentiate(work, &code->outputs[i], vertex);
            }
        }
    }
}

static void note_move(const study *work, dc_value value) {
    dc_positioning *positioning = work->positioning;
    const dc_instruction *instruction = &work->code->instructions[value];
    const dc_operation operation = instruction->operation;
    const bool rounds = dc_operations[operation].traits & DC_ROUNDS;
    positioning->by_instance_id |= operation == DC_OP_INPUT &&
                                   dc_port_code_kind(instruction->immediate) == DC_PORT_INSTANCE_ID;
    positioning->relaxed |= rounds && (instruction->flags & DC_RELAXED);
    positioning->approximate |=
        (rounds && operation >= DC_FIRST_LONG && operation < DC_FIRST_ALIAS) ||
        operation == DC_OP_POW_BASE || operation == DC_OP_SAMPLE;
    if (work->addresses[value].memory) {
        positioning->words[work->words[value]].moves_position = true;
    }
    for (int i = 0; i < 2 && rounds; i++) {
        const dc_value operand = instruction->operands[i];
        dc_word_use *word =
            work->addresses[operand].memory ? &positioning->words[work->words[operand]] : NULL;
        if (word && !word->first_use) {
            word->first_use = value;
            word->first_added = operation != DC_OP_MULTIPLY;
        }
    }
}

static void find_moves(const study *work, dc_value *stack) {
    const dc_stage_code *code = work->code;
    for (uint32_t i = 0; i < code->output_count; i++) {
        if (code->outputs[i].kind == DC_PORT_POSITION) {
            dc_mark_needed(code, code->outputs[i].value, 1, work->moves, stack);
        }
    }
    for (dc_value value = 0; value < code->instruction_count; value++) {
        const dc_instruction *instruction = &code->instructions[value];
        work->positioning->reads_vertex_id |=
            instruction->operation == DC_OP_INPUT &&
            dc_port_code_kind(instruction->immediate) == DC_PORT_VERTEX_ID;
        if (work->moves[value]) {
            note_move(work, value);
        }
    }
}

static bool number_words(const study *work, dc_error *error) {
    dc_positioning *positioning = work->positioning;
    for (dc_value value = 0; value < work->code->instruction_count; value++) {
        if (work->addresses[value].memory &&
            !dc_table_add(&positioning->addresses, &work->addresses[value], sizeof(dc_word_address),
                          &work->words[value], error)) {
            return false;
        }
    }
    positioning->words =
        dc_allocate(positioning->addresses.count, sizeof *positioning->words, error);
    return positioning->words != NULL;
}

bool dc_positioning_create(dc_positioning *positioning, const dc_ir *ir, dc_error *error) {
    const dc_stage_code *code = &ir->code->stages[DC_STAGE_VERTEX];
    const size_t count = code->instruction_count;
    *positioning = (dc_positioning){0};
    const study work = {.code = code,
                        .positioning = positioning,
                        .addresses = dc_find_addresses(ir, &positioning->tests_instance, error),
                        .words = dc_allocate(count, sizeof *work.words, error),
                        .moves = dc_allocate(count, sizeof *work.moves, error),
                        .values = dc_allocate(count, sizeof *work.values, error),
                        .slopes = dc_allocate(count, sizeof *work.slopes, error)};
    dc_value *stack = dc_allocate(count, sizeof *stack, error);
    const bool ok = work.addresses && work.words && work.moves && work.values && work.slopes &&
                    stack && number_words(&work, error);
    if (ok) {
        find_moves(&work, stack);
        find_slopes(&work);
        find_shares(&work);
    } else {
        dc_positioning_free(positioning);
    }
    free(stack);
    free(work.addresses);
    free(work.words);
    free(work.moves);
    free(work.values);
    free(work.slopes);
    return ok;
}

void dc_positioning_free(dc_positioning *positioning) {
    dc_table_free(&positioning->addresses);
    free(positioning->words);
    *positioning = (dc_positioning){0};
}

dc_word_use dc_positioning_word(const dc_positioning *positioning, dc_word_address address,
                                uint32_t offset) {
    address.word += offset;
    const uint32_t number = dc_table_find(&positioning->addresses, &address, sizeof address);
    return number == DC_NO_KEY ? (dc_word_use){0} : positioning->words[number];
}

uint32_t dc_positioning_instance_step(const dc_positioning *positioning, dc_word_address first,
                                      uint32_t count) {
    for (uint32_t i = 0; i < positioning->addresses.count && !positioning->tests_instance; i++) {
        dc_word_address read;
        memcpy(&read, positioning->addresses.keys + i * sizeof read, sizeof read);
        if (read.memory == first.memory && read.resource == first.resource && read.step &&
            read.word - first.word < count) {
            return read.step;
        }
    }
    return 0;
}
