/* That header's functions are `inline`, and no library has their bodies. */
#include <stdbool.h>
#define SPV_ENABLE_UTILITY_CODE
#define inline static inline
#include <spirv/unified1/spirv.h>
#undef inline

#include "shader/spirv/module.h"

#include "shader/limits.h"

#include <string.h>

/* NOLINTBEGIN(misc-no-recursion): types nest at most DC_MAX_NESTING deep */

#define HEADER_WORDS 5

static const dc_decorations undecorated = {.name = "",
                                           .location = DC_NOT_FOUND,
                                           .component = DC_NOT_FOUND,
                                           .index = DC_NOT_FOUND,
                                           .offset = DC_NOT_FOUND,
                                           .array_stride = DC_NOT_FOUND,
                                           .matrix_stride = DC_NOT_FOUND};

void dc_module_fail(const dc_module *module) {
    dc_arena_fail(module->arena, "glslang made code of it that drawcheck cannot read");
}

const uint32_t *dc_next(const dc_module *module, const uint32_t *instruction) {
    const uint32_t *next = instruction + dc_word_count(instruction);
    if (next >= module->end) {
        dc_module_fail(module);
    }
    return next;
}

const dc_definition *dc_defined(const dc_module *module, uint32_t id) {
    if (id >= module->id_count || !module->definitions[id].words) {
        dc_module_fail(module);
    }
    return &module->definitions[id];
}

const dc_definition *dc_type_of(const dc_module *module, const dc_definition *definition) {
    if (!definition->type) {
        dc_module_fail(module);
    }
    return definition->type;
}

const dc_definition *dc_part_of(const dc_module *module, const dc_definition *type, uint32_t index,
                                uint32_t *first) {
    if (index >= type->length) {
        dc_module_fail(module);
    }
    *first = type->members ? type->members[index].first : index * type->type->size;
    return type->members ? type->members[index].type : type->type;
}

void dc_constant_words(const dc_module *module, uint32_t id, uint32_t *words, uint32_t count) {
    const dc_definition *constant = dc_defined(module, id);
    const dc_definition *type = dc_type_of(module, constant);
    if (type->size != count) {
        dc_module_fail(module);
    }
    if (constant->op == SpvOpConstant) {
        words[0] = dc_word(constant->words, 3);
    } else if (constant->op == SpvOpConstantComposite) {
        for (uint32_t i = 0; i < type->length; i++) {
            const uint32_t id_of_part = dc_word(constant->words, 3 + i);
            uint32_t first;
            const dc_definition *part = dc_part_of(module, type, i, &first);
            if (dc_type_of(module, dc_defined(module, id_of_part))->depth >= type->depth) {
                dc_module_fail(module);
            }
            dc_constant_words(module, id_of_part, words + first, part->size);
        }
    } else if (constant->op == SpvOpConstantTrue || constant->op == SpvOpConstantFalse ||
               constant->op == SpvOpConstantNull || constant->op == SpvOpUndef) {
        memset(words, constant->op == SpvOpConstantTrue ? 0xff : 0, count * sizeof *words);
    } else {
        dc_module_fail(module);
    }
}

static void add_parts(const dc_module *module, dc_definition *type, const dc_definition *part,
                      uint32_t count) {
    type->size = (uint32_t)DC_MIN(type->size + (uint64_t)count * part->size, UINT32_MAX);
    type->depth = DC_MAX(type->depth, part->depth + 1);
    type->scalar = part->scalar;
    type->unsupported = type->unsupported ? type->unsupported : part->unsupported;
    if (type->depth > DC_MAX_NESTING) {
        dc_arena_fail(module->arena, "types are nested past the limit of %u", DC_MAX_NESTING);
    }
}

static void define_struct(const dc_module *module, dc_definition *type) {
    type->length = dc_word_count(type->words) - 2;
    type->members = DC_NEW(module->arena, dc_member, type->length);
    for (uint32_t i = 0; i < type->length; i++) {
        const dc_definition *member = dc_defined(module, type->words[2 + i]);
        type->members[i] = (dc_member){member, type->size, undecorated};
        add_parts(module, type, member, 1);
    }
}

static void define_type(const dc_module *module, dc_definition *type) {
    const uint32_t second = dc_word(type->words, 2);
    const uint32_t third = dc_word(type->words, 3);
    switch (type->op) {
    case SpvOpTypeBool:
        type->size = 1;
        type->scalar = DC_SCALAR_BOOL;
        break;
    case SpvOpTypeInt:
        type->size = 1;
        type->scalar = third ? DC_SCALAR_INT : DC_SCALAR_UINT;
        type->unsupported = second == 32 ? NULL : "integers of other than 32 bits";
        break;
    case SpvOpTypeFloat:
        type->size = 1;
        type->unsupported = second == 32 ? NULL : second == 64 ? "doubles" : "16-bit floats";
        break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        type->type = dc_defined(module, second);
        type->length =
            type->op == SpvOpTypeArray ? dc_word(dc_defined(module, third)->words, 3) : third;
        add_parts(module, type, type->type, type->length);
        break;
    case SpvOpTypeStruct:
        define_struct(module, type);
        break;
    case SpvOpTypeImage:
    case SpvOpTypeSampledImage:
        type->type = dc_defined(module, second);
        add_parts(module, type, type->type, 1);
        if (type->op == SpvOpTypeImage && dc_word(type->words, 7) != 1) {
            type->unsupported = "image loads and stores";
        }
        break;
    case SpvOpTypePointer:
        type->type = dc_defined(module, third);
        break;
    default:
        break;
    }
}

