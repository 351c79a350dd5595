#include "ref/bounds/resolve.h"

#include "base/memory.h"
#include "ref/bounds/framebuffer.h"
#include "ref/bounds/seams.h"
#include "ref/bounds/shade.h"

#include <stdlib.h>

#define SHEET_BITS 32
/* Farther than any two colours are apart. */
#define UNLIKE_LEVELS 256.0F
#define INSERTION_SORT_LIMIT 64

static const dc_draw *draw_of(const dc_hit *hit) {
    return hit->primitive->part->draw;
}

static bool is_sure(const dc_hit *hit) {
    return hit->inside && hit->in_depth_range;
}

static float color_distance(const dc_candidate *a, const dc_candidate *b) {
    const dc_vec4 gap = dc_vec4_max(dc_vec4_abs(a->color.low - b->color.low),
                                    dc_vec4_abs(a->color.high - b->color.high));
    return DC_MAX(DC_MAX(gap[0], gap[1]), DC_MAX(gap[2], gap[3]));
}

static void merge(dc_candidate *into, const dc_candidate *other) {
    into->color = dc_range_hull(into->color, other->color);
    into->nearest = DC_MIN(into->nearest, other->nearest);
    into->farthest = DC_MAX(into->farthest, other->farthest);
    into->background |= other->background;
    into->first_hit = DC_MIN(into->first_hit, other->first_hit);
    into->may_have |= other->may_have;
    into->must_have &= other->must_have;
}

static void add_candidate(dc_candidates *candidates, const dc_candidate *added) {
    dc_candidate *closest = candidates->items;
    float least = INFINITY;
    for (uint32_t i = 0; i < candidates->count; i++) {
        dc_candidate *other = &candidates->items[i];
        const bool alike =
            other->may_have == added->may_have && other->must_have == added->must_have;
        const float distance = color_distance(other, added) + (alike ? 0 : UNLIKE_LEVELS);
        if (distance < least) {
            least = distance;
            closest = other;
        }
    }
    if (least <= 1 || candidates->count == DC_MAX_CANDIDATES) {
        merge(closest, added);
    } else {
        candidates->items[candidates->count++] = *added;
    }
}

static int compare_nearest(const void *a, const void *b) {
    const dc_hit *first = *(dc_hit *const *)a;
    const dc_hit *second = *(dc_hit *const *)b;
    return first->nearest != second->nearest ? (first->nearest < second->nearest ? -1 : 1)
                                             : DC_COMPARE(first, second);
}

static void sort_by_nearest(dc_hit **hits, size_t count) {
    if (count > INSERTION_SORT_LIMIT) {
        qsort(hits, count, sizeof(dc_hit *), compare_nearest);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        dc_hit *moved = hits[i];
        size_t place = i;
        for (; place > 0 && hits[place - 1]->nearest > moved->nearest; place--) {
            hits[place] = hits[place - 1];
        }
        hits[place] = moved;
    }
}

static float limit_by_sheets(dc_seams *seams, const dc_bounded_scene *bounded, dc_point at,
                             float limit) {
    dc_seams_join(seams, bounded, at);
    for (int i = 0; i < seams->sheet_count; i++) {
        limit = DC_MIN(limit, seams->sheets[i].farthest);
    }
    return limit;
}

/* The farthest that the depth buffer can be, as far as is known without shading. */
static float limit_by_solid_hits(const dc_bounded_scene *bounded, const dc_stack *stack,
                                 size_t count, dc_seams *seams) {
    float limit = 1 + bounded->tolerance.depth_step;
    const dc_hit *end = stack->hits + count;
    for (const dc_hit *hit = stack->hits; hit < end; hit++) {
        if (!hit->absent && is_sure(hit) && !(draw_of(hit)->alpha_cutoff > 0)) {
            limit = DC_MIN(limit, hit->farthest);
        }
    }
    seams->hit_count = 0;
    for (const dc_hit *hit = stack->hits; hit < end; hit++) {
        if (!hit->absent && hit->nearest <= limit && !(draw_of(hit)->alpha_cutoff > 0)) {
            dc_seams_offer(seams, hit, bounded, stack->at);
        }
    }
    return limit_by_sheets(seams, bounded, stack->at, limit);
}

static void keep_in_front(dc_candidates *candidates, float limit) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < candidates->count; i++) {
        dc_candidate *candidate = &candidates->items[i];
        candidate->farthest = DC_MIN(candidate->farthest, limit);
        if (candidate->nearest <= limit) {
            candidates->items[kept++] = *candidate;
        }
    }
    candidates->count = kept;
}

