/* The texture functions. */
#include "shader/spirv/translator.h"

#include <string.h>

#define TEXEL_WORDS 4U

static const struct form {
    SpvOp op;
    dc_operation operation;
    bool implicit, compares, projects;
} forms[] = {
    {SpvOpImageSampleImplicitLod, DC_OP_SAMPLE, true, false, false},
    {SpvOpImageSampleExplicitLod, DC_OP_SAMPLE, false, false, false},
    {SpvOpImageSampleDrefImplicitLod, DC_OP_SAMPLE, true, true, false},
    {SpvOpImageSampleDrefExplicitLod, DC_OP_SAMPLE, false, true, false},
    {SpvOpImageSampleProjImplicitLod, DC_OP_SAMPLE, true, false, true},
    {SpvOpImageSampleProjExplicitLod, DC_OP_SAMPLE, false, false, true},
    {SpvOpImageSampleProjDrefImplicitLod, DC_OP_SAMPLE, true, true, true},
    {SpvOpImageSampleProjDrefExplicitLod, DC_OP_SAMPLE, false, true, true},
    {SpvOpImageFetch, DC_OP_FETCH, false, false, false},
    {SpvOpImageGather, DC_OP_GATHER, false, false, false},
    {SpvOpImageDrefGather, DC_OP_GATHER, false, true, false},
    {SpvOpImageQueryLod, DC_OP_QUERY_LOD, true, false, false},
    {SpvOpImageQuerySizeLod, DC_OP_TEXTURE_SIZE, false, false, false},
    {SpvOpImageQuerySize, DC_OP_TEXTURE_SIZE, false, false, false},
    {SpvOpImageQueryLevels, DC_OP_TEXTURE_SIZE, false, false, false},
};

static const uint8_t coordinate_counts[DC_SURFACE_KIND_COUNT] = {[DC_SURFACE_1D] = 1,
                                                                 [DC_SURFACE_2D] = 2,
                                                                 [DC_SURFACE_3D] = 3,
                                                                 [DC_SURFACE_CUBE] = 3,
                                                                 [DC_SURFACE_RECTANGLE] = 2,
                                                                 [DC_SURFACE_1D_ARRAY] = 2,
                                                                 [DC_SURFACE_2D_ARRAY] = 3,
                                                                 [DC_SURFACE_CUBE_ARRAY] = 4,
                                                                 [DC_SURFACE_BUFFER] = 1,
                                                                 [DC_SURFACE_MULTISAMPLE] = 2,
                                                                 [DC_SURFACE_MULTISAMPLE_ARRAY] =
                                                                     3};

static void give(dc_lookup *lookup, uint32_t first, dc_values values, uint32_t most) {
    for (uint32_t i = 0; i < DC_MIN(values.count, most); i++) {
        lookup->operands[first + i] = values.items[i];
        lookup->given |= 1U << (first + i);
    }
}

/* Returns textureGatherOffsets' four offsets, if it has them. */
static dc_values read_options(dc_translator *t, const uint32_t *instruction, uint32_t word,
                              dc_lookup *lookup) {
    const uint32_t options = dc_word(instruction, word++);
    dc_values offsets = {0};
    if (options & SpvImageOperandsBiasMask) {
        give(lookup, DC_LOOKUP_BIAS, dc_operand(t, instruction, word++), 1);
    }
    if (options & SpvImageOperandsLodMask) {
        give(lookup, DC_LOOKUP_LOD, dc_operand(t, instruction, word++), 1);
    }
    if (options & SpvImageOperandsGradMask) {
        give(lookup, DC_LOOKUP_GRADIENTS, dc_operand(t, instruction, word++), 3);
        give(lookup, DC_LOOKUP_GRADIENTS + 3, dc_operand(t, instruction, word++), 3);
    }
    if (options & (SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask)) {
        give(lookup, DC_LOOKUP_OFFSETS, dc_operand(t, instruction, word++), 3);
    }
    if (options & SpvImageOperandsConstOffsetsMask) {
        offsets = dc_operand(t, instruction, word++);
    }
    if (options & SpvImageOperandsSampleMask) {
        give(lookup, DC_LOOKUP_LOD, dc_operand(t, instruction, word), 1);
    }
    if (options & SpvImageOperandsMinLodMask) {
        dc_unsupported(t, "a lookup with a clamp on its level of detail");
    }
    return offsets;
}

static dc_values read_operands(dc_translator *t, const uint32_t *instruction,
                               const struct form *form, dc_surface_kind kind, dc_lookup *lookup) {
    dc_builder *b = &t->builder;
    if (form->operation == DC_OP_TEXTURE_SIZE) {
        const bool has_level = form->op == SpvOpImageQuerySizeLod;
        give(lookup, DC_LOOKUP_LOD,
             has_level ? dc_operand(t, instruction, 4) : (dc_values){&(dc_value){DC_ZERO}, 1}, 1);
        return (dc_values){0};
    }
    const dc_values coordinates = dc_operand(t, instruction, 4);
    uint32_t word = 5;
    give(lookup, DC_LOOKUP_COORDINATES, coordinates, coordinate_counts[kind]);
    if (form->compares) {
        give(lookup, DC_LOOKUP_REFERENCE, dc_operand(t, instruction, word++), 1);
    } else if (form->operation == DC_OP_GATHER) {
        const dc_value component = dc_at(dc_operand(t, instruction, word++), 0);
        lookup->component = dc_instruction_of(b, component)->immediate % TEXEL_WORDS;
    }
    for (uint32_t i = 0; form->projects && i <= DC_LOOKUP_REFERENCE; i++) {
        if (lookup->given >> i & 1) {
            const dc_value q = dc_at(coordinates, coordinate_counts[kind]);
            lookup->operands[i] = dc_divide_among(b, lookup->operands[i], q);
        }
    }
    return read_options(t, instruction, word, lookup);
}

