/* What a program reads, and what each of those things has a say in. */
#include "shader/link.h"

#include <string.h>

typedef struct use {
    uint8_t stages, affects;
} use;

/* For each word or block: how it is used, and its number in the program. */
typedef struct space {
    use *uses;
    uint32_t *numbers;
} space;

typedef struct spaces {
    space inputs, uniforms, blocks;
    use *families; /* of the uniforms' leaves that an index chooses among */
} spaces;

static space make_space(dc_arena *arena, uint32_t size) {
    use *uses = DC_NEW(arena, use, size);
    return (space){uses, DC_NEW(arena, uint32_t, size)};
}

static void add_use(use *sum, use more) {
    sum->stages |= more.stages;
    sum->affects |= more.affects;
}

/* Where the instruction has the number of what it reads, if it reads anything. */
static uint32_t *subject_of(const dc_stage_code *code, dc_instruction *instruction,
                            const spaces *all, const space **where) {
    const dc_operation operation = instruction->operation;
    const bool is_input =
        operation == DC_OP_INPUT && dc_port_code_kind(instruction->immediate) == DC_PORT_INPUT;
    *where = is_input                                                    ? &all->inputs
             : operation == DC_OP_BLOCK || operation == DC_OP_BLOCK_SIZE ? &all->blocks
             : operation == DC_OP_UNIFORM || dc_is_lookup(operation)     ? &all->uniforms
                                                                         : NULL;
    return !*where                   ? NULL
           : dc_is_lookup(operation) ? &code->lookups[instruction->immediate].sampler
                                     : &instruction->immediate;
}

static void find_uses(const dc_linker *linker, dc_stage stage, const spaces *all) {
    const dc_stage_code *code = &linker->stages[stage]->code;
    for (dc_value value = 0; value < code->instruction_count; value++) {
        dc_instruction *instruction = &code->instructions[value];
        const use used = {(uint8_t)(1U << stage), linker->affects[stage][value]};
        const space *where;
        const uint32_t *subject = subject_of(code, instruction, all, &where);
        if (used.affects && instruction->operation == DC_OP_SAMPLER) {
            dc_arena_fail(linker->arena, "the reference cannot run a sampler as a value");
        }
        if (!subject || !used.affects) {
            continue;
        }
        add_use(&where->uses[*subject], used);
        if (instruction->operation == DC_OP_UNIFORM && instruction->operands[0] != DC_ZERO) {
            add_use(
                &all->families[dc_leaf_at(&linker->interface->uniform_leaves, *subject)->family],
                used);
        }
    }
}

static void renumber(const dc_linker *linker, dc_stage stage, const spaces *all) {
    const dc_stage_code *code = &linker->stages[stage]->code;
    bool *done = DC_NEW(linker->arena, bool, code->lookup_count); /* instructions may share one */
    for (dc_value value = 0; value < code->instruction_count; value++) {
        dc_instruction *instruction = &code->instructions[value];
        const space *where;
        uint32_t *subject = subject_of(code, instruction, all, &where);
        if (dc_is_lookup(instruction->operation)) {
            subject = done[instruction->immediate] ? NULL : subject;
            done[instruction->immediate] = true;
        }
        if (subject) {
            *subject = where->numbers[*subject];
        }
    }
}

static use use_of_leaf(const dc_leaf *leaf, const space *words, const use *families) {
    use sum = families ? families[leaf->family] : (use){0};
    for (uint32_t i = 0; i < dc_variable_words(&leaf->variable) && !leaf->is_sampler; i++) {
        add_use(&sum, words->uses[leaf->variable.first + i]);
    }
    return sum;
}

/* A variable that an index chooses in keeps all its words, so that the index has one stride. */
static dc_shader_variable *list_leaves(const dc_linker *linker, const dc_leaves *leaves,
                                       const space *words, const use *families, uint32_t *count,
                                       uint32_t *word_count) {
    bool *is_whole = DC_NEW(linker->arena, bool, leaves->count);
    for (uint32_t i = 0; families && i < leaves->count; i++) {
        is_whole[leaves->items[i].root] |= families[i].stages != 0;
    }
    dc_shader_variable *variables = NULL;
    for (uint32_t i = 0; i < leaves->count; i++) {
        const dc_leaf *leaf = &leaves->items[i];
        const use used = use_of_leaf(leaf, words, families);
        dc_shader_variable variable = leaf->variable;
        variable.first = *word_count;
        for (uint32_t k = 0;
             k < dc_variable_words(&variable) && (used.stages || is_whole[leaf->root]); k++) {
            words->numbers[leaf->variable.first + k] = (*word_count)++;
        }
        if (used.stages) {
            variable.name = dc_arena_print(linker->kept, "%s", variable.name);
            variable.stages = used.stages;
            variable.affects = used.affects;
            DC_APPEND(linker->arena, variables, *count, variable);
        }
    }
    return DC_COPY(linker->kept, variables, *count);
}

