/* Finds how each instance deviates, and gathers the deviations by their causes. */
#include "compare/changes/comparison.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Noise is judged from what a shader sees. The program's own arithmetic, which nothing here sees,
 * may round by more. Past this many times the noise, a change is beyond doubt. */
#define CERTAIN_GAP 64

/* Further causes share the last. */
#define MOST_GROUPS 256U

static bool add_group(dc_frame_comparison *work) {
    if (!DC_RESERVE(work->groups, work->group_capacity, work->group_count + 1, work->error)) {
        return false;
    }
    work->groups[work->group_count++] = (dc_cause_group){0};
    return true;
}

typedef struct group_key {
    dc_cause cause;
    uint32_t detail;
} group_key;

/* All shaders have much the same names. What is missing is one cause however it came to be, and
 * so is what is added. */
static group_key key_of(const dc_deviation *deviation, const dc_evident_cause *evident) {
    if (!evident) {
        return (group_key){.detail = deviation->kind};
    }
    if (evident->cause.kind == DC_CAUSE_CALL && !evident->inputs[0] &&
        deviation->kind < DC_BLEND_REORDERED) {
        return (group_key){{DC_CAUSE_CALL, 0, 0}, deviation->kind};
    }
    const bool is_shader = evident->cause.kind == DC_CAUSE_SHADER && evident->inputs[1];
    return (group_key){evident->cause, is_shader ? evident->inputs[1]->feeds : 0};
}

static dc_cause_group *find_group(dc_frame_comparison *work, const dc_deviation *deviation,
                                  const dc_cause_list *causes) {
    const uint32_t count = DC_MAX(causes->count, 1);
    uint32_t group = DC_NONE;
    for (uint32_t i = 0; group == DC_NONE && i < count; i++) {
        const group_key key = key_of(deviation, causes->count ? &causes->items[i] : NULL);
        const uint32_t number = dc_table_find(&work->group_keys, &key, sizeof key);
        group = number == DC_NO_KEY ? DC_NONE : work->keyed_groups[number];
    }
    if (group == DC_NONE && work->group_count < MOST_GROUPS && !add_group(work)) {
        return NULL;
    }
    group = group == DC_NONE ? (uint32_t)work->group_count - 1 : group;
    for (uint32_t i = 0; i < count; i++) {
        const group_key key = key_of(deviation, causes->count ? &causes->items[i] : NULL);
        const uint32_t known = work->group_keys.count;
        uint32_t number;
        if (!DC_RESERVE(work->keyed_groups, work->keyed_group_capacity, known + 1, work->error) ||
            !dc_table_add(&work->group_keys, &key, sizeof key, &number, work->error)) {
            return NULL;
        }
        work->keyed_groups[number] = number == known ? group : work->keyed_groups[number];
    }
    return &work->groups[group];
}

static bool add_caused(dc_frame_comparison *work, dc_deviation deviation,
                       const dc_cause_list *causes) {
    dc_cause_group *group = find_group(work, &deviation, causes);
    if (!group || !DC_RESERVE(group->items, group->capacity, group->count + 1, work->error)) {
        return false;
    }
    group->items[group->count++] = deviation;
    group->kinds |= 1U << deviation.kind;
    return true;
}

static bool add(dc_frame_comparison *work, dc_deviation deviation) {
    dc_cause_list causes;
    return dc_find_causes(work, &deviation, &causes) && add_caused(work, deviation, &causes);
}

static bool compare_vertices(dc_frame_comparison *work, uint32_t before, uint32_t after) {
    const dc_manifest_call *a = dc_call_of(work, DC_BEFORE, before);
    const dc_manifest_call *b = dc_call_of(work, DC_AFTER, after);
    const double gap = fmax(dc_position_gap(work, before, after), dc_look_gap(work, before, after));
    const bool same_varyings = a->code[DC_STAGE_FRAGMENT] == b->code[DC_STAGE_FRAGMENT];
    work->may_round |= gap > 0 || a->mesh_order != b->mesh_order || a->inputs != b->inputs;
    if (gap == 0 && a->mesh == b->mesh && same_varyings) {
        return true;
    }
    /* With other primitives, these may be pieces of the same thing. */
    dc_deviation deviation = {{before, after},
                              gap > 1 ? DC_OUTPUTS_CHANGED : DC_INPUTS_CHANGED,
                              .certain =
                                  gap > CERTAIN_GAP && a->primitive_count == b->primitive_count};
    dc_cause_list causes;
    if (!dc_find_causes(work, &deviation, &causes)) {
        return false;
    }
    /* Where the varyings cannot be compared, the instance's own inputs stand for them. */
    if (gap <= 1 && !same_varyings && causes.count && causes.items[0].inputs[1] &&
        causes.items[0].inputs[1]->scope == DC_SCOPE_INSTANCE &&
        causes.items[0].inputs[1]->feeds == DC_FEEDS_VARYINGS) {
        deviation.kind = DC_OUTPUTS_CHANGED;
    }
    return (gap <= 1 && !causes.count && a->mesh == b->mesh) ||
           add_caused(work, deviation, &causes);
}

