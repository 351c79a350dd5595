/* glslang's SPIR-V for one stage, indexed by id. Plain GL's rules leave it short of valid SPIR-V,
 * so nothing in it is taken on trust: a word or an id that is missing is a failure. */
#ifndef DC_SHADER_SPIRV_MODULE_H
#define DC_SHADER_SPIRV_MODULE_H

#include "shader/glslang.h"

#include <spirv/unified1/spirv.h>

/* A number that is not given is DC_NOT_FOUND. */
typedef struct dc_decorations {
    const char *name;
    uint32_t location, component, index, offset, array_stride, matrix_stride;
    bool flat, linear, centroid, per_sample, row_major, block, buffer_block, relaxed;
} dc_decorations;

typedef struct dc_member {
    const struct dc_definition *type;
    uint32_t first; /* its first word */
    dc_decorations decorations;
} dc_member;

typedef struct dc_definition {
    const uint32_t *words;
    SpvOp op;
    const struct dc_definition *type; /* of a value; or a type's element, column or pointee */
    dc_decorations decorations;

    /* Of a type: */
    dc_member *members;
    uint32_t length; /* members, elements, columns or components */
    uint32_t size;   /* in words, with one for a sampler; it stops at UINT32_MAX */
    uint32_t depth;
    dc_scalar scalar;
    const char *unsupported; /* what it holds that cannot be run, if anything */
} dc_definition;

typedef struct dc_module {
    dc_arena *arena;
    dc_definition *definitions;
    uint32_t *globals; /* the variables outside functions */
    uint32_t id_count, global_count, main;
    const uint32_t *end;
    bool early_tests, origin_upper_left, pixel_center_integer;
    bool shadows_give_vectors; /* before GLSL 1.30 */
} dc_module;

dc_module dc_module_read(dc_arena *arena, const dc_spirv *spirv);

_Noreturn void dc_module_fail(const dc_module *module);

static inline SpvOp dc_opcode(const uint32_t *instruction) {
    return (SpvOp)(*instruction & SpvOpCodeMask);
}

static inline uint32_t dc_word_count(const uint32_t *instruction) {
    return *instruction >> SpvWordCountShift;
}

/* Past the end it is 0, which is no id. */
static inline uint32_t dc_word(const uint32_t *instruction, uint32_t index) {
    return index < dc_word_count(instruction) ? instruction[index] : 0;
}

const uint32_t *dc_next(const dc_module *module, const uint32_t *instruction);
const dc_definition *dc_defined(const dc_module *module, uint32_t id);

/* The type of a value, or what a pointer type points to. */
const dc_definition *dc_type_of(const dc_module *module, const dc_definition *definition);

static inline bool dc_is_array(const dc_definition *type) {
    return type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray;
}

/* The type of one member, element, column or component, and its first word. */
const dc_definition *dc_part_of(const dc_module *module, const dc_definition *type, uint32_t index,
                                uint32_t *first);

/* Fills as many words as its type has. True is all ones. */
void dc_constant_words(const dc_module *module, uint32_t id, uint32_t *words, uint32_t count);

#endif
