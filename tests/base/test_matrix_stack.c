#include "tests/support/testing.h"

#include "base/matrix_stack.h"

TEST(the_last_matrix_acts_first_and_pop_undoes_it) {
    dc_error error;
    dc_matrix_stack stack = dc_matrix_stack_create();
    const dc_mat4 doubling = {{[0] = 2, [5] = 2, [10] = 2, [15] = 1}};
    dc_mat4 step = dc_mat4_identity();
    step.m[12] = 1;
    dc_matrix_stack_multiply(&stack, &doubling);
    for (int depth = 1; depth <= 100; depth++) {
        assert_ok(dc_matrix_stack_push(&stack, &error));
        dc_matrix_stack_multiply(&stack, &step);
        assert_true(stack.top.m[12] == (float)(2 * depth));
    }
    for (int pops = 0; pops < 101; pops++) {
        dc_matrix_stack_pop(&stack);
    }
    assert_memory_equal(&stack.top, &doubling, sizeof doubling);
    dc_matrix_stack_free(&stack);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_matrix_acts_first_and_pop_undoes_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
