/* Tests a list of pixels against their candidates. */
#include "base/memory.h"
#include "compare/verdict/judge.h"
#include "ref/bounds/varyings.h"

#include <stdatomic.h>
#include <stdlib.h>

/* In levels: a resolve rounds each of two channels. */
#define RESOLVE_ERROR 2.0F

static dc_vec4 next_channels(dc_vec4 color) {
    return (dc_vec4){color[1], color[2], color[0], color[3]};
}

/* The sums of neighbouring channels, or their differences. */
static dc_range pair_channels(dc_range range, bool subtract) {
    return subtract ? (dc_range){range.low - next_channels(range.high),
                                 range.high - next_channels(range.low)}
                    : (dc_range){range.low + next_channels(range.low),
                                 range.high + next_channels(range.high)};
}

/* An average of samples lies within the candidates' extremes, along any line through colour space.
 * An sRGB image may have been averaged before encoding, which keeps only the channels' own order.
 */
static bool is_mixture(const dc_comparison *comparison, const dc_candidates *candidates,
                       dc_range color) {
    bool within = dc_comparison_meets(comparison, dc_candidates_hull(candidates), color);
    for (int subtract = 0; within && !comparison->options->precision.srgb && subtract < 2;
         subtract++) {
        dc_range extremes = pair_channels(candidates->items[0].color, subtract);
        for (uint32_t i = 1; i < candidates->count; i++) {
            extremes = dc_range_hull(extremes, pair_channels(candidates->items[i].color, subtract));
        }
        within =
            dc_comparison_meets(comparison, dc_range_widen(extremes, dc_vec4_of(RESOLVE_ERROR)),
                                pair_channels(color, subtract));
    }
    return within;
}

static bool is_candidate(const dc_comparison *comparison, const dc_candidates *candidates,
                         dc_range color) {
    for (uint32_t i = 0; i < candidates->count; i++) {
        if (dc_comparison_meets(comparison, candidates->items[i].color, color)) {
            return true;
        }
    }
    return comparison->options->precision.samples > 1 && is_mixture(comparison, candidates, color);
}

/* The zeros that stand for an undefined colour may be what the cutoff discards. */
static bool may_show_undefined(const dc_comparison *comparison, const dc_stack *stack,
                               const dc_candidates *candidates) {
    float farthest = 0;
    for (uint32_t i = 0; i < candidates->count; i++) {
        farthest = DC_MAX(farthest, candidates->items[i].farthest);
    }
    for (const dc_hit *hit = stack->hits; hit < stack->hits + stack->count; hit++) {
        const dc_draw *draw = hit->primitive->part->draw;
        const bool in_front = hit->nearest <= farthest || draw->depth_test == DC_DEPTH_OFF;
        if ((hit->may_show || (!hit->absent && draw->alpha_cutoff > 0 && in_front)) &&
            dc_primitive_is_undefined(hit->primitive, comparison->bounded)) {
            return true;
        }
    }
    return false;
}

dc_pixel_result dc_test_pixel(const dc_comparison *comparison, dc_stack *stack) {
    const dc_range color = dc_comparison_color(comparison, stack->pixel);
    dc_candidates candidates;
    dc_resolve(comparison->bounded, stack, &candidates);
    if (is_candidate(comparison, &candidates, color) ||
        (comparison->options->coverage_only && dc_stack_may_show(stack) &&
         !dc_comparison_meets(comparison, comparison->background, color))) {
        return DC_ADMITTED;
    }
    return comparison->options->excuse_undefined &&
                   may_show_undefined(comparison, stack, &candidates)
               ? DC_EXCUSED
               : DC_WRONG;
}

typedef struct testing {
    const dc_comparison *comparison;
    size_t stop_after;
    uint8_t *results;
    dc_missing_line *lines; /* NULL in a scene with none */
    atomic_size_t wrong_count;
} testing;

static bool test_one(void *context, size_t index, dc_stack *stack) {
    testing *work = context;
    dc_pixel_result result = dc_test_pixel(work->comparison, stack);
    if (result == DC_ADMITTED && work->lines &&
        dc_find_missing_line(work->comparison, stack, &work->lines[index])) {
        result = DC_LINE_ELSEWHERE;
    }
    work->results[index] = (uint8_t)result;
    return result != DC_WRONG || !work->stop_after ||
           atomic_fetch_add(&work->wrong_count, 1) + 1 < work->stop_after;
}

static bool has_lines(const dc_scene *scene) {
    for (uint32_t i = 0; i < scene->draw_count; i++) {
        if (scene->draws[i].mode != DC_POINTS && scene->draws[i].mode < DC_TRIANGLES) {
            return true;
        }
    }
    return false;
}

static void tally(dc_pixel_query *query, const uint8_t *results) {
    for (size_t i = 0; i < query->pixel_count; i++) {
        query->wrong_count += results[i] == DC_WRONG;
        query->excused_count += results[i] == DC_EXCUSED;
        if (query->wrong) {
            query->wrong[i] = results[i] == DC_WRONG;
        }
    }
    /* How far other threads had come is a matter of chance. */
    if (query->stop_after && query->wrong_count >= query->stop_after) {
        query->wrong_count = query->stop_after;
        query->excused_count = 0;
    }
}

bool dc_test_pixels(const dc_comparison *comparison, dc_pixel_query *query, dc_keep keep,
                    dc_error *error) {
    query->wrong_count = query->excused_count = 0;
    if (query->pixel_count == 0) {
        return true;
    }
    const bool lines = has_lines(comparison->bounded->scene);
    testing work = {
        .comparison = comparison,
        .stop_after = query->stop_after,
        .results = dc_allocate(query->pixel_count, sizeof *work.results, error),
        .lines = lines ? dc_allocate(query->pixel_count, sizeof *work.lines, error) : NULL,
    };
    const dc_sweep sweep = {.pixels = query->pixels,
                            .pixel_count = query->pixel_count,
                            .keep = keep,
                            .may_stop = query->stop_after > 0,
                            .visit = test_one,
                            .context = &work};
    bool ok = work.results && (work.lines || !lines) &&
              dc_sweep_run(comparison->bounded, comparison->pool, &sweep, error);
    if (ok && lines && (!query->stop_after || atomic_load(&work.wrong_count) < query->stop_after)) {
        ok = dc_look_beside_lines(comparison, query, work.lines, work.results, error);
    }
    if (ok) {
        tally(query, work.results);
    }
    free(work.results);
    free(work.lines);
    return ok;
}
