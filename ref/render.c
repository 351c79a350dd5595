#include "ref/render.h"

#include "base/memory.h"
#include "ref/clip.h"
#include "ref/isa.h"

#include <fenv.h>
#include <stdatomic.h>
#include <stdlib.h>

/* A round holds this many triangles, and one more for every so many pixels: each round reloads
 * the tiles, and that must stay a small share of its work. A triangle takes about 100 bytes. */
#define ROUND_TRIANGLES 300000U
#define PIXELS_PER_ROUND_TRIANGLE 32U
#define ROUND_ENTRIES_PER_TRIANGLE 2U

/* What one job can add beyond that. */
#define JOB_TRIANGLES ((size_t)DC_JOB_PRIMITIVES * (DC_MAX_CLIPPED_CORNERS - 2))

/* Reserved at once and touched only as it is used. */
typedef struct arena {
    uint8_t *bytes;
    size_t size;
} arena;

struct dc_renderer {
    dc_pool *pool;
    const dc_isa *isa;
    dc_job_plan plan;
    arena scratch, round, depths;
};

typedef struct round_work {
    const dc_renderer *renderer;
    dc_rendering frame;
    uint32_t triangle_share; /* of each thread */
    uint64_t first_job, end_job;
    _Alignas(64) atomic_uint_fast64_t next_job;
    atomic_bool full;
} round_work;

static size_t whole_lines(size_t size) {
    return (size + 63) & ~(size_t)63;
}

static bool arena_reserve(arena *memory, size_t size, dc_error *error) {
    if (size > memory->size) {
        free(memory->bytes);
        memory->bytes = aligned_alloc(64, whole_lines(size));
        memory->size = memory->bytes ? size : 0;
    }
    return memory->bytes || dc_fail_memory(error);
}

dc_renderer *dc_renderer_create(const dc_renderer_options *options, dc_error *error) {
    dc_renderer *renderer = dc_allocate(1, sizeof *renderer, error);
    if (!renderer) {
        return NULL;
    }
    renderer->isa = dc_isa_find(options ? options->isa : NULL, error);
    renderer->pool = renderer->isa ? dc_pool_create(options ? options->threads : 0, error) : NULL;
    if (!renderer->pool ||
        !arena_reserve(&renderer->scratch, (size_t)dc_pool_size(renderer->pool) * DC_SCRATCH_BYTES,
                       error)) {
        dc_renderer_destroy(renderer);
        return NULL;
    }
    return renderer;
}

void dc_renderer_destroy(dc_renderer *renderer) {
    if (renderer) {
        dc_pool_destroy(renderer->pool);
        dc_job_plan_free(&renderer->plan);
        free(renderer->scratch.bytes);
        free(renderer->round.bytes);
        free(renderer->depths.bytes);
        free(renderer);
    }
}

const char *dc_renderer_isa(const dc_renderer *renderer) {
    return renderer->isa->name;
}

dc_pool *dc_renderer_pool(const dc_renderer *renderer) {
    return renderer->pool;
}

static void *scratch_of(const dc_renderer *renderer, uint32_t worker) {
    return renderer->scratch.bytes + (size_t)worker * DC_SCRATCH_BYTES;
}

static bool divide_round_memory(dc_renderer *renderer, round_work *work, dc_error *error) {
    dc_rendering *frame = &work->frame;
    const size_t threads = frame->thread_count;
    const size_t share =
        (ROUND_TRIANGLES + dc_image_area(frame->image) / PIXELS_PER_ROUND_TRIANGLE) / threads;
    const size_t records = share + 2 * JOB_TRIANGLES;
    const size_t unsorted = whole_lines((share + JOB_TRIANGLES) * sizeof(dc_entry));
    const size_t spans = whole_lines((share + JOB_TRIANGLES) * sizeof(uint32_t));
    const size_t sorted = whole_lines(
        (share * ROUND_ENTRIES_PER_TRIANGLE + JOB_TRIANGLES * DC_MOST_BINS_PER_TRIANGLE) *
        sizeof(dc_entry));
    const size_t starts = whole_lines((frame->grid.bin_count + 2) * sizeof(uint32_t));
    const size_t each = records * sizeof(dc_triangle) + unsorted + spans + sorted + starts;
    if (!arena_reserve(&renderer->round, threads * each, error)) {
        return false;
    }
    work->triangle_share = (uint32_t)share;
    frame->triangles = (void *)renderer->round.bytes;
    uint8_t *next = (uint8_t *)(frame->triangles + threads * records);
    for (size_t i = 0; i < threads; i++, next += unsorted + spans + sorted + starts) {
        frame->bins[i] = (dc_bins){
            .first_record = (uint32_t)(i * records),
            .unsorted = (void *)next,
            .spans = (void *)(next + unsorted),
            .sorted = (void *)(next + unsorted + spans),
            .starts = (void *)(next + unsorted + spans + sorted),
        };
    }
    return true;
}

