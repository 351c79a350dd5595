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

static bool fail_with(void *message, dc_error *error) {
    return !message || dc_fail(error, "%s", (const char *)message);
}

TEST(of_two_steps_the_first_to_be_listed_gives_the_error) {
    dc_error error;
    dc_pool *pools[] = {NULL, dc_pool_create(2, &error)};
    const dc_step works = {fail_with, NULL};
    const dc_step first = {fail_with, "first"};
    const dc_step second = {fail_with, "second"};
    for (size_t i = 0; i < 2; i++) {
        assert_ok(dc_pool_both(pools[i], works, works, &error));
        assert_false(dc_pool_both(pools[i], works, second, &error));
        assert_string_equal(error.message, "second");
        assert_false(dc_pool_both(pools[i], first, second, &error));
        assert_string_equal(error.message, "first");
        dc_pool_destroy(pools[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_runs_once_whether_the_helpers_poll_or_sleep),
        cmocka_unit_test(of_two_steps_the_first_to_be_listed_gives_the_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
