/* Finds the reads that give a whole instance one value. Those are listed as its own inputs, so that
 * a change is named by what the instance read, wherever in a buffer that lies. */
#include "compare/manifest/program.h"

#include "base/memory.h"
#include "compare/manifest/manifest.h"
#include "ref/trace.h"

#include <stdlib.h>
#include <string.h>

/* Beside the bits of what a value feeds. */
enum {
    BY_VERTEX = 16, /* or by a loop's step */
    BY_INSTANCE = 32
};

static uint8_t dependence_of_input(const dc_shading *shading, uint32_t per_vertex, uint32_t code) {
    const uint32_t word = dc_port_code_index(code);
    if (dc_port_code_kind(code) != DC_PORT_INPUT) {
        return dc_port_code_kind(code) == DC_PORT_INSTANCE_ID ? BY_INSTANCE : BY_VERTEX;
    }
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        if (per_vertex & DC_SLOT_BIT(slot)) {
            const dc_shader_variable *input = &shading->ir->inputs[shading->inputs[slot].input];
            if (word - input->first - shading->inputs[slot].column * input->rows < input->rows) {
                return BY_VERTEX;
            }
        }
    }
    return BY_INSTANCE;
}

static void mark_vertex_code(const dc_shading *shading, uint32_t per_vertex, uint8_t *marks,
                             dc_value *stack) {
    const dc_stage_code *code = &shading->ir->code->stages[DC_STAGE_VERTEX];
    for (uint32_t i = 0; i < code->output_count; i++) {
        const dc_output *output = &code->outputs[i];
        dc_mark_needed(code, output->value,
                       output->kind == DC_PORT_VARYING ? DC_FEEDS_VARYINGS : DC_FEEDS_POSITIONS,
                       marks, stack);
    }
    for (dc_value value = 0; value < code->instruction_count; value++) {
        const dc_instruction *instruction = &code->instructions[value];
        const dc_value *operands;
        for (uint32_t i = dc_operands(code, value, &operands); i-- > 0;) {
            marks[value] |= marks[operands[i]] & (BY_VERTEX | BY_INSTANCE);
        }
        if (instruction->operation == DC_OP_INPUT) {
            marks[value] |= dependence_of_input(shading, per_vertex, instruction->immediate);
        } else if (instruction->operation == DC_OP_PHI) {
            marks[value] |= BY_VERTEX;
        }
    }
}

static uint32_t uniform_at(const dc_ir *ir, uint32_t word) {
    uint32_t low = 0;
    for (uint32_t high = ir->uniform_count; high - low > 1;) {
        const uint32_t middle = (low + high) / 2;
        *(ir->uniforms[middle].first <= word ? &low : &high) = middle;
    }
    return low;
}

/* `mark` is what the value feeds and depends on. */
static bool take_read(dc_listed_program *program, const dc_ir *ir, dc_stage stage, dc_value value,
                      uint8_t mark, dc_error *error) {
    const dc_stage_code *code = &ir->code->stages[stage];
    const dc_instruction *instruction = &code->instructions[value];
    const dc_value first = instruction->operands[0];
    dc_traced_read read = {.stage = stage,
                           .operation = instruction->operation,
                           .base = dc_is_fixed_read(code, value) ? 0 : first,
                           .address = dc_fixed_address(code, value),
                           .value = value,
                           .feeds = mark & (DC_FEEDS_VERTICES | DC_FEEDS_FRAGMENTS),
                           .per_instance = mark & BY_INSTANCE};
    bool traced = !(mark & BY_VERTEX) || dc_is_fixed_read(code, value);
    bool *untraced = program->untraced;
    if (read.operation == DC_OP_BLOCK) {
        read.resource = instruction->immediate;
        untraced += ir->uniform_count;
    } else if (read.operation == DC_OP_UNIFORM && ir->uniform_count) {
        read.resource = uniform_at(ir, read.address);
        traced &= read.per_instance;
        /* In an array of structs, an index reaches other uniforms than the one that it starts at.
         */
        if (!traced && read.base && strchr(ir->uniforms[read.resource].name, '[')) {
            memset(untraced, true, ir->uniform_count);
        }
    } else if (read.operation == DC_OP_TEXEL) {
        read.resource = code->lookups[code->instructions[first].immediate].sampler;
        read.address = instruction->immediate;
        traced &= code->instructions[first].operation <= DC_OP_FETCH;
        if (code->instructions[first].operation == DC_OP_TEXTURE_SIZE) {
            return true;
        }
        untraced += ir->uniform_count + ir->block_count;
    } else {
        return true;
    }
    untraced[read.resource] |= !traced;
    if (traced &&
        !DC_RESERVE(program->reads, program->read_capacity, program->read_count + 1, error)) {
        return false;
    }
    if (traced) {
        program->reads[program->read_count++] = read;
    }
    return true;
}