/* Of opaque hits that test and write depth, the nearest wins in any order. So each is a candidate
 * unless a sure one is surely nearer. They are shaded from the front, until that happens. */
static void resolve_nearest(const dc_bounded_scene *bounded, dc_stack *stack, size_t count,
                            dc_candidates *candidates) {
    dc_seams seams;
    float limit = limit_by_solid_hits(bounded, stack, count, &seams);
    size_t sorted = 0;
    for (dc_hit *hit = stack->hits; hit < stack->hits + count; hit++) {
        if (!hit->absent && hit->nearest <= limit) {
            stack->scratch[sorted++] = hit;
        }
    }
    sort_by_nearest(stack->scratch, sorted);
    const int solid = seams.hit_count;
    size_t shaded = 0;
    for (; shaded < sorted && stack->scratch[shaded]->nearest <= limit; shaded++) {
        dc_hit *hit = stack->scratch[shaded];
        dc_palette palette;
        const dc_certainty discarded = dc_bound_color(hit->primitive, bounded, stack->at, &palette);
        hit->may_show = discarded != DC_ALWAYS;
        for (uint32_t i = 0; i < palette.count; i++) {
            add_candidate(candidates, &(dc_candidate){.color = dc_store_color(palette.ranges[i],
                                                                              &bounded->tolerance),
                                                      .nearest = hit->nearest,
                                                      .farthest = hit->farthest});
        }
        if (discarded == DC_NEVER && is_sure(hit)) {
            limit = DC_MIN(limit, hit->farthest);
        } else if (discarded == DC_NEVER && draw_of(hit)->alpha_cutoff > 0) {
            dc_seams_offer(&seams, hit, bounded, stack->at);
        }
    }
    limit = seams.hit_count > solid ? limit_by_sheets(&seams, bounded, stack->at, limit) : limit;
    for (size_t i = 0; i < shaded; i++) {
        stack->scratch[i]->may_show &= stack->scratch[i]->nearest <= limit;
    }
    const float step = bounded->tolerance.depth_step;
    if (1 - step <= limit) {
        add_candidate(candidates, &(dc_candidate){.color = dc_store_background(bounded->scene,
                                                                               &bounded->tolerance),
                                                  .nearest = 1 - step,
                                                  .farthest = 1 + step,
                                                  .background = true});
    }
    keep_in_front(candidates, limit);
}

static dc_certainty passes_depth_test(const dc_hit *hit, const dc_candidate *before) {
    if (draw_of(hit)->depth_test == DC_DEPTH_OFF || hit->farthest < before->nearest) {
        return DC_ALWAYS;
    }
    return hit->nearest > before->farthest ? DC_NEVER : DC_MAYBE;
}

/* One hit, about to be drawn over each candidate. */
typedef struct layer {
    const dc_hit *hit;
    uint32_t index;
    dc_palette palette;
    bool sure;          /* it is rasterized and not discarded */
    uint32_t sheet_bit; /* or 0 */
    bool once;
} layer;

static void write_layer(const dc_bounded_scene *bounded, const layer *drawn, dc_candidate after,
                        dc_candidates *next) {
    const dc_draw *draw = draw_of(drawn->hit);
    const dc_range under = after.color;
    if (draw->depth_test != DC_DEPTH_OFF && !draw->depth_read_only) {
        after.nearest = drawn->hit->nearest;
        after.farthest = DC_MIN(after.farthest, drawn->hit->farthest);
    }
    if (draw->alpha != DC_ALPHA_BLEND) {
        after.background = false;
        after.first_hit = drawn->index;
    }
    for (uint32_t i = 0; i < drawn->palette.count; i++) {
        const dc_range color = drawn->palette.ranges[i];
        after.color = draw->alpha == DC_ALPHA_BLEND
                          ? dc_blend_color(under, color, &bounded->tolerance)
                          : dc_store_color(color, &bounded->tolerance);
        add_candidate(next, &after);
    }
}

static void draw_layer(const dc_bounded_scene *bounded, const layer *drawn,
                       dc_candidates *candidates) {
    dc_candidates next;
    next.count = 0;
    for (uint32_t i = 0; i < candidates->count; i++) {
        dc_candidate candidate = candidates->items[i];
        if (!drawn->sure) {
            add_candidate(&next, &candidate);
        }
        if (drawn->once && candidate.must_have & drawn->sheet_bit) {
            continue;
        }
        candidate.may_have |= drawn->sheet_bit;
        candidate.must_have |= drawn->sheet_bit;
        const dc_certainty passes = passes_depth_test(drawn->hit, &candidate);
        if (passes != DC_ALWAYS) {
            add_candidate(&next, &candidate);
        }
        if (passes != DC_NEVER) {
            write_layer(bounded, drawn, candidate, &next);
        }
    }
    candidates->count = next.count;
    memcpy(candidates->items, next.items, next.count * sizeof *next.items);
}

