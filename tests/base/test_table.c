#include "base/random.h"
#include "base/table.h"
#include "tests/support/testing.h"

#define KEYS 5000

static void numbers_keys_in_the_order_of_their_coming(void **state) {
    (void)state;
    uint32_t expected[KEYS] = {0};
    uint32_t count = 0;
    dc_table table = {0};
    dc_random random = {1};
    dc_error error;
    for (int i = 0; i < 3 * KEYS; i++) {
        const uint32_t key[3] = {7, dc_random_below(&random, KEYS), 7};
        assert_int_equal(dc_table_find(&table, key, sizeof key), expected[key[1]] - 1);
        expected[key[1]] = expected[key[1]] ? expected[key[1]] : ++count;
        uint32_t number;
        assert_ok(dc_table_add(&table, key, sizeof key, &number, &error));
        assert_int_equal(number, expected[key[1]] - 1);
    }
    assert_int_equal(table.count, count);
    dc_table_free(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(numbers_keys_in_the_order_of_their_coming)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
