#include "capture/golden/match.h"

#include "base/memory.h"
#include "base/text.h"
#include "capture/golden/file.h"

#include <math.h>

typedef struct pairing {
    dc_geometry_body *expected;
    const dc_geometry_body *actual;
    uint32_t frame;
    dc_match *match;
    const dc_geometry *names;
} pairing;

static bool values_agree(const dc_summary *expected, const dc_summary *actual, uint32_t first,
                         uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        const float old = expected->values[i], new = actual->values[i];
        if (isfinite(old) != isfinite(new) ||
            (isfinite(old) &&
             fabsf(old - new) > actual->tolerance + fabsf(old) * DC_STORED_PRECISION)) {
            return false;
        }
    }
    return true;
}

static double pixels_between(const float old[4], const float new[4], const dc_geometry_call *call) {
    if (!(old[3] > 0 && new[3] > 0)) {
        return -1;
    }
    return hypot((new[0] / new[3] - old[0] / old[3]) * 0.5 * call->width,
                 (new[1] / new[3] - old[1] / old[3]) * 0.5 * call->height);
}

/* Stops after `most` instances that differ. */
static void compare_positions(const pairing *work, dc_change *change, uint32_t most) {
    const size_t each = dc_summary_count(change->actual->count);
    const dc_summary *old = work->expected->summaries + change->expected->first_summary;
    const dc_summary *new = work->actual->summaries + change->actual->first_summary;
    const uint32_t instances =
        DC_MIN(change->expected->instance_count, change->actual->instance_count);
    change->instance_count = 0;
    for (uint32_t instance = 0; each && instance < instances && change->instance_count < most;
         instance++) {
        size_t i = instance * each;
        const size_t end = i + each;
        while (i < end && values_agree(&old[i], &new[i], 0, DC_SUMMARY_VALUES)) {
            i++;
        }
        if (i == end) {
            continue;
        }
        if (change->instance_count == 0) {
            change->moved = !values_agree(&old[i], &new[i], 0, DC_SUMMARY_CENTRE);
            change->pixels = pixels_between(old[i].values, new[i].values, change->actual);
        }
        if (change->instance_count < DC_LISTED_INSTANCES) {
            change->instances[change->instance_count] = instance;
        }
        change->instance_count++;
    }
}

static bool same_primitives(const dc_change *pair) {
    return pair->expected->mode == pair->actual->mode &&
           pair->expected->count == pair->actual->count;
}

static bool both_shaded(const dc_change *pair) {
    return pair->expected->standing == DC_CALL_SHADED && pair->actual->standing == DC_CALL_SHADED;
}

static void pair_up(const pairing *work, size_t expected, size_t actual, dc_change *pair) {
    pair->frame = work->frame;
    pair->call = (uint32_t)actual;
    pair->expected = &work->expected->calls[expected];
    pair->actual = &work->actual->calls[actual];
}

/* 2 for the same call, 1 for one with the same primitives, 0 for another. */
static int likeness(const pairing *work, size_t expected, size_t actual) {
    if (expected >= work->expected->call_count || actual >= work->actual->call_count) {
        return 0;
    }
    dc_change pair;
    pair_up(work, expected, actual, &pair);
    if (!same_primitives(&pair)) {
        return 0;
    }
    pair.instance_count = 0;
    if (both_shaded(&pair)) {
        compare_positions(work, &pair, 1);
    }
    return pair.instance_count || pair.expected->instance_count != pair.actual->instance_count ? 1
                                                                                               : 2;
}

static bool emit(const pairing *work, dc_change *change, dc_change_kind kind, dc_error *error) {
    change->kind = kind;
    return work->match->take_change(work->match->context, change, error);
}

/* A divisor on a colour moves nothing, and so is compared on its own. */
static bool compare_divisors(const pairing *work, dc_change *pair, dc_error *error) {
    const dc_geometry_call *old = pair->expected, *new = pair->actual;
    const uint32_t changed = (old->per_vertex_inputs ^ new->per_vertex_inputs) &
                             (old->per_instance_inputs ^ new->per_instance_inputs) &
                             (new->per_vertex_inputs ^ new->per_instance_inputs);
    if (!changed) {
        return true;
    }
    const int bit = __builtin_ctz(changed);
    pair->input = work->names->input_names[bit];
    return emit(work, pair,
                new->per_instance_inputs >> bit & 1 ? DC_CHANGE_DIVISOR_SET
                                                    : DC_CHANGE_DIVISOR_LOST,
                error);
}

