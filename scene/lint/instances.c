/* Rules about how per-instance arrays are bound, and how far they reach. */
#include "base/memory.h"
#include "scene/element.h"
#include "scene/lint/rules.h"
#include "scene/mistakes/describe.h"

#define DIVISOR_FIX "call glVertexAttribDivisor(location + c, 1) for each column c"

static const dc_attribute *columns_of(const dc_lint_call *call) {
    return &call->draw->attributes[DC_SLOT_MATRIX];
}

static const char *matrix_name(const dc_lint_call *call) {
    return dc_call_label(call, DC_SLOT_MATRIX);
}

/* As sets, with bit c for column c. */
typedef struct column_sets {
    uint32_t per_instance, per_vertex, unset;
} column_sets;

static column_sets sort_columns(const dc_lint_call *call) {
    column_sets sets = {0};
    for (uint32_t c = 0; c < 4; c++) {
        const dc_attribute *column = &columns_of(call)[c];
        const float *value = column->constant;
        const bool untouched = value[0] == 0 && value[1] == 0 && value[2] == 0 && value[3] == 1;
        if (column->enabled) {
            *(column->divisor ? &sets.per_instance : &sets.per_vertex) |= 1U << c;
        } else if (untouched && (!call->shader || call->shader->names[DC_SLOT_MATRIX + c])) {
            sets.unset |= 1U << c;
        }
    }
    return sets;
}

static dc_slot first_column(uint32_t columns) {
    return DC_SLOT_MATRIX + (dc_slot)__builtin_ctz(columns);
}

bool dc_lint_column_disabled(const dc_lint_call *call, dc_finding *finding) {
    const column_sets sets = sort_columns(call);
    const uint32_t all = 15;
    const bool none_set = sets.unset == all && call->part->instance_count > 1;
    if (!sets.unset || !(sets.per_instance || sets.per_vertex || none_set)) {
        return false;
    }
    finding->slot = first_column(sets.unset);
    dc_finding_say(finding, "reads %s of \"%s\" as (0, 0, 0, 1): the array is not enabled",
                   dc_columns_name(sets.unset).text, matrix_name(call));
    dc_finding_fix(finding, "a mat4 takes four locations: call "
                            "glEnableVertexAttribArray(location + c) for each column c");
    return true;
}

bool dc_lint_divisor_missing(const dc_lint_call *call, dc_finding *finding) {
    const column_sets sets = sort_columns(call);
    const dc_attribute *tint = &call->draw->attributes[DC_SLOT_INSTANCE_COLOR];
    const bool matrix = sets.per_vertex && !sets.per_instance;
    if (!matrix && (!tint->enabled || tint->divisor)) {
        return false;
    }
    finding->slot = matrix ? first_column(sets.per_vertex) : DC_SLOT_INSTANCE_COLOR;
    /* A mesh that was merged on the CPU may carry such data for each of its vertices. */
    if (call->part->instance_count == 1 && dc_call_holds(call, finding->slot) > call->vertices[1]) {
        return false;
    }
    dc_finding_say(finding, "has divisor 0 on \"%s\", which so advances with each vertex",
                   dc_call_label(call, finding->slot));
    dc_finding_fix(finding, "%s while this draw's vertex array is bound",
                   matrix ? DIVISOR_FIX : "call glVertexAttribDivisor(location, 1)");
    return true;
}

bool dc_lint_column_divisor(const dc_lint_call *call, dc_finding *finding) {
    const column_sets sets = sort_columns(call);
    if (!sets.per_vertex || !sets.per_instance) {
        return false;
    }
    finding->slot = first_column(sets.per_vertex);
    dc_finding_say(finding, "has divisor 0 on %s of \"%s\", and not on the rest",
                   dc_columns_name(sets.per_vertex).text, matrix_name(call));
    dc_finding_fix(finding, "a mat4 takes four locations: " DIVISOR_FIX);
    return true;
}

