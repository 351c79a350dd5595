#include "scene/roles.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

bool dc_check_input_count(const dc_ir *ir, dc_error *error) {
    uint64_t columns = 0;
    for (uint32_t i = 0; i < ir->input_count; i++) {
        columns += dc_input_columns(&ir->inputs[i]);
    }
    return columns <= DC_SLOT_COUNT ||
           dc_fail(error, "the vertex shader reads %llu attributes, past the limit of %d",
                   (unsigned long long)columns, DC_SLOT_COUNT);
}

static bool is_named(const dc_shader_variable *input, const char *word, const char *other) {
    return strcasestr(input->name, word) || (other && strcasestr(input->name, other));
}

static bool is_vector(const dc_shader_variable *input) {
    return input->scalar == DC_SCALAR_FLOAT && dc_input_columns(input) == 1 && input->rows > 1;
}

static bool moves(const dc_shader_variable *input) {
    return input->affects & DC_AFFECTS_POSITION;
}

static dc_slot role_by_name(const dc_shader_variable *input, bool per_instance) {
    if (!is_vector(input)) {
        return DC_NO_ROLE;
    }
    if (input->rows > 2 && !moves(input) &&
        (is_named(input, "color", "colour") || is_named(input, "tint", NULL))) {
        return per_instance ? DC_SLOT_INSTANCE_COLOR : DC_SLOT_COLOR;
    }
    if (per_instance || is_named(input, "morph", "target")) {
        return DC_NO_ROLE;
    }
    return is_named(input, "normal", NULL)     ? DC_SLOT_NORMAL
           : is_named(input, "uv", "texcoord") ? DC_SLOT_UV
                                               : DC_NO_ROLE;
}

/* 0 for an input that cannot be the position. */
static int position_score(const dc_shader_variable *input, bool per_instance) {
    if (per_instance || !is_vector(input) || !moves(input)) {
        return 0;
    }
    /* In order of weight. */
    const bool signs[] = {role_by_name(input, false) == DC_NO_ROLE,
                          !is_named(input, "morph", "target") && !is_named(input, "weight", "prev"),
                          is_named(input, "pos", NULL), is_named(input, "vert", NULL),
                          input->location == 0};
    int score = 1;
    for (size_t i = 0; i < DC_COUNT(signs); i++) {
        score = score * 2 + signs[i];
    }
    return score;
}

/* Four vectors may as well be a matrix's rows, or no matrix at all, so only a mat4 is one. */
static bool is_matrix(const dc_shader_variable *input, bool per_instance) {
    return per_instance && moves(input) && input->columns == 4 && input->rows == 4 &&
           input->length == 1;
}

void dc_infer_roles(const dc_ir *ir, const bool *per_instance, dc_slot *roles) {
    uint32_t position = DC_NOT_FOUND;
    int best = 0;
    for (uint32_t i = 0; i < ir->input_count; i++) {
        const dc_shader_variable *input = &ir->inputs[i];
        roles[i] = is_matrix(input, per_instance[i]) ? DC_SLOT_MATRIX
                                                     : role_by_name(input, per_instance[i]);
        const int score = position_score(input, per_instance[i]);
        position = score > best ? i : position;
        best = DC_MAX(best, score);
    }
    if (position != DC_NOT_FOUND) {
        roles[position] = DC_SLOT_POSITION;
    }
}

void dc_place_inputs(dc_shading *shading, const dc_slot *roles) {
    const dc_ir *ir = shading->ir;
    assert(ir->input_count <= DC_SLOT_COUNT);
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        shading->inputs[slot] = (dc_slot_input){.input = DC_NOT_FOUND};
    }
    shading->roles = 0;
    bool placed[DC_SLOT_COUNT] = {0};
    for (uint32_t i = 0; i < ir->input_count; i++) {
        const uint32_t columns = dc_input_columns(&ir->inputs[i]);
        const uint32_t room = roles[i] == DC_SLOT_MATRIX ? 4 : roles[i] != DC_NO_ROLE;
        const uint32_t slots = columns <= room ? (DC_SLOT_BIT(columns) - 1) << roles[i] : 0;
        placed[i] = slots && !(slots & shading->roles);
        for (uint32_t column = 0; placed[i] && column < columns; column++) {
            shading->inputs[roles[i] + column] = (dc_slot_input){i, column};
        }
        shading->roles |= placed[i] ? slots : 0;
    }
    /* The rest take first the slots that lint and mistakes know nothing about. */
    dc_slot slot = DC_SLOT_OVERLAY_UV;
    for (uint32_t i = 0; i < ir->input_count; i++) {
        for (uint32_t column = 0; !placed[i] && column < dc_input_columns(&ir->inputs[i]);
             column++) {
            while (shading->inputs[slot].input != DC_NOT_FOUND) {
                slot = slot == DC_SLOT_COUNT - 1    ? DC_SLOT_OVERLAY_UV - 1
                       : slot >= DC_SLOT_OVERLAY_UV ? slot + 1
                                                    : slot - 1;
            }
            shading->inputs[slot] = (dc_slot_input){i, column};
        }
    }
}

bool dc_shading_assign_slots(dc_shading *shading, const bool *per_instance, dc_error *error) {
    if (!dc_check_input_count(shading->ir, error)) {
        return false;
    }
    dc_slot roles[DC_SLOT_COUNT];
    dc_infer_roles(shading->ir, per_instance, roles);
    dc_place_inputs(shading, roles);
    return true;
}

dc_slot dc_slot_of_input(const dc_shading *shading, uint32_t input, uint32_t column) {
    dc_slot slot = 0;
    while (slot < DC_SLOT_COUNT &&
           (shading->inputs[slot].input != input || shading->inputs[slot].column != column)) {
        slot++;
    }
    return slot;
}

bool dc_draw_has_role(const dc_draw *draw, dc_slot slot) {
    return draw->shading ? draw->shading->roles & DC_SLOT_BIT(slot) : dc_draw_reads(draw, slot);
}

dc_input_name dc_name_input(const dc_draw *draw, dc_slot slot) {
    dc_input_name name;
    if (!draw->shading || !dc_draw_reads(draw, slot)) {
        snprintf(name.text, sizeof name.text, "%s", dc_slot_name(slot));
        return name;
    }
    const dc_slot_input fed = draw->shading->inputs[slot];
    const dc_shader_variable *input = &draw->shading->ir->inputs[fed.input];
    snprintf(name.text, sizeof name.text, dc_input_columns(input) > 1 ? "%.64s[%u]" : "%.64s",
             input->name, fed.column);
    return name;
}
