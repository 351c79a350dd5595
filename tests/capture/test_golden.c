#include "tests/capture/running.h"

/* Written by version 1 of the format, on llvmpipe. Every later release must read it. */
#define STORED "--golden tests/capture/grass-golden "

TEST(the_stored_golden_holds_on_two_drivers) {
    assert_status(shell(RUN STORED "-- " GRASS), 0);
    const shell_result result =
        shell("scripts/with-driver.sh softpipe $DRAWCHECK run --out $T/out " STORED "-- " GRASS);
    assert_status(result, 0);
    assert_contains(result.out, "the positions of 6 calls");
}

TEST(one_moved_instance_is_named_and_no_other) {
    const shell_result result = shell(RUN STORED "-- " GRASS " --mistake instance-moved");
    assert_status(result, 1);
    assert_contains(result.out, "frame 0, draw 0, part 0: instance 123 moved by ");
    assert_contains(result.out, "3 findings");
    assert_null(strstr(result.out, "more differ"));
}

TEST(a_divisor_that_moves_nothing_differs_from_the_golden) {
    const shell_result result = shell(RUN STORED "-- " GRASS " --mistake divisor-leaked");
    assert_status(result, 1);
    assert_contains(result.out, "has a divisor on \"a_color\"; the golden has none");
}

TEST(update_writes_a_golden_that_passes) {
    shell_result result = shell(RUN "--golden $T/new -- " WAYS " indirect");
    assert_status(result, 2);
    assert_contains(result.err, "--update");
    assert_status(shell(RUN "--golden $T/new --update -- " WAYS " indirect"), 0);
    assert_status(
        shell("test -s $T/new/screenshot-0.png && " RUN "--golden $T/new -- " WAYS " indirect"), 0);
    assert_status(shell(RUN "--golden $T/new -- " WAYS " matrix"), 1);
}

TEST(a_program_that_differs_between_runs_gets_no_golden_unless_allowed) {
    shell_result result = shell(RUN "--golden $T/random --update -- " WAYS " moves-at-random");
    assert_status(result, 2);
    assert_contains(result.out, "nondeterministic: frame 0, draw 1, part 0");
    assert_status(shell("test -e $T/random"), 1);
    assert_status(shell(RUN "--golden $T/random --update --allow nondeterministic -- " WAYS
                            " moves-at-random"),
                  0);
    result = shell(RUN "--golden $T/random -- " WAYS " moves-at-random");
    assert_status(result, 0);
    assert_contains(result.out, "2 more could not be checked");
}

TEST(a_draw_that_cannot_be_shaded_twice_is_said_to_be_unchecked) {
    const shell_result result =
        shell(RUN "--golden $T/writes --update -- " WAYS " writes-from-its-shader");
    assert_status(result, 0);
    assert_contains(result.out, "could not be checked: its vertex shader writes to memory");
}

TEST(a_shader_that_only_reads_a_storage_block_has_positions) {
    const shell_result result =
        shell(RUN "--strict --golden $T/reads --update -- " WAYS " storage-buffer");
    assert_status(result, 0);
    assert_contains(result.out, "the positions of 2 calls");
}

TEST(a_program_that_shows_nothing_gets_no_golden_unless_allowed) {
    static const char *const hows[] = {"=p * 0.0",
                                       "=p / (p.w - 1.0)",
                                       "=p + vec4(99, 0, 0, 0)",
                                       "=p.xxzw",
                                       "culled",
                                       "scissor",
                                       "viewport",
                                       "count"};
    for (size_t i = 0; i < sizeof hows / sizeof *hows; i++) {
        const shell_result result = shell(
            "BLANK='%s' " RUN "--golden $T/blank --update -- " WAYS " shows-nothing", hows[i]);
        assert_status(result, 2);
        assert_contains(result.err, "draws nothing that can be seen");
    }
    assert_status(shell("test -e $T/blank"), 1);
    assert_status(shell("BLANK=culled " RUN
                        "--golden $T/blank --update --allow nothing-drawn -- " WAYS
                        " shows-nothing"),
                  0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stored_golden_holds_on_two_drivers),
        cmocka_unit_test(one_moved_instance_is_named_and_no_other),
        cmocka_unit_test(a_divisor_that_moves_nothing_differs_from_the_golden),
        cmocka_unit_test(update_writes_a_golden_that_passes),
        cmocka_unit_test(a_program_that_differs_between_runs_gets_no_golden_unless_allowed),
        cmocka_unit_test(a_draw_that_cannot_be_shaded_twice_is_said_to_be_unchecked),
        cmocka_unit_test(a_shader_that_only_reads_a_storage_block_has_positions),
        cmocka_unit_test(a_program_that_shows_nothing_gets_no_golden_unless_allowed),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