bool dc_lint_divisor_wrong(const dc_lint_call *call, dc_finding *finding) {
    const dc_attribute *columns = columns_of(call);
    for (uint32_t c = 0; c < 4; c++) {
        const dc_slot slot = DC_SLOT_MATRIX + c;
        if (!columns[c].enabled || columns[c].divisor < 2) {
            continue;
        }
        bool uneven = false;
        for (uint32_t other = 0; other < 4; other++) {
            uneven |= columns[other].enabled && columns[other].divisor != columns[c].divisor;
        }
        const int64_t instances = (int64_t)call->part->base_instance + call->part->instance_count;
        if (uneven || (instances > 1 && dc_call_holds(call, slot) == instances)) {
            finding->slot = slot;
            finding->pattern = !uneven;
            dc_finding_say(finding, "has divisor %u on \"%s\", %s", columns[c].divisor,
                           matrix_name(call),
                           uneven ? "but not on all of its columns"
                                  : "whose buffer has a matrix for every instance");
            dc_finding_fix(finding, "the divisor counts instances for each element: " DIVISOR_FIX);
            return true;
        }
    }
    return false;
}

/* How far column 1 lies after column 0, if both are in one buffer; else -1. */
static int64_t column_spacing(const dc_lint_call *call) {
    const dc_attribute *columns = columns_of(call);
    return columns[0].enabled && columns[1].enabled && columns[0].buffer == columns[1].buffer &&
                   columns[1].offset >= columns[0].offset && columns[1].offset <= INT32_MAX
               ? (int64_t)(columns[1].offset - columns[0].offset)
               : -1;
}

bool dc_lint_matrix_offsets(const dc_lint_call *call, dc_finding *finding) {
    const dc_attribute *first = columns_of(call);
    const int64_t spacing = column_spacing(call);
    const uint32_t size = dc_element_size(first);
    const bool next_matrix =
        first->stride >= 4 * size && spacing == first->stride && call->part->instance_count > 1;
    if (spacing < 0 || (spacing >= size && !next_matrix)) {
        return false;
    }
    finding->slot = DC_SLOT_MATRIX + 1;
    dc_finding_say(finding, "has the columns of \"%s\" %" PRId64 " bytes apart, and each takes %u",
                   matrix_name(call), spacing, size);
    dc_finding_fix(finding, "offsets are in bytes: pass c * %u for column c", size);
    return true;
}

/* The stride of another instanced array that is interleaved with the matrix, or 0. */
static uint32_t neighbours_stride(const dc_lint_call *call) {
    const dc_attribute *matrix = columns_of(call);
    for (dc_slot slot = DC_SLOT_INSTANCE_COLOR; slot < DC_SLOT_COUNT; slot++) {
        const dc_attribute *other = &call->draw->attributes[slot];
        const uint64_t distance =
            DC_MAX(other->offset, matrix->offset) - DC_MIN(other->offset, matrix->offset);
        if (dc_call_reads(call, slot) && other->divisor && other->buffer == matrix->buffer &&
            distance < other->stride) {
            return other->stride;
        }
    }
    return 0;
}

bool dc_lint_matrix_stride(const dc_lint_call *call, dc_finding *finding) {
    const dc_attribute *first = columns_of(call);
    const column_sets sets = sort_columns(call);
    const uint32_t size = dc_element_size(first);
    if (column_spacing(call) != size || !first->divisor ||
        dc_call_needs(call, DC_SLOT_MATRIX) < 2) {
        return false;
    }
    const uint32_t whole = size * (uint32_t)__builtin_popcount(sets.per_instance);
    const uint32_t wanted = DC_MAX(whole, neighbours_stride(call));
    for (uint32_t c = 0; c < 4; c++) {
        if (first[c].enabled && first[c].stride < wanted) {
            finding->slot = DC_SLOT_MATRIX + c;
            dc_finding_say(finding, "steps through \"%s\" by %u bytes, and an instance takes %u",
                           matrix_name(call), first[c].stride, wanted);
            dc_finding_fix(finding,
                           "pass stride %u for every column: 0 means one column to "
                           "glVertexAttribPointer, and no advance to glBindVertexBuffer",
                           wanted);
            return true;
        }
    }
    return false;
}

/* The per-instance array that the call reads past the end of, or DC_SLOT_COUNT. */
static dc_slot overrun_slot(const dc_lint_call *call) {
    const dc_slot slot = dc_call_shortest(call, true);
    return slot != DC_SLOT_COUNT && dc_call_needs(call, slot) > dc_call_holds(call, slot)
               ? slot
               : DC_SLOT_COUNT;
}

