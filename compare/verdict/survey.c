/* How much a verdict checks: the pixels that it pins down, and the instances that it would miss. */
#include "base/memory.h"
#include "base/random.h"
#include "compare/verdict/judge.h"
#include "compare/verdict/witnesses.h"

#include <stdlib.h>

/* So that a survey costs less than a verdict, it samples: one pixel in each cell of a grid, and
 * some of the instances that show. */
typedef struct effort {
    uint32_t grid_side;
    size_t instances;
} effort;

#define LARGEST_GRID_SIDE 64U
static const effort FOR_A_LIGHT_FRAME = {LARGEST_GRID_SIDE, 16384};
static const effort FOR_A_HEAVY_FRAME = {40, 256};
#define LIGHT_FRAME_PIXELS (1U << 20)
#define LIGHT_FRAME_PRIMITIVES (1U << 18)

/* All of a decided pixel's candidates lie within so many levels of one another. */
#define DECIDED_LEVELS 8.0F

typedef struct surveying {
    dc_hearing hearing;
    dc_witnesses witnesses;
    uint8_t *answers;
    const dc_pixel_id *ids;
} surveying;

/* What is at a pixel, as far as coverage goes. */
typedef struct outlook {
    dc_candidates candidates;
    bool may_be_covered, may_be_bare;
} outlook;

static void look(const dc_hearing *hearing, dc_stack *stack, outlook *seen) {
    dc_resolve(hearing->model, stack, &seen->candidates);
    seen->may_be_covered = dc_stack_may_show(stack);
    seen->may_be_bare = false;
    for (uint32_t i = 0; i < seen->candidates.count; i++) {
        seen->may_be_bare |=
            dc_hearing_meets(hearing, seen->candidates.items[i].color, hearing->background);
    }
}

static bool note_decided(void *context, size_t index, dc_stack *stack) {
    const surveying *work = context;
    const dc_hearing *hearing = &work->hearing;
    outlook seen;
    look(hearing, stack, &seen);
    const dc_range hull = dc_candidates_hull(&seen.candidates);
    work->answers[index] =
        hearing->options->coverage_only
            ? seen.may_be_covered != seen.may_be_bare
            : dc_hearing_meets(hearing, (dc_range){hull.low, hull.low + DECIDED_LEVELS},
                               (dc_range){hull.high, hull.high});
    return true;
}

/* One side of a cell of the grid, and a seeded place along it. */
static uint16_t place_in_cell(dc_random *random, uint32_t cell, uint32_t cells, uint32_t size) {
    const uint32_t first = cell * size / cells;
    return (uint16_t)(first + dc_random_below(random, (cell + 1) * size / cells - first));
}

static bool measure_decided(surveying *work, uint32_t side, dc_survey *survey, dc_error *error) {
    const dc_scene *scene = work->hearing.model->scene;
    const uint32_t rows = DC_MIN(scene->height, DC_MAX(side, side * side / scene->width));
    const uint32_t columns = DC_MIN(scene->width, side * side / rows);
    const size_t count = (size_t)rows * columns;
    dc_pixel pixels[LARGEST_GRID_SIDE * LARGEST_GRID_SIDE];
    uint8_t decided[LARGEST_GRID_SIDE * LARGEST_GRID_SIDE];
    dc_random random = {0};
    for (uint32_t i = 0; i < count; i++) {
        pixels[i].x = place_in_cell(&random, i % columns, columns, scene->width);
        pixels[i].y = place_in_cell(&random, i / columns, rows, scene->height);
    }
    work->answers = decided;
    const dc_sweep sweep = {.pixels = pixels,
                            .pixel_count = count,
                            .keep = DC_KEEP_LIKELY,
                            .visit = note_decided,
                            .context = work};
    const bool ok = dc_sweep_run(work->hearing.model, work->hearing.pool, &sweep, error);
    work->answers = NULL;
    size_t total = 0;
    for (size_t i = 0; ok && i < count; i++) {
        total += decided[i];
    }
    survey->sampled_pixels = count;
    survey->decided = (double)total / (double)count;
    return ok;
}