/* After a sheet's last triangle, the ways in which none of them covered the pixel are ruled out. */
static void close_sheet(dc_candidates *candidates, uint32_t bit) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < candidates->count; i++) {
        dc_candidate candidate = candidates->items[i];
        if (candidate.may_have & bit) {
            candidate.may_have &= ~bit;
            candidate.must_have &= ~bit;
            candidates->items[kept++] = candidate;
        }
    }
    candidates->count = kept;
}

static void find_sheets(const dc_bounded_scene *bounded, const dc_stack *stack, size_t first,
                        dc_seams *seams) {
    seams->hit_count = 0;
    for (const dc_hit *hit = stack->hits + first; hit < stack->hits + stack->count; hit++) {
        dc_palette palette;
        if (!hit->absent && !hit->inside &&
            (!(draw_of(hit)->alpha_cutoff > 0) ||
             dc_bound_color(hit->primitive, bounded, stack->at, &palette) == DC_NEVER)) {
            dc_seams_offer(seams, hit, bounded, stack->at);
        }
    }
    dc_seams_join(seams, bounded, stack->at);
}

static bool may_pass(const dc_hit *hit, const dc_candidates *candidates) {
    for (uint32_t i = 0; i < candidates->count; i++) {
        if (passes_depth_test(hit, &candidates->items[i]) != DC_NEVER) {
            return true;
        }
    }
    return false;
}

/* Follows every way that the hits from `first` on may be drawn, one after the other. */
static void resolve_in_order(const dc_bounded_scene *bounded, dc_stack *stack, size_t first,
                             dc_candidates *candidates) {
    dc_seams seams;
    find_sheets(bounded, stack, first, &seams);
    int offered = 0;
    for (size_t i = first; i < stack->count; i++) {
        dc_hit *hit = &stack->hits[i];
        int sheet = offered < seams.hit_count && seams.hits[offered] == hit
                        ? seams.sheet_of[offered++]
                        : -1;
        sheet = sheet < SHEET_BITS ? sheet : -1;
        const bool passes = !hit->absent && may_pass(hit, candidates);
        if (!passes && sheet < 0) {
            continue;
        }
        layer drawn;
        const dc_certainty discarded =
            dc_bound_color(hit->primitive, bounded, stack->at, &drawn.palette);
        drawn.hit = hit;
        drawn.index = (uint32_t)i;
        drawn.sure = discarded == DC_NEVER && is_sure(hit);
        drawn.sheet_bit = sheet < 0 ? 0 : 1U << sheet;
        drawn.once = sheet >= 0 && seams.sheets[sheet].once;
        hit->may_show = passes && discarded != DC_ALWAYS;
        draw_layer(bounded, &drawn, candidates);
        if (sheet >= 0 && seams.sheets[sheet].last == hit) {
            close_sheet(candidates, drawn.sheet_bit);
        }
    }
    uint32_t first_hit = UINT32_MAX;
    for (uint32_t i = 0; i < candidates->count; i++) {
        first_hit = DC_MIN(first_hit, candidates->items[i].first_hit);
    }
    for (size_t i = 0; i < first_hit && i < stack->count; i++) {
        stack->hits[i].may_show = false;
    }
}

void dc_resolve(const dc_bounded_scene *bounded, dc_stack *stack, dc_candidates *candidates) {
    candidates->count = 0;
    if (stack->overflowed) {
        add_candidate(candidates, &(dc_candidate){.color = {dc_vec4_of(0), dc_vec4_of(255)},
                                                  .background = true});
        return;
    }
    size_t unordered = stack->count;
    for (size_t i = stack->count; i-- > 0;) {
        stack->hits[i].may_show = false;
        unordered = dc_draw_depends_on_order(draw_of(&stack->hits[i])) ? i : unordered;
    }
    resolve_nearest(bounded, stack, unordered, candidates);
    if (unordered < stack->count) {
        resolve_in_order(bounded, stack, unordered, candidates);
    }
}

bool dc_stack_may_show(const dc_stack *stack) {
    bool any = stack->overflowed;
    for (size_t i = 0; !any && i < stack->count; i++) {
        any = stack->hits[i].may_show;
    }
    return any;
}

dc_range dc_candidates_hull(const dc_candidates *candidates) {
    dc_range hull = candidates->items[0].color;
    for (uint32_t i = 1; i < candidates->count; i++) {
        hull = dc_range_hull(hull, candidates->items[i].color);
    }
    return hull;
}