static bool reserve_depths(dc_renderer *renderer, dc_rendering *frame, dc_error *error) {
    const size_t tiles = frame->grid.tile_count;
    const size_t pixels = tiles * DC_TILE_SIDE * DC_TILE_SIDE;
    if (!arena_reserve(&renderer->depths, pixels * sizeof(float) + tiles * sizeof(bool), error)) {
        return false;
    }
    frame->depths = (void *)renderer->depths.bytes;
    frame->depths_stored = memset(frame->depths + pixels, 0, tiles * sizeof(bool));
    return true;
}

/* Every job taken is finished, so a round's jobs follow one another with no gap. */
static void fill_bins(void *context, size_t slice, uint32_t worker) {
    round_work *work = context;
    const dc_rendering *frame = &work->frame;
    const dc_renderer *renderer = work->renderer;
    dc_bins *bins = &frame->bins[slice];
    dc_bins_clear(bins, &frame->grid);
    while (!atomic_load(&work->full)) {
        const uint64_t number = atomic_fetch_add(&work->next_job, 1);
        if (number >= work->end_job) {
            break;
        }
        const dc_job job = dc_job_plan_job(&renderer->plan, number);
        const dc_entry base =
            dc_entry_base((uint32_t)(number - work->first_job), frame->calls[job.call].pass);
        renderer->isa->run_job(frame, &job, base, bins, scratch_of(renderer, worker));
        for (uint32_t i = 1; i <= frame->calls[job.call].followers; i++) {
            const dc_job follower = dc_job_plan_follower(&renderer->plan, job.call + i);
            renderer->isa->run_job(frame, &follower, base, bins, scratch_of(renderer, worker));
        }
        dc_bins_count(bins, &frame->grid);
        if (bins->next_record - bins->first_record >= work->triangle_share ||
            bins->entry_count >= work->triangle_share * ROUND_ENTRIES_PER_TRIANGLE) {
            atomic_store(&work->full, true);
        }
    }
    dc_bins_sort(bins, &frame->grid);
}

static void draw_tile(void *context, size_t tile, uint32_t worker) {
    const round_work *work = context;
    work->renderer->isa->draw_tile(&work->frame, (uint32_t)tile,
                                   scratch_of(work->renderer, worker));
}

static bool draw_rounds(dc_renderer *renderer, const dc_scene *scene, dc_image *image,
                        dc_pixel_id *ids, dc_error *error) {
    dc_bins bins[DC_MAX_THREADS];
    round_work work = {
        .renderer = renderer,
        .frame = {.scene = scene,
                  .calls = renderer->plan.calls,
                  .grid = dc_grid_of(scene->width, scene->height),
                  .bins = bins,
                  .thread_count = dc_pool_size(renderer->pool),
                  .image = image,
                  .ids = ids,
                  .first_round = true},
    };
    dc_rendering *frame = &work.frame;
    if (!divide_round_memory(renderer, &work, error)) {
        return false;
    }
    const uint64_t job_count = renderer->plan.first_jobs[renderer->plan.call_count];
    for (; !frame->last_round; frame->first_round = false) {
        work.end_job = DC_MIN(job_count, work.first_job + DC_ROUND_JOBS);
        atomic_store(&work.next_job, work.first_job);
        atomic_store(&work.full, false);
        dc_pool_share(renderer->pool, frame->thread_count, fill_bins, &work);
        const uint64_t taken = atomic_load(&work.next_job);
        work.first_job = DC_MIN(taken, work.end_job);
        frame->last_round = work.first_job == job_count;
        if (frame->first_round && !frame->last_round && !reserve_depths(renderer, frame, error)) {
            return false;
        }
        dc_pool_share(renderer->pool, frame->grid.tile_count, draw_tile, &work);
    }
    return true;
}

bool dc_render(dc_renderer *renderer, const dc_scene *scene, dc_image *image, dc_pixel_id *ids,
               dc_error *error) {
    assert(scene->width && scene->height);
    /* The caller may have set another rounding mode, or flush-to-zero. */
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    const bool ok = dc_image_resize(image, scene->width, scene->height, error) &&
                    dc_job_plan_frame(&renderer->plan, scene, renderer->pool, error) &&
                    draw_rounds(renderer, scene, image, ids, error);
    dc_job_plan_end_frame(&renderer->plan);
    fesetenv(&callers);
    return ok;
}