static bool can_be_confused(const dc_hearing *hearing, const outlook *with,
                            const outlook *without) {
    if (hearing->options->coverage_only) {
        return with->may_be_bare || without->may_be_covered;
    }
    if (hearing->options->precision.samples > 1) {
        return dc_hearing_meets(hearing, dc_candidates_hull(&with->candidates),
                                dc_candidates_hull(&without->candidates));
    }
    for (uint32_t i = 0; i < with->candidates.count; i++) {
        for (uint32_t j = 0; j < without->candidates.count; j++) {
            if (dc_hearing_meets(hearing, with->candidates.items[i].color,
                                 without->candidates.items[j].color)) {
                return true;
            }
        }
    }
    return false;
}

static const dc_pixel_id *id_at(const surveying *work, dc_pixel pixel) {
    return work->ids + dc_hearing_place(&work->hearing, pixel);
}

/* A pixel proves the instance that the reference shows there, if without that instance it could
 * have none of the colours that it may have with it. */
static bool note_proof(void *context, size_t index, dc_stack *stack) {
    const surveying *work = context;
    const dc_hearing *hearing = &work->hearing;
    const dc_pixel_id id = *id_at(work, stack->pixel);
    for (dc_hit *hit = stack->hits; hit < stack->hits + stack->count; hit++) {
        hit->inside |= hit->on_line && dc_pixel_id_equal(hit->primitive->id, id);
    }
    outlook with;
    outlook without;
    look(hearing, stack, &with);
    for (dc_hit *hit = stack->hits; hit < stack->hits + stack->count; hit++) {
        hit->absent |= dc_same_instance(hit->primitive->id, id);
    }
    look(hearing, stack, &without);
    work->answers[index] = !can_be_confused(hearing, &with, &without);
    return true;
}

/* Tries the witnesses from `first` up to `end` of each instance that is not yet proved. */
static bool hear_witnesses(surveying *work, uint32_t first, uint32_t end, dc_error *error) {
    const dc_witnesses *witnesses = &work->witnesses;
    const size_t room = witnesses->examined_count * (end - first) + 1;
    dc_pixel *pixels = dc_allocate(room, sizeof *pixels, error);
    work->answers = dc_allocate(room, sizeof *work->answers, error);
    dc_sweep sweep = {.pixels = pixels,
                      .keep = DC_KEEP_LIKELY,
                      .see_through = work->ids,
                      .visit = note_proof,
                      .context = work};
    bool ok = pixels && work->answers;
    for (size_t i = 0; ok && i < witnesses->examined_count; i++) {
        const dc_examined *instance = &witnesses->examined[i];
        for (uint32_t rank = first; !instance->proved && rank < end && instance->scores[rank];
             rank++) {
            pixels[sweep.pixel_count++] = instance->pixels[rank];
        }
    }
    ok = ok && dc_sweep_run(work->hearing.model, work->hearing.pool, &sweep, error);
    for (size_t i = 0; ok && i < sweep.pixel_count; i++) {
        dc_witnesses_find(witnesses, id_at(work, pixels[i]))->proved |= work->answers[i];
    }
    free(pixels);
    free(work->answers);
    return ok;
}

static effort effort_for(const dc_model *model) {
    uint64_t primitives = 0;
    for (const dc_model_part *part = model->parts; part < model->parts + model->part_count;
         part++) {
        primitives += (uint64_t)part->assembly.primitive_count * part->part->instance_count;
    }
    const bool light = primitives <= LIGHT_FRAME_PRIMITIVES &&
                       model->scene->width * model->scene->height <= LIGHT_FRAME_PIXELS;
    return light ? FOR_A_LIGHT_FRAME : FOR_A_HEAVY_FRAME;
}

bool dc_judge_survey(dc_judge *judge, const dc_scene *scene, const dc_verdict_options *options,
                     dc_survey *survey, dc_error *error) {
    *survey = (dc_survey){0};
    if (judge->model.scene != scene) {
        return dc_fail(error, "a survey must follow a verdict on the same scene");
    }
    surveying work = {.hearing = dc_hearing_of(judge, &judge->model, &judge->reference, options),
                      .ids = judge->ids};
    const effort size = effort_for(&judge->model);
    const bool ok = measure_decided(&work, size.grid_side, survey, error) &&
                    dc_witnesses_create(&work.witnesses, work.hearing.model, judge->ids,
                                        size.instances, error) &&
                    hear_witnesses(&work, 0, 1, error) &&
                    hear_witnesses(&work, 1, DC_WITNESSES_EACH, error);
    if (ok) {
        dc_witnesses_sum_up(&work.witnesses, survey);
    }
    dc_witnesses_free(&work.witnesses);

    return ok;
}
