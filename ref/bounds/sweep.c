/* The pixels are cut into bands. A first pass notes the bands that each instance's box touches,
 * and then each band gathers from those instances alone. */
#include "ref/bounds/sweep.h"

#include "base/memory.h"
#include "ref/bounds/identity.h"

#include <stdatomic.h>
#include <stdlib.h>

#define MAX_BANDS 255U
#define BANDS_A_THREAD 4U
#define LEAST_BAND_PIXELS 64U
#define MOST_BAND_PIXELS 8192U
/* A sweep that may stop starts with a band this small, and the next ones grow by this factor. */
#define FIRST_BAND_PIXELS 4U
#define BAND_GROWTH 4U

#define INSTANCES_A_TASK 2048U
#define SCAN_BLOCK 32U

/* Numbered from 1; both are 0 for an instance that touches none. */
typedef struct band_range {
    uint8_t first, last;
} band_range;

typedef struct worker_state {
    dc_gatherer *gatherer;
    bool failed;
    dc_error error;
} worker_state;

typedef struct sweeper {
    const dc_model *model;
    const dc_sweep *sweep;
    dc_pixel_set set;
    dc_pixel_run all;
    uint32_t band_starts[MAX_BANDS + 1];
    uint32_t band_count;
    band_range *ranges; /* of each instance, in whole blocks */
    worker_state *workers;
    atomic_bool stopped;
} sweeper;

static void plan_bands(sweeper *work, uint32_t threads) {
    const uint32_t count = work->set.count;
    const uint32_t shared = threads > 1 ? count / (threads * BANDS_A_THREAD) + 1 : count;
    const uint32_t usual = DC_MIN(DC_MAX(shared, LEAST_BAND_PIXELS), MOST_BAND_PIXELS);
    uint32_t size = work->sweep->may_stop ? FIRST_BAND_PIXELS : usual;
    for (uint32_t start = 0; start < count; size = DC_MIN(size * BAND_GROWTH, usual)) {
        const uint32_t bands_left = MAX_BANDS - work->band_count;
        const uint32_t needed = size < usual ? 0 : (count - start + bands_left - 1) / bands_left;
        start = DC_MIN(start + DC_MAX(size, needed), count);
        work->band_starts[++work->band_count] = start;
    }
}

static uint8_t band_of(const sweeper *work, uint32_t entry) {
    uint32_t low = 0;
    for (uint32_t high = work->band_count; high - low > 1;) {
        const uint32_t middle = (low + high) / 2;
        low = work->band_starts[middle] <= entry ? middle : low;
        high = work->band_starts[middle] <= entry ? high : middle;
    }
    return (uint8_t)(low + 1);
}

static band_range bands_touched(const sweeper *work, dc_transformer *transformer,
                                uint32_t instance) {
    const dc_model_part *part = transformer->part;
    band_range range = {1, (uint8_t)work->band_count};
    if (part->boxed) {
        dc_rectangle rectangle;
        dc_box box;
        dc_transformer_place(transformer, instance);
        const uint32_t first = dc_transformer_project(transformer, &part->extent, &rectangle) &&
                                       dc_pixel_run_box(&work->all, &rectangle, &box)
                                   ? dc_pixel_run_find(&work->all, &box)
                                   : DC_NO_ENTRY;
        if (first == DC_NO_ENTRY) {
            return (band_range){0};
        }
        uint32_t last_row_start;
        uint32_t end;
        dc_pixel_run_row(&work->all, &box, dc_pixel_set_cell(&work->set, DC_Y, box.high[DC_Y]),
                         &last_row_start, &end);
        range = (band_range){band_of(work, first), band_of(work, end - 1)};
    }
    const bool eclipsed = work->sweep->keep == DC_KEEP_VISIBLE &&
                          dc_instance_is_eclipsed(work->model, part, instance);
    return eclipsed ? (band_range){0} : range;
}

static void place_instances(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const sweeper *work = context;
    const dc_model *model = work->model;
    uint64_t number = (uint64_t)task * INSTANCES_A_TASK;
    const uint64_t end = DC_MIN(number + INSTANCES_A_TASK, dc_model_instance_count(model));
    for (uint32_t index = dc_model_part_of(model, number); number < end; index++) {
        const dc_model_part *part = &model->parts[index];
        const uint64_t part_end = DC_MIN(part[1].first_instance, end);
        dc_transformer transformer;
        dc_transformer_start(&transformer, model, index);
        for (; part->assembly.primitive_count && number < part_end; number++) {
            const band_range range =
                bands_touched(work, &transformer, (uint32_t)(number - part->first_instance));
            /* Pages that are never written take no memory. */
            if (range.first) {
                work->ranges[number] = range;
            }
        }
        number = part_end;
    }
}

static inline bool touches(band_range range, uint8_t band) {
    return (range.first <= band) & (band <= range.last);
}

static inline bool block_touches(const band_range *ranges, uint8_t band) {
    uint8_t any = 0;
    for (uint32_t i = 0; i < SCAN_BLOCK; i++) {
        any |= touches(ranges[i], band);
    }
    return any;
}