static bool compare_calls(const pairing *work, dc_change *pair, dc_error *error) {
    const bool comparable = both_shaded(pair);
    work->match->compared_calls += comparable;
    work->match->skipped_calls += !comparable;
    work->match->lost_calls += !comparable && pair->expected->standing == DC_CALL_SHADED;
    if (pair->expected->standing == DC_CALL_UNSTABLE) {
        return true;
    }
    if (pair->expected->state != pair->actual->state && !emit(work, pair, DC_CHANGE_STATE, error)) {
        return false;
    }
    if (!compare_divisors(work, pair, error)) {
        return false;
    }
    if (!same_primitives(pair)) {
        return emit(work, pair, DC_CHANGE_PRIMITIVES, error);
    }
    if (pair->expected->instance_count != pair->actual->instance_count &&
        !emit(work, pair, DC_CHANGE_INSTANCE_COUNT, error)) {
        return false;
    }
    pair->instance_count = 0;
    if (both_shaded(pair)) {
        compare_positions(work, pair, UINT32_MAX);
    }
    return !pair->instance_count || emit(work, pair, DC_CHANGE_POSITIONS, error);
}

/* Whether the calls pair up better if one of the longer list's surplus calls is left out here.
 * It looks at the next call, and at the call where the surplus would be used up. */
static bool should_skip(const pairing *work, size_t expected, size_t actual, bool from_expected,
                        size_t surplus) {
    const int here = likeness(work, expected, actual);
    const size_t steps[] = {1, surplus};
    for (size_t i = 0; i < DC_COUNT(steps) && here < 2; i++) {
        if (likeness(work, expected + (from_expected ? steps[i] : 0),
                     actual + (from_expected ? 0 : steps[i])) > here) {
            return true;
        }
    }
    return here == 0;
}

static bool compare_bodies(const pairing *work, dc_error *error) {
    bool ok = true;
    for (size_t expected = 0, actual = 0;
         ok && (expected < work->expected->call_count || actual < work->actual->call_count);) {
        const size_t old_left = work->expected->call_count - expected;
        const size_t new_left = work->actual->call_count - actual;
        const bool missing = old_left > new_left;
        const size_t surplus = missing ? old_left - new_left : new_left - old_left;
        dc_change change;
        if (!surplus || !should_skip(work, expected, actual, missing, surplus)) {
            pair_up(work, expected++, actual++, &change);
            ok = compare_calls(work, &change, error);
        } else if (missing) {
            change = (dc_change){.frame = work->frame,
                                 .call = (uint32_t)expected,
                                 .expected = &work->expected->calls[expected]};
            expected++;
            ok = emit(work, &change, DC_CHANGE_CALL_MISSING, error);
        } else {
            change = (dc_change){.frame = work->frame,
                                 .call = (uint32_t)actual,
                                 .actual = &work->actual->calls[actual]};
            actual++;
            ok = emit(work, &change, DC_CHANGE_CALL_ADDED, error);
        }
    }
    return ok;
}

static bool is_past(const dc_geometry *geometry, const dc_geometry_frame *frame) {
    return geometry->frame_limit && frame->number >= geometry->frame_limit;
}

bool dc_geometry_match(dc_geometry *expected, const dc_geometry *actual, dc_match *match,
                       dc_error *error) {
    bool ok = true;
    for (size_t i = 0, j = 0; ok && (i < expected->frame_count || j < actual->frame_count);) {
        const dc_geometry_frame *old = i < expected->frame_count ? &expected->frames[i] : NULL;
        const dc_geometry_frame *new = j < actual->frame_count ? &actual->frames[j] : NULL;
        const int order = !old ? 1 : !new ? -1 : dc_geometry_frame_order(old, new);
        i += order <= 0;
        j += order >= 0;
        if (order <= 0 && old && old->number < expected->first_frame) {
            continue;
        }
        if (order == 0) {
            const pairing work = {&expected->bodies[old->body], &actual->bodies[new->body],
                                  new->number, match, actual};
            ok = compare_bodies(&work, error);
        } else if (order > 0 && new &&is_past(expected, new)) {
            match->frames_past_golden++;
        } else if (order > 0 ? new != NULL : !is_past(actual, old)) {
            const dc_change change = {.kind = order > 0 ? DC_CHANGE_FRAME_ADDED
                                                        : DC_CHANGE_FRAME_MISSING,
                                      .frame = order > 0 ? new->number : old->number};
            ok = match->take_change(match->context, &change, error);
        }
    }
    return ok;
}

bool dc_match_lost_nothing(const dc_match *match, dc_error *error) {
    return !match->lost_calls ||
           dc_fail(error, "%s call%s that the golden checks could not be checked this time",
                   dc_count(match->lost_calls).text, dc_plural(match->lost_calls));
}
