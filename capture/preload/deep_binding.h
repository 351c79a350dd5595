/* A library that is opened with RTLD_DEEPBIND looks in its own GL library first, and so passes a
 * preloaded one by. Its slots for GL's functions are pointed at stand-ins once it is loaded. */
#ifndef DC_CAPTURE_PRELOAD_DEEP_BINDING_H
#define DC_CAPTURE_PRELOAD_DEEP_BINDING_H

#include <stdatomic.h>
#include <stddef.h>

/* How many objects were loaded before the first that is still to be redirected; 0 for none. */
extern _Atomic size_t dc_deep_binding_start;

/* What to put in a slot for this function; NULL to leave it. */
typedef void *dc_replacer(const char *name, void *target);

/* As dlopen, and redirects what that loads. */
void *dc_deep_binding_open(const char *file, int mode, dc_replacer *replace);

/* What is loaded from now on is to be redirected. */
void dc_deep_binding_expect(void);

void dc_deep_binding_redirect(dc_replacer *replace);

static inline void dc_deep_binding_catch_up(dc_replacer *replace) {
    if (atomic_load_explicit(&dc_deep_binding_start, memory_order_relaxed)) {
        dc_deep_binding_redirect(replace);
    }
}

#endif
