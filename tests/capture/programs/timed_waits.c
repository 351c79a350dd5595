#include "tests/capture/programs/timed.h"

#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/times.h>
#include <threads.h>
#include <unistd.h>

#define MILLISECONDS 30
#define LENGTH (MILLISECONDS * MILLISECOND)

static struct timespec soon(clockid_t clock) {
    const int64_t time = read_clock(clock) + LENGTH;
    return (struct timespec){time / SECOND, time % SECOND};
}

static void wait_on_condition(clockid_t clock) {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_condattr_t attributes;
    pthread_cond_t condition;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, clock);
    pthread_cond_init(&condition, &attributes);
    const struct timespec deadline = soon(clock);
    pthread_mutex_lock(&mutex);
    while (pthread_cond_timedwait(&condition, &mutex, &deadline) == 0) {
    }
    pthread_mutex_unlock(&mutex);
}

static void wait_on_timer(int flags, struct timespec value) {
    const int timer = timerfd_create(CLOCK_MONOTONIC, 0);
    timerfd_settime(timer, flags, &(struct itimerspec){.it_value = value}, NULL);
    if (read(timer, &(uint64_t){0}, sizeof(uint64_t)) < 0) {
        exit(EXIT_FAILURE);
    }
    close(timer);
}

/* `times` is a clock that is not fixed. It counts hundredths of a second. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const struct timespec calendar = soon(CLOCK_REALTIME), uptime = soon(CLOCK_MONOTONIC);     \
        const clock_t real_start = times(&(struct tms){0});                                        \
        const int64_t start = read_clock(CLOCK_MONOTONIC);                                         \
        (void)calendar, (void)uptime, (void)(call);                                                \
        judge(#call, read_clock(CLOCK_MONOTONIC) - start, times(&(struct tms){0}) - real_start);   \
    } while (0)

static void judge(const char *call, int64_t seen, clock_t real) {
    if (seen != LENGTH || real < MILLISECONDS / 10 - 1 || real > 500) {
        printf("%s took %ld ns, and really %ld0 ms\n", call, seen, real);
        exit(EXIT_FAILURE);
    }
}

static void try_sleeps(void) {
    const struct timespec length = {.tv_nsec = LENGTH};
    TRY(usleep(MILLISECONDS * 1000));
    TRY(nanosleep(&length, NULL));
    TRY(thrd_sleep(&length, NULL));
    TRY(clock_nanosleep(CLOCK_MONOTONIC, 0, &length, NULL));
    TRY(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &uptime, NULL));
    TRY(clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &calendar, NULL));
    TRY(wait_on_timer(0, length));
    TRY(wait_on_timer(TFD_TIMER_ABSTIME, uptime));
}

static void try_time_outs(void) {
    const struct timespec length = {.tv_nsec = LENGTH};
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    sem_t semaphore;
    uint32_t word = 0;
    sem_init(&semaphore, 0, 0);
    pthread_mutex_lock(&mutex);
    TRY(poll(NULL, 0, MILLISECONDS));
    TRY(select(0, NULL, NULL, NULL, (&(struct timeval){.tv_usec = LENGTH / 1000})));
    TRY(epoll_wait(epoll_create1(0), &(struct epoll_event){0}, 1, MILLISECONDS));
    TRY(wait_on_condition(CLOCK_REALTIME));
    TRY(wait_on_condition(CLOCK_MONOTONIC));
    TRY(pthread_cond_clockwait(&condition, &mutex, CLOCK_MONOTONIC, &uptime));
    TRY(pthread_mutex_timedlock(&mutex, &calendar));
    TRY(sem_timedwait(&semaphore, &calendar));
    TRY(syscall(SYS_futex, &word, FUTEX_WAIT, 0, &length, NULL, 0));
    TRY(syscall(SYS_futex, &word, FUTEX_WAIT_BITSET, 0, &uptime, NULL, FUTEX_BITSET_MATCH_ANY));
    pthread_mutex_unlock(&mutex);
}

void try_every_wait(void) {
    try_sleeps();
    try_time_outs();
}