static dc_gathered gather_band(sweeper *work, uint8_t band, worker_state *state) {
    const dc_model *model = work->model;
    const uint64_t count = dc_model_instance_count(model);
    dc_gathered result = DC_GATHERED;
    uint32_t part = 0;
    for (uint64_t block = 0; block < count && result == DC_GATHERED; block += SCAN_BLOCK) {
        if (!block_touches(work->ranges + block, band)) {
            continue;
        }
        if (atomic_load_explicit(&work->stopped, memory_order_relaxed)) {
            break;
        }
        for (uint64_t number = block; number < block + SCAN_BLOCK && result == DC_GATHERED;
             number++) {
            if (touches(work->ranges[number], band)) {
                part = number < model->parts[part + 1].first_instance
                           ? part
                           : dc_model_part_of(model, number);
                result = dc_gatherer_add(state->gatherer, part,
                                         (uint32_t)(number - model->parts[part].first_instance),
                                         &state->error);
            }
        }
    }
    return result;
}

static bool visit_run(sweeper *work, const dc_pixel_run *run, bool overflowed,
                      worker_state *state) {
    for (uint32_t entry = run->first; entry < run->end && !atomic_load(&work->stopped); entry++) {
        dc_stack stack;
        if (!dc_gatherer_stack(state->gatherer, entry, &stack, &state->error)) {
            return false;
        }
        stack.overflowed = overflowed;
        if (!work->sweep->visit(work->sweep->context, work->set.entries[entry].index, &stack)) {
            atomic_store(&work->stopped, true);
        }
    }
    return true;
}

/* Takes the band in runs that are as long as their hits have room for. */
static bool sweep_band(sweeper *work, uint32_t band, worker_state *state) {
    const uint32_t end = work->band_starts[band + 1];
    uint32_t first = work->band_starts[band];
    uint32_t length = DC_MIN(end - first, MOST_BAND_PIXELS);
    while (first < end && !atomic_load(&work->stopped)) {
        const dc_pixel_run run = dc_pixel_set_run(&work->set, first, DC_MIN(first + length, end));
        const dc_gathered result = dc_gatherer_start(state->gatherer, &run, &state->error)
                                       ? gather_band(work, (uint8_t)(band + 1), state)
                                       : DC_GATHER_FAILED;
        if (result == DC_GATHER_FULL && run.end - run.first > 1) {
            length = DC_MAX((run.end - run.first) / BAND_GROWTH, 1);
            continue;
        }
        if (result == DC_GATHER_FAILED || !visit_run(work, &run, result == DC_GATHER_FULL, state)) {
            return false;
        }
        first = run.end;
        length = DC_MIN(length + length / BAND_GROWTH + 1, MOST_BAND_PIXELS);
    }
    return true;
}

static void take_band(void *context, size_t band, uint32_t worker) {
    sweeper *work = context;
    worker_state *state = &work->workers[worker];
    if (atomic_load(&work->stopped)) {
        return;
    }
    if (!state->gatherer) {
        state->gatherer = dc_gatherer_create(work->model, work->sweep->keep, &state->error);
    }
    if (!state->gatherer || !sweep_band(work, (uint32_t)band, state)) {
        state->failed = true;
        atomic_store(&work->stopped, true);
    }
}

static bool sweep_bands(sweeper *work, dc_pool *pool, dc_error *error) {
    const uint32_t threads = work->sweep->one_thread ? 1 : dc_pool_size(pool);
    const uint64_t instances = dc_model_instance_count(work->model);
    work->ranges = dc_allocate(instances + SCAN_BLOCK, sizeof *work->ranges, error);
    work->workers = dc_allocate(threads, sizeof *work->workers, error);
    if (!work->ranges || !work->workers) {
        return false;
    }
    work->all = (dc_pixel_run){&work->set, 0, work->set.count, work->set.box};
    plan_bands(work, threads);
    dc_pool_for(pool, (instances + INSTANCES_A_TASK - 1) / INSTANCES_A_TASK, place_instances, work);
    if (threads > 1) {
        dc_pool_for(pool, work->band_count, take_band, work);
    }
    for (uint32_t band = 0; threads == 1 && band < work->band_count; band++) {
        take_band(work, band, 0);
    }
    bool ok = true;
    for (worker_state *state = work->workers; state < work->workers + threads; state++) {
        dc_gatherer_destroy(state->gatherer);
        if (state->failed) {
            ok = dc_fail(error, "%s", state->error.message);
        }
    }
    return ok;
}

bool dc_sweep_run(dc_model *model, dc_pool *pool, const dc_sweep *sweep, dc_error *error) {
    if (sweep->pixel_count == 0) {
        return true;
    }
    sweeper work = {.model = model, .sweep = sweep};
    const bool ok = dc_model_measure(model, pool, error) &&
                    dc_pixel_set_create(&work.set, &model->tolerance, sweep->pixels,
                                        (uint32_t)sweep->pixel_count, error) &&
                    sweep_bands(&work, pool, error);
    dc_pixel_set_free(&work.set);
    free(work.ranges);
    free(work.workers);
    return ok;
}
