#include "scene/mistakes/describe.h"

#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

typedef struct placeholder {
    const char *name;
    const char *text; /* NULL for a number */
    int64_t number;
} placeholder;

dc_place_name dc_columns_name(uint32_t columns) {
    columns &= 15;
    dc_place_name name;
    char *end = stpcpy(name.text, columns & (columns - 1) ? "columns " : "column ");
    for (uint32_t column = 0; column < 4; column++) {
        const uint32_t later = columns >> (column + 1);
        if (columns >> column & 1) {
            *end++ = (char)('0' + column);
            end = stpcpy(end, !later ? "" : later & (later - 1) ? ", " : " and ");
        }
    }
    return name;
}

const char *dc_index_type_name(uint32_t index_size) {
    return index_size == 1   ? "GL_UNSIGNED_BYTE"
           : index_size == 2 ? "GL_UNSIGNED_SHORT"
                             : "GL_UNSIGNED_INT";
}

/* In the list's order, so an earlier placeholder's text may hold later ones. */
static void fill_in(char *text, size_t room, const placeholder *list, size_t count) {
    for (const placeholder *item = list; item < list + count; item++) {
        for (char *at; (at = strstr(text, item->name));) {
            dc_message rest;
            snprintf(rest.text, sizeof rest.text, "%s", at + strlen(item->name));
            const size_t left = room - (size_t)(at - text);
            if (item->text) {
                snprintf(at, left, "%s%s", item->text, rest.text);
            } else {
                snprintf(at, left, "%" PRId64 "%s", item->number, rest.text);
            }
        }
    }
}

static const char *call_name(const dc_draw *draw) {
    bool based = false;
    for (uint32_t p = 0; p < draw->part_count; p++) {
        based |= draw->parts[p].base_vertex != 0;
    }
    return !draw->index_size ? "glDrawArraysInstanced"
           : based           ? "glDrawElementsInstancedBaseVertex"
                             : "glDrawElementsInstanced";
}

static const char *reaction_note(dc_reaction reaction) {
    switch (reaction) {
    case DC_ROUNDS_OFFSET:
        return " (the driver rounded the offset down to a whole index)";
    case DC_DROPS_MISALIGNED:
        return " (the driver dropped the call, whose offset is not on a whole index)";
    case DC_DROPS_OUT_OF_RANGE:
        return " (the driver dropped the call, which reads past the end of a buffer)";
    default:
        return "";
    }
}

void dc_mistake_describe(const dc_mistake *mistake, const dc_draw *was, const dc_draw *wrong,
                         uint32_t part, dc_finding *finding) {
    const dc_part *right = &was->parts[part];
    const dc_part *drawn = &wrong->parts[part];
    const dc_place_name columns = dc_columns_name(mistake->value);
    const placeholder list[] = {
        {"{how}", .text = mistake->variant->words ? mistake->variant->words : ""},
        {"{value}", .number = mistake->value},
        {"{columns}", .text = columns.text},
        {"{call}", .text = call_name(was)},
        {"{type}", .text = dc_index_type_name(was->index_size)},
        {"{bits}", .number = INT64_C(8) * was->index_size},
        {"{first}",
         .text = mistake->layout & DC_LAYOUT_SHARED_MESHES ? "the first mesh" : "part 0"},
        {"{winding}", .text = was->clockwise_front ? "clockwise" : "counter-clockwise"},
        {"{stride}", .number = was->attributes[DC_SLOT_MATRIX].stride},
        {"{first_index}", .number = was->index_size
                                        ? (int64_t)(right->index_offset / was->index_size)
                                        : right->base_vertex},
        {"{offset}", .number = (int64_t)right->index_offset},
        {"{wrong_offset}", .number = (int64_t)drawn->index_offset},
        {"{base_vertex}", .number = right->base_vertex},
        {"{wrong_base_vertex}", .number = drawn->base_vertex},
        {"{count}", .number = right->count},
        {"{wrong_count}", .number = drawn->count},
        {"{instances}", .number = right->instance_count},
        {"{wrong_instances}", .number = drawn->instance_count},
    };
    finding->id = mistake->kind->id;
    dc_finding_say(finding, "%s%s", mistake->kind->predicate, reaction_note(mistake->reaction));
    dc_finding_fix(finding, "%s", mistake->kind->fix);
    fill_in(finding->predicate, sizeof finding->predicate, list, DC_COUNT(list));
    fill_in(finding->fix, sizeof finding->fix, list, DC_COUNT(list));
}
