#include "base/pool.h"
#include "tests/support/testing.h"

#include <stdatomic.h>
#include <unistd.h>

enum {
    THREADS = 5,
    MOST_ITEMS = 40
};

typedef struct tally {
    int visits[MOST_ITEMS];
    atomic_bool busy[THREADS], shared_a_worker;
} tally;

static void visit(void *context, size_t item, uint32_t worker) {
    tally *counts = context;
    if (atomic_exchange(&counts->busy[worker], true)) {
        atomic_store(&counts->shared_a_worker, true);
    }
    counts->visits[item]++;
    atomic_store(&counts->busy[worker], false);
}

TEST(every_item_runs_once_whether_the_helpers_poll_or_sleep) {
    dc_error error;
    dc_pool *pool = dc_pool_create(THREADS, &error);
    assert_ok(pool);
    for (size_t round = 0; round < 2000; round++) {
        tally counts = {0};
        if (round / MOST_ITEMS % 2) {
            dc_pool_share(pool, (uint32_t)(round % MOST_ITEMS), visit, &counts);
        } else {
            dc_pool_for(pool, round % MOST_ITEMS, visit, &counts);
        }
        assert_false(atomic_load(&counts.shared_a_worker));
        for (size_t item = 0; item < MOST_ITEMS; item++) {
            assert_int_equal(counts.visits[item], item < round % MOST_ITEMS);
        }
        if (round % 100 == 0) {
            usleep(1000);
        }
    }
    dc_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_runs_once_whether_the_helpers_poll_or_sleep)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