/* The instances of a call mostly come one after another, and share what is found for the first. */
typedef struct call_verdict {
    uint32_t calls[2];
    dc_cause_list causes[2]; /* of the fragment stage, and of the state */
} call_verdict;

static bool compare_calls(dc_frame_comparison *work, uint32_t before, uint32_t after,
                          call_verdict *last) {
    const dc_manifest_call *a = dc_call_of(work, DC_BEFORE, before);
    const dc_manifest_call *b = dc_call_of(work, DC_AFTER, after);
    const bool known = last->calls[0] == work->calls[DC_BEFORE][before] &&
                       last->calls[1] == work->calls[DC_AFTER][after];
    const bool differs[] = {a->fragments != b->fragments, a->state != b->state};
    last->calls[0] = work->calls[DC_BEFORE][before];
    last->calls[1] = work->calls[DC_AFTER][after];
    for (int of_state = 0; of_state < 2; of_state++) {
        dc_deviation deviation = {{before, after}, DC_CALL_CHANGED, .of_state = of_state};
        dc_cause_list *causes = &last->causes[of_state];
        if (!differs[of_state]) {
            continue;
        }
        if (!known && !dc_find_causes(work, &deviation, causes)) {
            return false;
        }
        deviation.certain =
            of_state || (causes->count && a->code[DC_STAGE_FRAGMENT] == b->code[DC_STAGE_FRAGMENT]);
        if (!add_caused(work, deviation, causes)) {
            return false;
        }
    }
    return true;
}

/* Marks AFTER's instances that now come on the other side of some other in their target. */
static bool find_reordered(dc_frame_comparison *work, bool *reordered) {
    const uint32_t count = dc_manifest_instance_count(work->manifests[DC_AFTER]);
    uint32_t *extremes = dc_allocate(work->blobs->count + (size_t)1, sizeof *extremes, work->error);
    for (int backwards = 0; extremes && backwards < 2; backwards++) {
        memset(extremes, 0, (work->blobs->count + (size_t)1) * sizeof *extremes);
        for (uint32_t step = 0; step < count; step++) {
            const uint32_t after = backwards ? count - 1 - step : step;
            const uint32_t before = work->partners[DC_AFTER][after];
            const dc_blob target = dc_call_of(work, DC_AFTER, after)->target;
            if (before != DC_NONE && target <= work->blobs->count) {
                const uint32_t rank = backwards ? ~before : before;
                reordered[after] |= rank < extremes[target];
                extremes[target] = DC_MAX(extremes[target], rank);
            }
        }
    }
    const bool ok = extremes != NULL;
    free(extremes);
    return ok;
}

static bool compare_order(dc_frame_comparison *work, uint32_t before, uint32_t after,
                          bool reordered) {
    const dc_manifest_call *a = dc_call_of(work, DC_BEFORE, before);
    const dc_manifest_call *b = dc_call_of(work, DC_AFTER, after);
    const bool in_itself = a->mesh == b->mesh && a->mesh_order != b->mesh_order;
    work->may_round |= reordered;
    if (b->flags & DC_CALL_ORDERED) {
        return !(reordered || in_itself) ||
               add(work, (dc_deviation){{before, after}, .kind = DC_BLEND_REORDERED});
    }
    const uint32_t pixels[] = {dc_instance_at(work, DC_BEFORE, before)->pixels,
                               dc_instance_at(work, DC_AFTER, after)->pixels};
    return !(pixels[1] && (in_itself || (reordered && pixels[0] != pixels[1]))) ||
           add(work, (dc_deviation){{before, after}, .kind = DC_OPAQUE_REORDERED});
}

static bool add_unmatched(dc_frame_comparison *work, int side) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < dc_manifest_instance_count(work->manifests[side]); i++) {
        dc_deviation deviation = {{DC_NONE, DC_NONE},
                                  .kind =
                                      side == DC_BEFORE ? DC_INSTANCE_MISSING : DC_INSTANCE_ADDED};
        deviation.instances[side] = i;
        ok = work->partners[side][i] != DC_NONE || !dc_call_of(work, side, i)->primitive_count ||
             add(work, deviation);
    }
    return ok;
}

bool dc_group_deviations(dc_frame_comparison *work) {
    const uint32_t count = dc_manifest_instance_count(work->manifests[DC_AFTER]);
    bool *reordered = dc_allocate(count + (size_t)1, sizeof *reordered, work->error);
    bool ok = reordered && find_reordered(work, reordered);
    while (ok && work->group_count < DC_FIRST_GROUP) {
        ok = add_group(work);
    }
    call_verdict last = {.calls = {DC_NONE, DC_NONE}};
    for (uint32_t after = 0; ok && after < count; after++) {
        const uint32_t before = work->partners[DC_AFTER][after];
        ok = before == DC_NONE ||
             (compare_vertices(work, before, after) && compare_calls(work, before, after, &last) &&
              compare_order(work, before, after, reordered[after]));
    }
    free(reordered);
    return ok && add_unmatched(work, DC_BEFORE) && add_unmatched(work, DC_AFTER);
}
