#include "shader/spirv/meetings.h"

#include "shader/limits.h"

#include <string.h>

uint32_t dc_save_cells(dc_translator *t) {
    const uint32_t saved = t->stack_size;
    t->stack_size += t->cell_count;
    if (t->stack_size > t->stack_capacity) {
        t->stack_capacity = 2 * t->stack_size;
        uint32_t *grown = DC_NEW(t->arena, uint32_t, t->stack_capacity);
        t->stack = saved ? memcpy(grown, t->stack, saved * sizeof *grown) : grown;
    }
    dc_builder_spend(&t->builder, t->cell_count / 4);
    memcpy(t->stack + saved, t->cells, t->cell_count * sizeof *t->cells);
    return saved;
}

void dc_restore_cells(dc_translator *t, uint32_t saved) {
    memcpy(t->cells, t->stack + saved, t->cell_count * sizeof *t->cells);
}

void dc_open_meeting(dc_translator *t, dc_meeting *meeting, uint32_t label) {
    *meeting = (dc_meeting){.outer = t->meeting,
                            .label = label,
                            .entered = t->builder.mask,
                            .cells = dc_save_cells(t),
                            .cell_count = t->cell_count};
    t->meeting = meeting;
}

dc_meeting *dc_find_meeting(const dc_translator *t, uint32_t label) {
    for (dc_meeting *meeting = t->meeting; meeting->label; meeting = meeting->outer) {
        if (meeting->label == label) {
            return meeting;
        }
    }
    return NULL;
}

/* glslang makes OpPhi only for && and ||, so a block has at most one, of a bool. */
static void bring_phi_operand(dc_translator *t, uint32_t label) {
    const uint32_t *phi = dc_defined(t->module, label)->words;
    do {
        phi = dc_next(t->module, phi);
    } while (dc_opcode(phi) == SpvOpLine);
    for (uint32_t word = 3; dc_opcode(phi) == SpvOpPhi && word < dc_word_count(phi); word += 2) {
        if (dc_word(phi, word + 1) == t->block) {
            t->cells[DC_CELL_PHI] = dc_at(dc_operand(t, phi, word), 0);
        }
    }
}

/* Lanes that left in earlier steps must keep what they had, so this is for all that entered. */
static void leave_loop(dc_translator *t, const dc_meeting *end) {
    dc_builder *b = &t->builder;
    for (dc_carried *carried = end->carried; carried < end->carried + end->carried_count;
         carried++) {
        const dc_value value = t->cells[carried->cell];
        carried->changes |= value != carried->inside;
        carried->next_after =
            dc_append(b, (dc_instruction){.operation = DC_OP_SELECT,
                                          .operands = {b->mask, value, carried->next_after},
                                          .guard = end->entered});
    }
}

void dc_arrive(dc_translator *t, dc_meeting *meeting) {
    dc_builder *b = &t->builder;
    const dc_value path = b->mask;
    if (path == DC_ZERO) {
        return;
    }
    b->relaxed = false;
    for (dc_meeting *inner = t->meeting; inner != meeting; inner = inner->outer) {
        inner->escaped = true;
    }
    if (meeting->label) {
        bring_phi_operand(t, meeting->label);
    }
    if (meeting->carried) {
        leave_loop(t, meeting);
    } else {
        dc_value *cells = t->stack + meeting->cells;
        const bool is_first = meeting->arrived == DC_ZERO;
        b->mask = meeting->arrived = dc_join(b, meeting->arrived, path);
        dc_builder_spend(b, meeting->cell_count / 4);
        for (uint32_t i = 0; i < meeting->cell_count; i++) {
            if (cells[i] != t->cells[i]) {
                cells[i] = is_first ? t->cells[i] : dc_select(b, path, t->cells[i], cells[i]);
            }
        }
    }
    b->mask = DC_ZERO;
}

void dc_close_meeting(dc_translator *t, bool takes_all) {
    const dc_meeting *meeting = t->meeting;
    t->meeting = meeting->outer;
    t->cell_count = meeting->cell_count;
    t->stack_size = meeting->cells;
    dc_restore_cells(t, meeting->cells);
    t->builder.mask = takes_all && !meeting->escaped ? meeting->entered : meeting->arrived;
}

/* From inside a loop it leaves that first, and goes on from its end. */
void dc_return(dc_translator *t) {
    dc_meeting *meeting = t->meeting;
    while (meeting->label && !meeting->carried) {
        meeting = meeting->outer;
    }
    t->cells[DC_CELL_RETURNED] = meeting->carried ? DC_TRUE : DC_ZERO;
    dc_arrive(t, meeting);
    t->cells[DC_CELL_RETURNED] = DC_ZERO;
}
