#include "base/pool.h"

#include "base/clock.h"
#include "base/limits.h"
#include "base/memory.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Waking a sleeping thread takes as long as a small frame, so a waiter first polls this long. */
#define POLL_SECONDS 200e-6

/* The gate's low bits count the helpers inside the current loop. A helper that wakes late finds
 * the gate shut, so the caller never waits for a thread that has no item. */
#define GATE_OPEN 0x10000U

typedef struct helper {
    dc_pool *pool;
    pthread_t thread;
    uint32_t worker;
} helper;

/* A worker's items that are left: the first in the low half, and their end in the high half. */
typedef struct share {
    _Alignas(64) _Atomic uint64_t items;
} share;

struct dc_pool {
    share shares[DC_MAX_THREADS];
    helper helpers[DC_MAX_THREADS];
    cpu_set_t cores;
    uint32_t helper_count;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    atomic_uint sleepers, round, gate;
    atomic_bool stopping;
    dc_task *task;
    void *context;
    size_t count;
    bool in_shares;
    _Alignas(64) atomic_size_t next;
};

uint32_t dc_core_count(void) {
    cpu_set_t cores;
    const int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return DC_MIN((uint32_t)count, DC_MAX_THREADS);
}

static void wait_until(dc_pool *pool, const atomic_uint *value, unsigned other, bool equal) {
    const double deadline = dc_clock() + POLL_SECONDS;
    while ((atomic_load(value) == other) != equal) {
        if (dc_clock() < deadline) {
            sched_yield();
            continue;
        }
        pthread_mutex_lock(&pool->mutex);
        atomic_fetch_add(&pool->sleepers, 1);
        if ((atomic_load(value) == other) != equal) {
            pthread_cond_wait(&pool->changed, &pool->mutex);
        }
        atomic_fetch_sub(&pool->sleepers, 1);
        pthread_mutex_unlock(&pool->mutex);
    }
}

static void wake(dc_pool *pool) {
    if (atomic_load(&pool->sleepers)) {
        pthread_mutex_lock(&pool->mutex);
        pthread_cond_broadcast(&pool->changed);
        pthread_mutex_unlock(&pool->mutex);
    }
}

static uint64_t span_of(uint64_t first, uint64_t end) {
    return end << 32 | first;
}

static uint32_t length_of(uint64_t span) {
    return (uint32_t)(span >> 32) - (uint32_t)span;
}

/* Moves the later half of the longest share into the worker's own, which is empty. */
static bool steal(dc_pool *pool, uint32_t worker) {
    for (;;) {
        share *longest = NULL;
        uint64_t span = 0;
        for (share *other = pool->shares; other <= pool->shares + pool->helper_count; other++) {
            const uint64_t items = atomic_load(&other->items);
            if (length_of(items) > length_of(span)) {
                longest = other;
                span = items;
            }
        }
        if (!longest) {
            return false;
        }
        const uint32_t middle = (uint32_t)span + length_of(span) / 2;
        if (atomic_compare_exchange_strong(&longest->items, &span,
                                           span_of((uint32_t)span, middle))) {
            atomic_store(&pool->shares[worker].items, span_of(middle, span >> 32));
            return true;
        }
    }
}

static void take_shares(dc_pool *pool, uint32_t worker) {
    _Atomic uint64_t *own = &pool->shares[worker].items;
    do {
        for (uint64_t span; length_of(span = atomic_load(own));) {
            if (atomic_compare_exchange_strong(own, &span, span + 1)) {
                pool->task(pool->context, (uint32_t)span, worker);
            }
        }
    } while (steal(pool, worker));
}

static void take_items(dc_pool *pool, uint32_t worker) {
    if (pool->in_shares) {
        take_shares(pool, worker);
        return;
    }
    for (size_t item; (item = atomic_fetch_add(&pool->next, 1)) < pool->count;) {
        pool->task(pool->context, item, worker);
    }
}

static void *help(void *argument) {
    const helper *self = argument;
    dc_pool *pool = self->pool;
    sched_setaffinity(0, sizeof pool->cores, &pool->cores);
    /* A thread inherits its creator's rounding mode, and results must not depend on that. */
    fesetenv(FE_DFL_ENV);
    for (unsigned seen = 0;;) {
        wait_until(pool, &pool->round, seen, false);
        seen = atomic_load(&pool->round);
        if (atomic_load(&pool->stopping)) {
            return NULL;
        }
        if (atomic_fetch_add(&pool->gate, 1) & GATE_OPEN) {
            take_items(pool, self->worker);
        }
        if (atomic_fetch_sub(&pool->gate, 1) == 1) {
            wake(pool);
        }
    }
}

