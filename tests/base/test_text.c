#include "base/random.h"
#include "base/text.h"
#include "tests/support/testing.h"

#include <resolv.h>

TEST(base64_of_any_length_is_libresolvs) {
    enum {
        MOST = 200000
    };
    static uint8_t bytes[MOST];
    static char expected[MOST * 2];
    dc_random random = {7};
    for (size_t i = 0; i < MOST; i++) {
        bytes[i] = (uint8_t)dc_random_next(&random);
    }
    for (size_t round = 0; round < 40; round++) {
        const size_t size = round < 10 ? round : dc_random_next(&random) % MOST;
        /* At the array's end, so that a sanitizer sees a read past it. */
        const uint8_t *start = bytes + MOST - size;
        b64_ntop(start, size, expected, sizeof expected);
        dc_text text = {0};
        dc_text_append_base64(&text, start, size);
        assert_string_equal(text.data, expected);
        free(text.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(base64_of_any_length_is_libresolvs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
