/* The pixels are cut into bands. A first pass notes the bands that each instance's box touches,
 * and then each band gathers from those instances alone, the nearest first where order is free. */
#include "ref/bounds/sweep.h"

#include "ref/bounds/box.h"
#include "ref/bounds/identity.h"

#include <pthread.h>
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

/* Instances are sorted into so many layers of depth, this many at a time. */
#define LAYERS 64U
#define SORTED_INSTANCES 65536U
#define PREFETCH_DISTANCE 6U

/* Numbered from 1; both are 0 for an instance that touches none. */
typedef struct band_range {
    uint8_t first, last;
} band_range;

typedef struct queued {
    uint64_t number;
    dc_screen_box box;
    uint32_t key;
} queued;

typedef struct worker_state {
    dc_gatherer *gatherer;
    queued *waiting, *sorted;
    uint32_t waiting_count;
    bool failed;
    dc_error error;
} worker_state;

typedef struct sweeper {
    const dc_bounded_scene *bounded;
    const dc_sweep *sweep;
    dc_pixel_set set;
    dc_pixel_run all;
    uint32_t band_starts[MAX_BANDS + 1];
    uint32_t band_count;
    uint64_t unordered_instances;
    band_range *ranges; /* of each instance, in whole blocks */
    worker_state *workers;
    atomic_bool stopped;
    /* Where visits go in turn: the entry that is next. */
    uint32_t turn;
    pthread_mutex_t mutex;
    pthread_cond_t turned;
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

static band_range bands_touched(const sweeper *work, uint64_t number) {
    dc_box box = work->bounded->places[number].pixels;
    const uint32_t first = dc_box_cut(&box, &work->all.box)
                               ? dc_pixel_run_find(&work->all, &box, NULL, 0)
                               : DC_NO_ENTRY;
    if (first == DC_NO_ENTRY) {
        return (band_range){0};
    }
    uint32_t last_row_start;
    uint32_t end;
    dc_pixel_run_row(&work->all, &box, dc_pixel_run_last_row(&work->all, &box), &last_row_start,
                     &end);
    return (band_range){band_of(work, first), band_of(work, end - 1)};
}

static void assign_instances(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const sweeper *work = context;
    const dc_bounded_scene *bounded = work->bounded;
    uint64_t number = (uint64_t)task * INSTANCES_A_TASK;
    const uint64_t end = DC_MIN(number + INSTANCES_A_TASK, dc_bounded_instance_count(bounded));
    for (const dc_bounded_part *part = &bounded->parts[dc_bounded_part_of(bounded, number)];
         number < end; part++) {
        for (; number < DC_MIN(part[1].first_instance, end); number++) {
            const band_range range = bands_touched(work, number);
            if (range.first && (work->sweep->keep > DC_KEEP_VISIBLE ||
                                !dc_instance_is_eclipsed(
                                    bounded, part, (uint32_t)(number - part->first_instance)))) {
                work->ranges[number] = range;
            }
        }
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

/* Grows with the distance from the eye, as its logarithm does in a perspective view. */
static uint32_t distance_key(const dc_screen_box *box) {
    const float to_far_plane = box->nearest > 0 ? DC_MAX(1 - box->nearest, 0x1p-24F) : 1;
    uint32_t bits;
    memcpy(&bits, &to_far_plane, sizeof bits);
    return UINT32_MAX - bits;
}

static void sort_waiting(worker_state *state) {
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    for (uint32_t i = 0; i < state->waiting_count; i++) {
        const uint32_t key = state->waiting[i].key;
        least = DC_MIN(least, key);
        most = DC_MAX(most, key);
    }
    const uint32_t thickness = (most - least) / LAYERS + 1;
    uint32_t starts[LAYERS + 1] = {0};
    for (uint32_t i = 0; i < state->waiting_count; i++) {
        starts[(state->waiting[i].key - least) / thickness + 1]++;
    }
    for (uint32_t layer = 1; layer < LAYERS; layer++) {
        starts[layer] += starts[layer - 1];
    }
    for (uint32_t i = 0; i < state->waiting_count; i++) {
        state->sorted[starts[(state->waiting[i].key - least) / thickness]++] = state->waiting[i];
    }
}

static dc_gathered gather_waiting(sweeper *work, worker_state *state) {
    dc_gathered result = DC_GATHERED;
    if (state->waiting_count > 0) {
        sort_waiting(state);
    }
    for (uint32_t i = 0;
         i < state->waiting_count && result == DC_GATHERED && !atomic_load(&work->stopped); i++) {
        if (i + PREFETCH_DISTANCE < state->waiting_count) {
            const uint64_t coming = state->sorted[i + PREFETCH_DISTANCE].number;
            const uint32_t part = dc_bounded_part_of(work->bounded, coming);
            dc_bounded_prefetch(work->bounded, part,
                                (uint32_t)(coming - work->bounded->parts[part].first_instance));
        }
        result = dc_gatherer_add(state->gatherer, state->sorted[i].number, state->sorted[i].box,
                                 &state->error);
    }
    state->waiting_count = 0;
    return result;
}

static dc_gathered gather_instance(sweeper *work, uint64_t number, worker_state *state) {
    const dc_screen_box *box = &work->bounded->places[number];
    if (number < work->unordered_instances) {
        state->waiting[state->waiting_count++] = (queued){number, *box, distance_key(box)};
        return state->waiting_count < SORTED_INSTANCES ? DC_GATHERED : gather_waiting(work, state);
    }
    const dc_gathered result = gather_waiting(work, state);
    return result == DC_GATHERED ? dc_gatherer_add(state->gatherer, number, *box, &state->error)
                                 : result;
}

static dc_gathered gather_band(sweeper *work, uint8_t band, worker_state *state) {
    const uint64_t count = dc_bounded_instance_count(work->bounded);
    dc_gathered result = DC_GATHERED;
    for (uint64_t block = 0; block < count && result == DC_GATHERED; block += SCAN_BLOCK) {
        if (!block_touches(work->ranges + block, band) || atomic_load(&work->stopped)) {
            continue;
        }
        for (uint64_t number = block; number < block + SCAN_BLOCK && result == DC_GATHERED;
             number++) {
            result =
                touches(work->ranges[number], band) ? gather_instance(work, number, state) : result;
        }
    }
    return result == DC_GATHERED ? gather_waiting(work, state) : result;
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

/* Bands are handed out in order, so whoever has the turn is never waiting. */
static void await_turn(sweeper *work, uint32_t entry) {
    pthread_mutex_lock(&work->mutex);
    while (work->sweep->in_turn && work->turn < entry) {
        pthread_cond_wait(&work->turned, &work->mutex);
    }
    pthread_mutex_unlock(&work->mutex);
}

static void pass_turn(sweeper *work, uint32_t entry) {
    pthread_mutex_lock(&work->mutex);
    work->turn = entry;
    pthread_cond_broadcast(&work->turned);
    pthread_mutex_unlock(&work->mutex);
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
        await_turn(work, work->band_starts[band]);
        if (result == DC_GATHER_FAILED || !visit_run(work, &run, result == DC_GATHER_FULL, state)) {
            return false;
        }
        first = run.end;
        length = DC_MIN(length + length / BAND_GROWTH + 1, MOST_BAND_PIXELS);
    }
    return true;
}

static void try_band(sweeper *work, size_t band, worker_state *state) {
    if (!state->gatherer) {
        const size_t room = DC_MIN(work->unordered_instances + 1, SORTED_INSTANCES);
        state->gatherer = dc_gatherer_create(work->bounded, work->sweep->keep,
                                             work->sweep->see_through, &state->error);
        state->waiting = dc_allocate(room, sizeof *state->waiting, &state->error);
        state->sorted = dc_allocate(room, sizeof *state->sorted, &state->error);
    }
    if (!state->gatherer || !state->waiting || !state->sorted ||
        !sweep_band(work, (uint32_t)band, state)) {
        state->failed = true;
        atomic_store(&work->stopped, true);
    }
}

static void take_band(void *context, size_t band, uint32_t worker) {
    sweeper *work = context;
    if (!atomic_load(&work->stopped)) {
        try_band(work, band, &work->workers[worker]);
    }
    await_turn(work, work->band_starts[band]);
    pass_turn(work, work->band_starts[band + 1]);
}

static bool sweep_bands(sweeper *work, dc_pool *pool, dc_error *error) {
    const uint32_t threads = dc_pool_size(pool);
    const uint64_t instances = dc_bounded_instance_count(work->bounded);
    work->ranges = dc_allocate(instances + SCAN_BLOCK, sizeof *work->ranges, error);
    work->workers = dc_allocate(threads, sizeof *work->workers, error);
    if (!work->ranges || !work->workers) {
        return false;
    }
    work->all = (dc_pixel_run){&work->set, 0, work->set.count, work->set.box};
    work->unordered_instances =
        work->sweep->draw_order
            ? 0
            : work->bounded->parts[work->bounded->unordered_parts].first_instance;
    plan_bands(work, threads);
    dc_pool_for(pool, (instances + INSTANCES_A_TASK - 1) / INSTANCES_A_TASK, assign_instances,
                work);
    dc_pool_for(pool, work->band_count, take_band, work);
    bool ok = true;
    for (worker_state *state = work->workers; state < work->workers + threads; state++) {
        dc_gatherer_destroy(state->gatherer);
        free(state->waiting);
        free(state->sorted);
        if (state->failed) {
            ok = dc_fail(error, "%s", state->error.message);
        }
    }
    return ok;
}

bool dc_sweep_run(dc_bounded_scene *bounded, dc_pool *pool, const dc_sweep *sweep,
                  dc_error *error) {
    assert(bounded->scene && sweep->visit && (sweep->pixels || !sweep->pixel_count));
    if (sweep->pixel_count == 0) {
        return true;
    }
    sweeper work = {.bounded = bounded,
                    .sweep = sweep,
                    .mutex = PTHREAD_MUTEX_INITIALIZER,
                    .turned = PTHREAD_COND_INITIALIZER};
    const bool ok =
        dc_bounded_place(bounded, pool, error) &&
        dc_pixel_set_create(&work.set, sweep->pixels, (uint32_t)sweep->pixel_count, error) &&
        sweep_bands(&work, pool, error);
    dc_pixel_set_free(&work.set);
    free(work.ranges);
    free(work.workers);
    return ok;
}
