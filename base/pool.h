/* A pool of threads that all run one function at a time. A pool does not survive fork(). */
#ifndef DC_BASE_POOL_H
#define DC_BASE_POOL_H

#include "base/error.h"

typedef struct dc_pool dc_pool;

/* The cores that this process may run on, up to DC_MAX_THREADS. */
uint32_t dc_core_count(void);

/* `threads` counts the caller; 0 means one for each core. */
dc_pool *dc_pool_create(uint32_t threads, dc_error *error);
void dc_pool_destroy(dc_pool *pool);
uint32_t dc_pool_size(const dc_pool *pool);

typedef void dc_task(void *context, size_t item, uint32_t worker);

/* Runs `task` on items 0 to count - 1, handed out in order, and waits for them all. No two tasks
 * run at once with the same `worker`, which is below dc_pool_size. Not reentrant. With no pool,
 * the caller runs them all. */
void dc_pool_for(dc_pool *pool, size_t count, dc_task *task, void *context);

typedef struct dc_step {
    bool (*run)(void *context, dc_error *error);
    void *context;
} dc_step;

/* Runs both, at once if the pool allows. If both fail, the error is the first's. */
bool dc_pool_both(dc_pool *pool, dc_step first, dc_step second, dc_error *error);

/* As dc_pool_for on a pool, in no fixed order: each worker starts on a stretch of its own, and then
 * takes from the others'. So an item tends to meet the same core and its cache in call after call.
 */
void dc_pool_share(dc_pool *pool, uint32_t count, dc_task *task, void *context);

#endif