static int read_order(const void *left, const void *right) {
    const dc_traced_read *a = left, *b = right;
    const uint32_t keys[][2] = {{a->stage, b->stage},       {a->operation, b->operation},
                                {a->resource, b->resource}, {a->base, b->base},
                                {a->address, b->address},   {a->value, b->value}};
    size_t i = 0;
    while (i + 1 < DC_COUNT(keys) && keys[i][0] == keys[i][1]) {
        i++;
    }
    return DC_COMPARE(keys[i][0], keys[i][1]);
}

static bool find_reads(dc_listed_program *program, const dc_shading *shading, uint32_t per_vertex,
                       dc_error *error) {
    const dc_ir *ir = shading->ir;
    const dc_stage_code *stages = ir->code->stages;
    uint8_t *marks = dc_allocate(stages[DC_STAGE_VERTEX].instruction_count + 1, 1, error);
    bool ok = marks != NULL;
    if (ok) {
        mark_vertex_code(shading, per_vertex, marks, program->values);
    }
    for (dc_stage stage = 0; stage < DC_STAGE_COUNT; stage++) {
        for (dc_value value = 0; ok && value < stages[stage].instruction_count; value++) {
            ok = take_read(program, ir, stage, value,
                           stage == DC_STAGE_VERTEX ? marks[value] : BY_VERTEX | DC_FEEDS_FRAGMENTS,
                           error);
        }
    }
    if (ok && program->read_count) {
        qsort(program->reads, program->read_count, sizeof *program->reads, read_order);
    }
    free(marks);
    return ok;
}

static bool make_routine(dc_listed_program *program, const dc_ir *ir, uint32_t which,
                         dc_error *error) {
    dc_routine *routine = &program->routines[which];
    if (!dc_routine_create(routine, ir, which ? DC_ROUTINE_VARYINGS : DC_ROUTINE_POSITIONS,
                           error)) {
        return false;
    }
    program->rows[which] =
        aligned_alloc(_Alignof(dc_row), (routine->row_count + 1) * sizeof(dc_row));
    program->constants[which] = dc_allocate(routine->constant_count + 1, sizeof(uint32_t), error);
    return (program->rows[which] && program->constants[which]) || dc_fail_memory(error);
}

static bool study(dc_listed_program *program, const dc_shading *shading, uint32_t per_vertex,
                  dc_error *error) {
    const dc_ir *ir = shading->ir;
    const dc_stage_code *code = &ir->code->stages[DC_STAGE_VERTEX];
    dc_fingerprint *fragments = &program->prints[DC_STAGE_FRAGMENT];
    program->untraced =
        dc_allocate(ir->uniform_count + ir->block_count + ir->sampler_count + 1, 1, error);
    program->values = dc_allocate(dc_trace_size(code), sizeof(uint32_t), error);
    program->magnitudes = dc_allocate(code->instruction_count + 1, sizeof(float), error);
    return program->untraced && program->values && program->magnitudes &&
           dc_fingerprint_create(fragments, ir, NULL, error) &&
           dc_fingerprint_create(&program->prints[DC_STAGE_VERTEX], ir, fragments, error) &&
           make_routine(program, ir, 0, error) && make_routine(program, ir, 1, error) &&
           find_reads(program, shading, per_vertex, error);
}

dc_listed_program *dc_listed_programs_find(dc_listed_programs *programs, const dc_shading *shading,
                                           uint32_t per_vertex_slots, dc_error *error) {
    const uint64_t key[] = {(uintptr_t)shading->ir,
                            dc_hash(per_vertex_slots, shading->inputs, sizeof shading->inputs)};
    const uint32_t known = programs->keys.count;
    uint32_t number;
    if (!DC_RESERVE(programs->items, programs->capacity, known + 1, error) ||
        !dc_table_add(&programs->keys, key, sizeof key, &number, error)) {
        return NULL;
    }
    dc_listed_program *program = &programs->items[number];
    if (number == known) {
        *program = (dc_listed_program){0};
    }
    return number < known || study(program, shading, per_vertex_slots, error) ? program : NULL;
}

void dc_listed_programs_free(dc_listed_programs *programs) {
    for (uint32_t i = 0; i < programs->keys.count; i++) {
        dc_listed_program *program = &programs->items[i];
        for (uint32_t j = 0; j < 2; j++) {
            dc_fingerprint_free(&program->prints[j]);
            dc_routine_free(&program->routines[j]);
            free(program->rows[j]);
            free(program->constants[j]);
        }
        free(program->reads);
        free(program->untraced);
        free(program->values);
        free(program->magnitudes);
    }
    free(programs->items);
    dc_table_free(&programs->keys);
}
