/* Where the members of a uniform or storage block are. glslang says so for std140 and std430. A
 * `shared` or `packed` block is as the driver had it, or else as std140 (GL 4.6, 7.6.2.2). */
#include "shader/limits.h"
#include "shader/spirv/translator.h"

#include <string.h>

/* NOLINTBEGIN(misc-no-recursion): types nest at most DC_MAX_NESTING deep */

#define VECTOR_BYTES 16U

typedef struct placement {
    const char *name; /* GL's, with 0 for each index */
    uint32_t offset, matrix_stride;
    bool row_major;
    const char *plain_name; /* with no indices, and not the block's */
    dc_block_variable *block;
} placement;

static uint32_t round_up(uint32_t size, uint32_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static uint32_t given_or(uint32_t given, uint32_t otherwise) {
    return given == DC_NOT_FOUND ? otherwise : given;
}

static const dc_member_layout *find_member(dc_translator *t, const char *name) {
    const dc_program_text *text = t->interface->text;
    const size_t size = strlen(name);
    dc_builder_spend(&t->builder, 4 * (uint64_t)text->member_count);
    for (uint32_t i = 0; i < text->member_count; i++) {
        const char *other = text->members[i].name;
        if (!strncmp(other, name, size) && (!other[size] || !strcmp(other + size, "[0]"))) {
            return &text->members[i];
        }
    }
    return NULL;
}

/* How far the driver's second element of an array of structs or of arrays is from its first. */
static uint32_t driver_stride(dc_translator *t, const char *name) {
    const dc_program_text *text = t->interface->text;
    const char *second = dc_arena_print(t->arena, "%s[1]", name);
    for (uint32_t i = 0; i < text->member_count; i++) {
        if (!strncmp(text->members[i].name, second, strlen(second))) {
            const char *rest = text->members[i].name + strlen(second);
            const dc_member_layout *first =
                find_member(t, dc_arena_print(t->arena, "%s[0]%s", name, rest));
            return first ? text->members[i].offset - first->offset : DC_NOT_FOUND;
        }
    }
    return DC_NOT_FOUND;
}

static const char *member_name(dc_translator *t, const char *whole, const char *member) {
    return dc_arena_print(t->arena, "%s%s%s", whole, *whole ? "." : "", member);
}

static uint32_t add_part(dc_translator *t, dc_block_variable *block, dc_block_part part) {
    dc_block_part *parts = (dc_block_part *)block->parts;
    const uint32_t number = DC_APPEND(t->arena, parts, block->part_count, part);
    block->parts = parts;
    return number;
}

static uint32_t lay_out(dc_translator *t, const dc_definition *type, placement place,
                        dc_block_layout *layout);

static uint32_t lay_out_struct(dc_translator *t, const dc_definition *type, placement place,
                               dc_block_layout *layout) {
    layout->parts = DC_NEW(t->arena, dc_block_layout, type->length);
    uint32_t next = place.offset;
    uint32_t end = place.offset;
    for (uint32_t i = 0; i < type->length; i++) {
        const dc_member *member = &type->members[i];
        const dc_decorations *given = &member->decorations;
        const bool is_small = member->type->depth <= 1 && !member->type->members &&
                              !dc_is_array(member->type) && member->type->size <= 2;
        const uint32_t natural = round_up(next, is_small ? 4 * DC_MAX(member->type->size, 1) : 16);
        const placement part = {member_name(t, place.name, given->name),
                                given->offset == DC_NOT_FOUND ? natural
                                                              : place.offset + given->offset,
                                given_or(given->matrix_stride, VECTOR_BYTES),
                                given->row_major,
                                member_name(t, place.plain_name, given->name),
                                place.block};
        next = lay_out(t, member->type, part, &layout->parts[i]);
        end = DC_MAX(end, next);
        if (member->type->members || member->type->op == SpvOpTypeMatrix) {
            next = round_up(next, VECTOR_BYTES);
        }
    }
    return end;
}

static uint32_t lay_out_array(dc_translator *t, const dc_definition *type, placement place,
                              dc_block_layout *layout) {
    const bool is_leaf = !type->type->members && !dc_is_array(type->type);
    const dc_member_layout *driver = is_leaf ? find_member(t, place.name) : NULL;
    const uint32_t stride = driver    ? driver->array_stride
                            : is_leaf ? DC_NOT_FOUND
                                      : driver_stride(t, place.name);
    if (!is_leaf) {
        place.name = dc_arena_print(t->arena, "%s[0]", place.name);
    }
    place.offset = driver ? driver->offset : place.offset;
    const uint32_t part = add_part(t, place.block, (dc_block_part){0});
    layout->parts = DC_NEW(t->arena, dc_block_layout, 1);
    const uint32_t size = lay_out(t, type->type, place, layout->parts) - place.offset;
    layout->offset = place.offset;
    layout->array_stride =
        given_or(type->decorations.array_stride, given_or(stride, round_up(size, VECTOR_BYTES)));
    const uint32_t end = place.offset + layout->array_stride * type->length;
    ((dc_block_part *)place.block->parts)[part] =
        (dc_block_part){.offset = place.offset,
                        .end = type->length ? end : UINT32_MAX,
                        .stride = layout->array_stride};
    return end;
}

/* Returns where it ends. */
static uint32_t lay_out(dc_translator *t, const dc_definition *type, placement place,
                        dc_block_layout *layout) {
    dc_builder_spend(&t->builder, 1024 + 16 * strlen(place.name));
    if (type->members) {
        return lay_out_struct(t, type, place, layout);
    }
    if (dc_is_array(type)) {
        return lay_out_array(t, type, place, layout);
    }
    const dc_member_layout *driver = find_member(t, place.name);
    layout->offset = driver ? driver->offset : place.offset;
    uint32_t end = layout->offset + 4 * type->size;
    if (type->op == SpvOpTypeMatrix) {
        layout->row_major = place.row_major;
        layout->matrix_stride = driver ? driver->matrix_stride : place.matrix_stride;
        end = layout->offset +
              layout->matrix_stride * (place.row_major ? type->type->length : type->length);
    }
    add_part(t, place.block,
             (dc_block_part){place.plain_name, type->scalar, layout->offset, end, 0});
    return end;
}

uint32_t dc_blocks_in(const dc_definition *type) {
    return dc_is_array(type) ? type->length * dc_blocks_in(type->type) : 1;
}

static void add_blocks(dc_translator *t, const dc_definition *type, dc_block_variable block) {
    dc_interface *interface = t->interface;
    if (interface->block_count == DC_MAX_INTERFACE_ITEMS) {
        dc_arena_fail(t->arena, "it has more than the limit of %u blocks", DC_MAX_INTERFACE_ITEMS);
    }
    if (!dc_is_array(type)) {
        DC_APPEND(t->arena, interface->blocks, interface->block_count, block);
        return;
    }
    if (!type->length) {
        dc_unsupported(t, "an array of blocks with no length");
    }
    for (uint32_t i = 0; i < type->length; i++) {
        dc_block_variable element = block;
        element.name = dc_arena_print(t->arena, "%s[%u]", block.name, i);
        add_blocks(t, type->type, element);
    }
}

dc_pointer dc_declare_block(dc_translator *t, const dc_definition *variable) {
    const dc_definition *type = variable->type->type;
    const dc_definition *block = type;
    while (dc_is_array(block)) {
        block = block->type;
    }
    /* GL's names for the members start with the block's only if it has an instance name. */
    const char *name = block->decorations.name;
    dc_block_layout *layout = DC_NEW(t->arena, dc_block_layout, 1);
    dc_block_variable described = {.name = name,
                                   .storage =
                                       block->decorations.buffer_block ||
                                       dc_word(variable->words, 3) == SpvStorageClassStorageBuffer};
    const placement place = {
        .name = *variable->decorations.name ? name : "", .plain_name = "", .block = &described};
    described.size = lay_out(t, block, place, layout);

    const uint32_t first = t->interface->block_count;
    add_blocks(t, type, described);
    return (dc_pointer){.space = DC_IN_BLOCKS,
                        .type = type,
                        .address.offset = first,
                        .layout = layout,
                        .inside_block = type == block};
}

/* NOLINTEND(misc-no-recursion) */