/* Linux may queue a new thread behind its busy creator until the next tick, some milliseconds
 * away. So it is born on the other cores, and then takes all of them back. */
static bool start_helper(helper *self) {
    cpu_set_t others = self->pool->cores;
    CPU_CLR((size_t)sched_getcpu(), &others);
    pthread_attr_t elsewhere;
    pthread_attr_init(&elsewhere);
    pthread_attr_setaffinity_np(&elsewhere, sizeof others, &others);
    /* A signal for the process is left to the caller's threads, which may be waiting for it. */
    static const int left[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP};
    sigset_t blocked, callers;
    sigemptyset(&blocked);
    for (size_t i = 0; i < sizeof left / sizeof *left; i++) {
        sigaddset(&blocked, left[i]);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, &callers);
    const bool started =
        (CPU_COUNT(&others) && pthread_create(&self->thread, &elsewhere, help, self) == 0) ||
        pthread_create(&self->thread, NULL, help, self) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    pthread_attr_destroy(&elsewhere);
    return started;
}

dc_pool *dc_pool_create(uint32_t threads, dc_error *error) {
    dc_pool *pool = aligned_alloc(_Alignof(dc_pool), sizeof *pool);
    if (!pool) {
        dc_error_set(error, "out of memory");
        return NULL;
    }
    memset(pool, 0, sizeof *pool);
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->changed, NULL);
    sched_getaffinity(0, sizeof pool->cores, &pool->cores);
    const uint32_t size = threads ? DC_MIN(threads, DC_MAX_THREADS) : dc_core_count();
    /* Where the system grants fewer threads, the work is the same and only slower. */
    while (pool->helper_count + 1 < size) {
        helper *next = &pool->helpers[pool->helper_count];
        *next = (helper){.pool = pool, .worker = pool->helper_count + 1};
        if (!start_helper(next)) {
            break;
        }
        pool->helper_count++;
    }
    return pool;
}

void dc_pool_destroy(dc_pool *pool) {
    if (!pool) {
        return;
    }
    atomic_store(&pool->stopping, true);
    atomic_fetch_add(&pool->round, 1);
    wake(pool);
    for (uint32_t i = 0; i < pool->helper_count; i++) {
        pthread_join(pool->helpers[i].thread, NULL);
    }
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->mutex);
    free(pool);
}

uint32_t dc_pool_size(const dc_pool *pool) {
    return pool->helper_count + 1;
}

static void run_items(dc_pool *pool, size_t count, dc_task *task, void *context) {
    pool->task = task;
    pool->context = context;
    pool->count = count;
    if (count < 2 || !pool->helper_count) {
        take_items(pool, 0);
        return;
    }
    atomic_fetch_or(&pool->gate, GATE_OPEN);
    atomic_fetch_add(&pool->round, 1);
    wake(pool);
    take_items(pool, 0);
    atomic_fetch_and(&pool->gate, ~GATE_OPEN);
    wait_until(pool, &pool->gate, 0, true);
}

void dc_pool_for(dc_pool *pool, size_t count, dc_task *task, void *context) {
    assert(task);
    if (!pool) {
        for (size_t item = 0; item < count; item++) {
            task(context, item, 0);
        }
        return;
    }
    pool->in_shares = false;
    atomic_store(&pool->next, 0);
    run_items(pool, count, task, context);
}

typedef struct attempt {
    dc_step step;
    bool ok;
    dc_error error;
} attempt;

static void make_attempt(void *context, size_t item, uint32_t worker) {
    (void)worker;
    attempt *one = (attempt *)context + item;
    one->ok = one->step.run(one->step.context, &one->error);
}

bool dc_pool_both(dc_pool *pool, dc_step first, dc_step second, dc_error *error) {
    attempt both[2] = {{.step = first}, {.step = second}};
    dc_pool_for(pool, 2, make_attempt, both);
    for (size_t i = 0; i < 2; i++) {
        if (!both[i].ok) {
            *error = both[i].error;
            return false;
        }
    }
    return true;
}

void dc_pool_share(dc_pool *pool, uint32_t count, dc_task *task, void *context) {
    const uint64_t size = dc_pool_size(pool);
    pool->in_shares = true;
    for (uint64_t i = 0; i < size; i++) {
        atomic_store(&pool->shares[i].items, span_of(count * i / size, count * (i + 1) / size));
    }
    run_items(pool, count, task, context);
}