static void define(dc_module *module, const uint32_t *words) {
    bool has_result;
    bool has_type;
    SpvHasResultAndType(dc_opcode(words), &has_result, &has_type);
    if (!has_result) {
        return;
    }
    const uint32_t id = dc_word(words, has_type ? 2 : 1);
    if (!id || id >= module->id_count || module->definitions[id].words) {
        dc_module_fail(module);
    }
    dc_definition definition = {.words = words, .op = dc_opcode(words), .decorations = undecorated};
    if (has_type) {
        definition.type = dc_defined(module, words[1]);
    } else {
        define_type(module, &definition);
    }
    module->definitions[id] = definition;
    if (definition.op == SpvOpVariable && dc_word(words, 3) != SpvStorageClassFunction) {
        DC_APPEND(module->arena, module->globals, module->global_count, id);
    }
}

static void decorate(dc_decorations *target, SpvDecoration kind, uint32_t number) {
    uint32_t *const place = kind == SpvDecorationLocation       ? &target->location
                            : kind == SpvDecorationComponent    ? &target->component
                            : kind == SpvDecorationIndex        ? &target->index
                            : kind == SpvDecorationOffset       ? &target->offset
                            : kind == SpvDecorationArrayStride  ? &target->array_stride
                            : kind == SpvDecorationMatrixStride ? &target->matrix_stride
                                                                : NULL;
    if (place) {
        *place = number;
    }
    target->flat |= kind == SpvDecorationFlat;
    target->linear |= kind == SpvDecorationNoPerspective;
    target->centroid |= kind == SpvDecorationCentroid;
    target->per_sample |= kind == SpvDecorationSample;
    target->row_major |= kind == SpvDecorationRowMajor;
    target->block |= kind == SpvDecorationBlock || kind == SpvDecorationBufferBlock;
    target->buffer_block |= kind == SpvDecorationBufferBlock;
    target->relaxed |= kind == SpvDecorationRelaxedPrecision;
}

static void annotate(dc_module *module, const uint32_t *words) {
    const SpvOp op = dc_opcode(words);
    const bool of_member = op == SpvOpMemberName || op == SpvOpMemberDecorate;
    /* What unreachable code defined is gone, and may still have its name. */
    if ((!of_member && op != SpvOpName && op != SpvOpDecorate) ||
        dc_word(words, 1) >= module->id_count) {
        return;
    }
    dc_definition *target = &module->definitions[dc_word(words, 1)];
    const uint32_t first = of_member ? 3 : 2;
    if (dc_word_count(words) <= first ||
        (of_member && (!target->members || words[2] >= target->length))) {
        dc_module_fail(module);
    }
    dc_decorations *decorations =
        of_member ? &target->members[words[2]].decorations : &target->decorations;
    if (op == SpvOpDecorate || op == SpvOpMemberDecorate) {
        decorate(decorations, (SpvDecoration)words[first], dc_word(words, first + 1));
    } else if (memchr(&words[dc_word_count(words) - 1], 0, sizeof *words)) {
        decorations->name = (const char *)(words + first);
    }
}

dc_module dc_module_read(dc_arena *arena, const dc_spirv *spirv) {
    dc_module module = {.arena = arena, .end = spirv->words + spirv->count};
    if (spirv->count <= HEADER_WORDS || spirv->words[3] > 4 * DC_MAX_INSTRUCTIONS) {
        dc_module_fail(&module);
    }
    module.id_count = spirv->words[3];
    module.definitions = DC_NEW(arena, dc_definition, module.id_count);
    const uint32_t *const first = spirv->words + HEADER_WORDS;
    for (const uint32_t *words = first; words < module.end; words += dc_word_count(words)) {
        if (!dc_word_count(words) || dc_word_count(words) > (size_t)(module.end - words)) {
            dc_module_fail(&module);
        }
        define(&module, words);
        const uint32_t second = dc_word(words, 2);
        if (dc_opcode(words) == SpvOpEntryPoint) {
            module.main = second;
        } else if (dc_opcode(words) == SpvOpSource) {
            module.shadows_give_vectors =
                dc_word(words, 1) == SpvSourceLanguageGLSL && second < 130;
        } else if (dc_opcode(words) == SpvOpExecutionMode) {
            module.early_tests |= second == SpvExecutionModeEarlyFragmentTests;
            module.origin_upper_left |= second == SpvExecutionModeOriginUpperLeft;
            module.pixel_center_integer |= second == SpvExecutionModePixelCenterInteger;
        }
    }
    for (const uint32_t *words = first; words < module.end; words += dc_word_count(words)) {
        annotate(&module, words);
    }
    return module;
}

/* NOLINTEND(misc-no-recursion) */
