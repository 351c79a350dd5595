/* The careful treatment: a pixel against all of its candidates. */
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
static bool is_mixture(const dc_hearing *hearing, const dc_candidates *candidates, dc_range color) {
    bool within = dc_hearing_meets(hearing, dc_candidates_hull(candidates), color);
    for (int subtract = 0; within && !hearing->options->precision.srgb && subtract < 2;
         subtract++) {
        dc_range extremes = pair_channels(candidates->items[0].color, subtract);
        for (uint32_t i = 1; i < candidates->count; i++) {
            extremes = dc_range_hull(extremes, pair_channels(candidates->items[i].color, subtract));
        }
        within = dc_hearing_meets(hearing, dc_range_widen(extremes, dc_vec4_of(RESOLVE_ERROR)),
                                  pair_channels(color, subtract));
    }
    return within;
}

static bool is_candidate(const dc_hearing *hearing, const dc_candidates *candidates,
                         dc_range color) {
    for (uint32_t i = 0; i < candidates->count; i++) {
        if (dc_hearing_meets(hearing, candidates->items[i].color, color)) {
            return true;
        }
    }
    return hearing->options->precision.samples > 1 && is_mixture(hearing, candidates, color);
}

/* The zeros that stand for an undefined colour may be what the cutoff discards. */
static bool may_show_undefined(const dc_hearing *hearing, const dc_stack *stack,
                               const dc_candidates *candidates) {
    float farthest = 0;
    for (uint32_t i = 0; i < candidates->count; i++) {
        farthest = DC_MAX(farthest, candidates->items[i].farthest);
    }
    for (const dc_hit *hit = stack->hits; hit < stack->hits + stack->count; hit++) {
        const dc_draw *draw = hit->primitive->part->draw;
        const bool in_front = hit->nearest <= farthest || draw->depth_test == DC_DEPTH_OFF;
        if ((hit->may_show || (!hit->absent && draw->alpha_cutoff > 0 && in_front)) &&
            dc_primitive_is_undefined(hit->primitive, hearing->model)) {
            return true;
        }
    }
    return false;
}

dc_ruling dc_rule_on(const dc_hearing *hearing, dc_stack *stack) {
    const dc_range color = dc_hearing_color(hearing, stack->pixel);
    dc_candidates candidates;
    dc_resolve(hearing->model, stack, &candidates);
    if (is_candidate(hearing, &candidates, color) ||
        (hearing->options->coverage_only && dc_stack_may_show(stack) &&
         !dc_hearing_meets(hearing, hearing->background, color))) {
        return DC_ADMITTED;
    }
    return hearing->options->excuse_undefined && may_show_undefined(hearing, stack, &candidates)
               ? DC_EXCUSED
               : DC_WRONG;
}

typedef struct session {
    const dc_hearing *hearing;
    size_t stop_after;
    uint8_t *rulings;
    dc_missing_line *lines; /* NULL in a scene with none */
    atomic_size_t wrong_count;
} session;

static bool try_pixel(void *context, size_t index, dc_stack *stack) {
    session *work = context;
    dc_ruling ruling = dc_rule_on(work->hearing, stack);
    if (ruling == DC_ADMITTED && work->lines &&
        dc_find_missing_line(work->hearing, stack, &work->lines[index])) {
        ruling = DC_LINE_ELSEWHERE;
    }
    work->rulings[index] = (uint8_t)ruling;
    return ruling != DC_WRONG || !work->stop_after ||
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

static void tally(dc_pixel_trial *trial, const uint8_t *rulings) {
    for (size_t i = 0; i < trial->pixel_count; i++) {
        trial->wrong_count += rulings[i] == DC_WRONG;
        trial->excused_count += rulings[i] == DC_EXCUSED;
        if (trial->wrong) {
            trial->wrong[i] = rulings[i] == DC_WRONG;
        }
    }
    /* How far other threads had come is a matter of chance. */
    if (trial->stop_after && trial->wrong_count >= trial->stop_after) {
        trial->wrong_count = trial->stop_after;
        trial->excused_count = 0;
    }
}

bool dc_try_pixels(const dc_hearing *hearing, dc_pixel_trial *trial, dc_keep keep,
                   dc_error *error) {
    trial->wrong_count = trial->excused_count = 0;
    if (trial->pixel_count == 0) {
        return true;
    }
    const bool lines = has_lines(hearing->model->scene);
    session work = {
        .hearing = hearing,
        .stop_after = trial->stop_after,
        .rulings = dc_allocate(trial->pixel_count, sizeof *work.rulings, error),
        .lines = lines ? dc_allocate(trial->pixel_count, sizeof *work.lines, error) : NULL,
    };
    const dc_sweep sweep = {.pixels = trial->pixels,
                            .pixel_count = trial->pixel_count,
                            .keep = keep,
                            .may_stop = trial->stop_after > 0,
                            .visit = try_pixel,
                            .context = &work};
    bool ok = work.rulings && (work.lines || !lines) &&
              dc_sweep_run(hearing->model, hearing->pool, &sweep, error);
    if (ok && lines && (!trial->stop_after || atomic_load(&work.wrong_count) < trial->stop_after)) {
        ok = dc_look_beside_lines(hearing, trial, work.lines, work.rulings, error);
    }
    if (ok) {
        tally(trial, work.rulings);
    }
    free(work.rulings);
    free(work.lines);
    return ok;
}