static void point_at_overrun(const dc_lint_call *call, dc_slot slot, dc_finding *finding) {
    const int64_t readable = DC_MAX(dc_call_holds(call, slot) - call->part->base_instance, 0);
    finding->slot = slot;
    finding->place.instance = (uint32_t)readable * call->draw->attributes[slot].divisor;
    dc_finding_list_rest(finding, call->part->instance_count);
}

/* A count that is too high looks like a buffer that did not grow, so both are said. */
bool dc_lint_instance_count(const dc_lint_call *call, dc_finding *finding) {
    const dc_slot slot = overrun_slot(call);
    if (slot == DC_SLOT_COUNT) {
        return false;
    }
    const int64_t held = dc_call_holds(call, slot);
    const int64_t needed = dc_call_needs(call, slot);
    if (needed > DC_MAX(2 * held, 1)) {
        return false;
    }
    point_at_overrun(call, slot, finding);
    dc_finding_say(finding, "is one too many: the count is %u, and \"%s\" has data for %u",
                   call->part->instance_count, dc_call_label(call, slot), finding->place.instance);
    dc_finding_fix(finding, "if the buffer's size is right, pass an instance count of %u",
                   finding->place.instance);
    return true;
}

bool dc_lint_instance_buffer(const dc_lint_call *call, dc_finding *finding) {
    const dc_slot slot = overrun_slot(call);
    if (slot == DC_SLOT_COUNT) {
        return false;
    }
    const dc_attribute *attribute = &call->draw->attributes[slot];
    const uint64_t size = call->scene->buffers[attribute->buffer].size;
    const uint64_t needed = (uint64_t)dc_call_needs(call, slot) * attribute->stride;
    point_at_overrun(call, slot, finding);
    dc_finding_say(finding,
                   "reads \"%s\" past the end of its buffer, which has %" PRIu64
                   " bytes where %u instances need %" PRIu64 "%s",
                   dc_call_label(call, slot), size, call->part->instance_count, needed,
                   needed == size * sizeof(float) ? ": it was sized in floats" : "");
    dc_finding_fix(finding,
                   "size the buffer in bytes, and grow it with glBufferData when the count "
                   "grows");
    return true;
}

/* Spare capacity is blank, or all alike. */
static bool holds_instances(const dc_lint_call *call, dc_slot slot, int64_t from, int64_t count) {
    const dc_attribute *attribute = &call->draw->attributes[slot];
    const int64_t elements[3] = {call->part->base_instance, from, from + count - 1};
    float values[3][4];
    for (int i = 0; i < 3; i++) {
        dc_element_read(call->scene, attribute, elements[i], values[i]);
    }
    bool varies = count == 1;
    bool is_new = false;
    bool filled = false;
    for (int i = 0; i < attribute->components; i++) {
        varies |= values[1][i] != values[2][i];
        is_new |= values[0][i] != values[1][i];
        filled |= values[2][i] != 0 && i < 3;
    }
    return varies && is_new && filled;
}

/* Whether the call draws the same triangles as the one so many before it, in the same state. If
 * not, the two are parts of one mesh, or passes. */
static bool repeats_geometry(const dc_lint_call *call, uint32_t distance) {
    const dc_part *part = call->part;
    return part - call->draw->parts >= distance && dc_same_geometry(part - distance, part);
}

bool dc_lint_base_instance(const dc_lint_call *call, dc_finding *finding) {
    const dc_usage *use = call->instance_use;
    if (!use->length || use->rank == 0) {
        return false;
    }
    const int64_t batches = use->room / use->length;
    const bool equal = use->pile == use->length && use->room % use->length == 0 && batches > 1 &&
                       use->calls % batches == 0 && use->rank == use->calls / batches &&
                       repeats_geometry(call, use->rank);
    if (!equal && (use->repeat || use->pile != use->room)) {
        return false;
    }
    const int64_t first = call->part->base_instance + (equal ? use->length : use->below);
    finding->slot = dc_call_placing(call);
    if (!holds_instances(call, finding->slot, first, use->length)) {
        return false;
    }
    dc_finding_say(finding,
                   "reads \"%s\" from instance %u, as an earlier batch does, while the %" PRId64
                   " instances from %" PRId64 " on are there for it",
                   dc_call_label(call, finding->slot), call->part->base_instance, use->length,
                   first);
    dc_finding_fix(finding,
                   "pass base instance %" PRId64 ", or move the instance attributes' offsets there",
                   first);
    return true;
}
