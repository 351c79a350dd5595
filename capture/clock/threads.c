/* A new thread or process takes its time and its seed from its parent. */
#include "capture/clock/chance.h"
#include "capture/clock/stand_in.h"
#include "capture/clock/timeline.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <threads.h>

typedef struct birth {
    void *(*posix_start)(void *);
    thrd_start_t c11_start;
    void *argument;
    bool is_driver;
    int64_t time;
    uint64_t seed;
} birth;

static birth *prepare(const void *caller, birth child) {
    child.is_driver = !dc_is_program(caller);
    if (!child.is_driver) {
        child.time = dc_timeline_peek();
        child.seed = dc_chance_seed_thread();
        dc_timeline_note_company();
    }
    birth *copy = malloc(sizeof *copy);
    if (copy) {
        *copy = child;
    }
    return copy;
}

static birth arrive(birth *prepared) {
    const birth self = *prepared;
    dc_is_driver_thread = self.is_driver;
    dc_timeline_start_thread(self.time);
    dc_chance_start_thread(self.seed);
    free(prepared);
    return self;
}

static void *start_posix(void *prepared) {
    const birth self = arrive(prepared);
    return self.posix_start(self.argument);
}

static int start_c11(void *prepared) {
    const birth self = arrive(prepared);
    return self.c11_start(self.argument);
}

STAND_IN(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
         void *(*start)(void *), void *argument) {
    birth *child = prepare(CALLER, (birth){.posix_start = start, .argument = argument});
    const int result =
        child ? REAL(pthread_create)(thread, attributes, start_posix, child) : EAGAIN;
    if (result != 0) {
        free(child);
    }
    return result;
}

STAND_IN(int, thrd_create, thrd_t *thread, thrd_start_t start, void *argument) {
    birth *child = prepare(CALLER, (birth){.c11_start = start, .argument = argument});
    const int result = child ? REAL(thrd_create)(thread, start_c11, child) : thrd_nomem;
    if (result != thrd_success) {
        free(child);
    }
    return result;
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, dc_timeline_note_company, dc_chance_start_process);
}
