/* Expected values come from the bit layouts in GL 4.6, 2.3.4 and 2.3.5. */
#include "base/memory.h"
#include "scene/element.h"
#include "tests/support/testing.h"

#include <math.h>

TEST(each_type_decodes_as_the_specification_says) {
    static const struct {
        dc_attribute layout;
        uint64_t bits;
        float expected[4];
    } cases[] = {
        {{.type = DC_FLOAT, .components = 2}, 0xc02000003f800000, {1, -2.5F, 0, 1}},
        {{.type = DC_DOUBLE, .components = 1}, 0xbfe8000000000000, {-0.75F, 0, 0, 1}},
        {{.type = DC_BYTE, .components = 3}, 0xff7f80, {-128, 127, -1, 1}},
        {{.type = DC_BYTE, .components = 4, .normalized = true}, 0x007f8180, {-1, -1, 1, 0}},
        {{.type = DC_UNSIGNED_BYTE, .components = 2, .normalized = true}, 0x33ff, {1, 0.2F, 0, 1}},
        {{.type = DC_UNSIGNED_BYTE, .components = 4, .normalized = true, .bgra = true},
         0x663300ff,
         {0.2F, 0, 1, 0.4F}},
        {{.type = DC_SHORT, .components = 2, .normalized = true}, 0x7fff8000, {-1, 1, 0, 1}},
        {{.type = DC_UNSIGNED_SHORT, .components = 2}, 0x0100ffff, {65535, 256, 0, 1}},
        {{.type = DC_INT, .components = 2, .normalized = true},
         0x4000000080000000,
         {-1, 0.5F, 0, 1}},
        {{.type = DC_UNSIGNED_INT, .components = 1}, 0x80000000, {2147483648.0F, 0, 0, 1}},
        {{.type = DC_HALF_FLOAT, .components = 4},
         0x7c007bff0001c100,
         {-2.5F, 0x1p-24F, 65504, INFINITY}},
        {{.type = DC_FIXED, .components = 2, .normalized = true},
         0xffffc00000018000,
         {1.5F, -0.25F, 0, 1}},
        {{.type = DC_INT_2_10_10_10_REV, .components = 4},
         0x2U << 30 | 0x3ffU << 20 | 0x200U << 10 | 0x1ff,
         {511, -512, -1, -2}},
        {{.type = DC_INT_2_10_10_10_REV, .components = 4, .normalized = true},
         0x2U << 30 | 0x200U << 10 | 0x1ff,
         {1, -1, 0, -1}},
        {{.type = DC_UNSIGNED_INT_2_10_10_10_REV, .components = 4, .normalized = true},
         0x3U << 30 | 0x3ffU << 20,
         {0, 0, 1, 1}},
        {{.type = DC_UNSIGNED_INT_10F_11F_11F_REV, .components = 3},
         0x1c0U << 22 | 0x420U << 11 | 0x3c0,
         {1, 3, 0.5F, 1}},
    };
    for (size_t i = 0; i < DC_COUNT(cases); i++) {
        float value[4];
        dc_element_decode(&cases[i].layout, (const uint8_t *)&cases[i].bits, value);
        for (int k = 0; k < 4; k++) {
            require(value[k] == cases[i].expected[k], "case %zu, component %d is %g", i, k,
                    value[k]);
        }
    }
}

TEST(an_element_counts_only_if_all_of_it_is_in_the_buffer) {
    const dc_attribute vec3 = {.type = DC_FLOAT, .components = 3, .stride = 32, .offset = 4};
    assert_int_equal(dc_element_count(&vec3, 0), 0);
    assert_int_equal(dc_element_count(&vec3, 15), 0);
    assert_int_equal(dc_element_count(&vec3, 16), 1);
    assert_int_equal(dc_element_count(&vec3, 79), 2);
    assert_int_equal(dc_element_count(&vec3, 80), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_type_decodes_as_the_specification_says),
        cmocka_unit_test(an_element_counts_only_if_all_of_it_is_in_the_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