static void list_samplers(const dc_linker *linker, const space *words) {
    const dc_leaves *leaves = &linker->interface->uniform_leaves;
    dc_sampler_variable *samplers = NULL;
    for (uint32_t i = 0; i < leaves->count; i++) {
        const dc_leaf *leaf = &leaves->items[i];
        const dc_shader_variable *variable = &leaf->variable;
        for (uint32_t k = 0; leaf->is_sampler && k < variable->length; k++) {
            const use used = words->uses[variable->first + k];
            if (!used.stages) {
                continue;
            }
            const char *name = leaf->is_array
                                   ? dc_arena_print(linker->kept, "%s[%u]", variable->name, k)
                                   : dc_arena_print(linker->kept, "%s", variable->name);
            words->numbers[variable->first + k] =
                DC_APPEND(linker->arena, samplers, linker->ir->sampler_count,
                          (dc_sampler_variable){name, leaf->kind, variable->scalar, leaf->shadow,
                                                used.stages, used.affects});
        }
    }
    linker->ir->samplers = DC_COPY(linker->kept, samplers, linker->ir->sampler_count);
}

static dc_block_variable keep_block(dc_arena *kept, dc_block_variable block) {
    dc_block_part *parts = DC_COPY(kept, block.parts, block.part_count);
    for (uint32_t i = 0; i < block.part_count; i++) {
        parts[i].name = parts[i].name ? dc_arena_print(kept, "%s", parts[i].name) : NULL;
    }
    block.name = dc_arena_print(kept, "%s", block.name);
    block.parts = parts;
    return block;
}

/* Each stage has declared its own. */
static void list_blocks(const dc_linker *linker, const space *declared) {
    const dc_interface *interface = linker->interface;
    dc_ir *ir = linker->ir;
    dc_block_variable *blocks = DC_NEW(linker->arena, dc_block_variable, interface->block_count);
    for (uint32_t i = 0; i < interface->block_count; i++) {
        const dc_block_variable *block = &interface->blocks[i];
        if (!declared->uses[i].stages) {
            continue;
        }
        uint32_t number = interface->text->separable ? ir->block_count : 0;
        while (number < ir->block_count && (strcmp(blocks[number].name, block->name) != 0 ||
                                            blocks[number].storage != block->storage)) {
            number++;
        }
        if (number == ir->block_count) {
            blocks[ir->block_count++] = keep_block(linker->kept, *block);
        }
        blocks[number].size = DC_MAX(blocks[number].size, block->size);
        blocks[number].stages |= declared->uses[i].stages;
        blocks[number].affects |= declared->uses[i].affects;
        declared->numbers[i] = number;
    }
    ir->blocks = DC_COPY(linker->kept, blocks, ir->block_count);
}

static const uint32_t *initial_words(const dc_linker *linker, const spaces *all) {
    const dc_interface *interface = linker->interface;
    uint32_t *words = DC_NEW(linker->kept, uint32_t, linker->ir->uniform_words);
    for (uint32_t i = 0; i < interface->uniform_count; i++) {
        const dc_uniform_leaf *uniform = &interface->uniforms[i];
        for (uint32_t k = 0; uniform->initial && k < uniform->size;) {
            const dc_leaf *leaf = dc_leaf_at(&interface->uniform_leaves, uniform->first + k);
            const bool is_listed = use_of_leaf(leaf, &all->uniforms, all->families).stages;
            const uint32_t mask = leaf->variable.scalar == DC_SCALAR_BOOL ? 1 : UINT32_MAX;
            for (uint32_t left = dc_variable_words(&leaf->variable); left--; k++) {
                if (is_listed) {
                    words[all->uniforms.numbers[uniform->first + k]] = uniform->initial[k] & mask;
                }
            }
        }
    }
    return words;
}

void dc_list_variables(dc_linker *linker) {
    const dc_interface *interface = linker->interface;
    const dc_leaves *inputs = &interface->inputs[DC_STAGE_VERTEX];
    dc_ir *ir = linker->ir;
    const spaces all = {make_space(linker->arena, inputs->words),
                        make_space(linker->arena, interface->uniform_leaves.words),
                        make_space(linker->arena, interface->block_count),
                        DC_NEW(linker->arena, use, interface->uniform_leaves.count)};
    for (dc_stage stage = 0; stage < DC_STAGE_COUNT; stage++) {
        find_uses(linker, stage, &all);
    }
    ir->inputs = linker->inputs =
        list_leaves(linker, inputs, &all.inputs, NULL, &ir->input_count, &ir->input_words);
    ir->uniforms = list_leaves(linker, &interface->uniform_leaves, &all.uniforms, all.families,
                               &ir->uniform_count, &ir->uniform_words);
    ir->initial_uniforms = initial_words(linker, &all);
    list_samplers(linker, &all.uniforms);
    list_blocks(linker, &all.blocks);
    for (dc_stage stage = 0; stage < DC_STAGE_COUNT; stage++) {
        renumber(linker, stage, &all);
    }
}