static void look_up(dc_builder *b, dc_operation operation, dc_lookup lookup, dc_values offsets,
                    dc_value texel[TEXEL_WORDS]) {
    for (uint32_t i = 0; i < TEXEL_WORDS; i++) {
        /* Each of four offsets gives the last texel of a gather of its own. */
        const bool has_own = offsets.count == 2 * TEXEL_WORDS;
        if (has_own) {
            give(&lookup, DC_LOOKUP_OFFSETS, (dc_values){&offsets.items[2 * (size_t)i], 2}, 2);
        }
        const dc_value whole = dc_emit_lookup(b, operation, &lookup);
        texel[i] = dc_emit_with(b, DC_OP_TEXEL, has_own ? 3 : i, whole, DC_ZERO);
    }
}

/* An index that is not a constant means a lookup in each sampler that it might choose. */
static void look_up_any(dc_translator *t, const dc_instruction *sampler, dc_operation operation,
                        dc_lookup lookup, dc_values offsets, dc_value texel[TEXEL_WORDS]) {
    dc_builder *b = &t->builder;
    const dc_leaves *leaves = &t->interface->uniform_leaves;
    const dc_leaf *first = dc_leaf_at(leaves, sampler->immediate);
    const dc_value mask = b->mask;
    for (const dc_leaf *leaf = first;
         leaf < leaves->items + leaves->count && leaf->root == first->root; leaf++) {
        for (uint32_t i = 0; leaf->family == first->family && i < leaf->variable.length; i++) {
            lookup.sampler = leaf->variable.first + i;
            const dc_value chosen =
                OP2(INT_EQUAL, sampler->operands[0], WORD(lookup.sampler - sampler->immediate));
            dc_value other[TEXEL_WORDS];
            b->mask = dc_narrow(b, mask, chosen, true);
            if (b->mask != DC_ZERO) {
                look_up(b, operation, lookup, offsets, other);
                b->mask = mask;
                for (uint32_t k = 0; k < TEXEL_WORDS; k++) {
                    texel[k] = dc_select(b, chosen, other[k], texel[k]);
                }
            }
            b->mask = mask;
        }
    }
}

static const struct form *form_of(SpvOp op) {
    for (const struct form *form = forms; form < forms + DC_COUNT(forms); form++) {
        if (form->op == op) {
            return form;
        }
    }
    return NULL;
}

/* shadow2D() gives the vector that the texture's depth mode makes, and glslang only repeats its
 * first component. The lookup's result has room for all four. */
static bool translate_shadow_vector(dc_translator *t, const uint32_t *instruction) {
    if (!t->module->shadows_give_vectors || dc_opcode(instruction) != SpvOpCompositeConstruct) {
        return false;
    }
    const struct form *form = form_of(dc_defined(t->module, dc_word(instruction, 3))->op);
    if (!form || !form->compares) {
        return false;
    }
    memcpy(dc_result(t, instruction[2]).items, dc_operand(t, instruction, 3).items,
           TEXEL_WORDS * sizeof(dc_value));
    return true;
}

bool dc_translate_lookup(dc_translator *t, const uint32_t *instruction) {
    const struct form *form = form_of(dc_opcode(instruction));
    if (!form) {
        return translate_shadow_vector(t, instruction);
    }
    const dc_instruction sampler =
        *dc_instruction_of(&t->builder, dc_at(dc_operand(t, instruction, 3), 0));
    if (sampler.operation != DC_OP_SAMPLER) {
        dc_unsupported(t, "a sampler that is not a uniform");
    }
    const dc_leaf *leaf = dc_leaf_at(&t->interface->uniform_leaves, sampler.immediate);
    dc_lookup lookup = {.sampler = sampler.immediate,
                        .implicit = form->implicit && t->stage == DC_STAGE_FRAGMENT};
    const dc_values offsets = read_operands(t, instruction, form, leaf->kind, &lookup);

    dc_value texel[TEXEL_WORDS] = {0};
    if (sampler.operands[0] == DC_ZERO) {
        look_up(&t->builder, form->operation, lookup, offsets, texel);
    } else {
        look_up_any(t, &sampler, form->operation, lookup, offsets, texel);
    }
    const dc_values result = dc_result(t, instruction[2]);
    for (uint32_t i = 0; i < TEXEL_WORDS; i++) {
        result.items[i] = texel[form->op == SpvOpImageQueryLevels ? 3 : i];
    }
    return true;
}
