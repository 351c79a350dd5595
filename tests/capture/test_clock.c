#include "tests/capture/running.h"

#include <stdlib.h>

#define TIMED PROGRAMS "/timed"

/* What the program says that it saw, in the first of its runs. */
static shell_result seen(const char *driver, const char *options, const char *command) {
    const shell_result result =
        shell("scripts/with-driver.sh %s $DRAWCHECK run --out $T/out %s -- %s >$T/said && "
              "grep ^saw $T/said || { cat $T/said; false; }",
              driver, options, command);
    assert_status(result, 0);
    return result;
}

/* The same on a slower machine with another driver. */
static shell_result seen_alike(const char *command, const char *slower_command) {
    char *first = strdup(seen("llvmpipe", "--golden $T/golden --update", command).out);
    const shell_result second = seen("softpipe", "--golden $T/golden", slower_command);
    assert_string_equal(first, second.out);
    free(first);
    return second;
}

TEST(every_clock_steps_by_frames) {
    const shell_result result = seen_alike(TIMED " clocks", TIMED " clocks 30");
    assert_contains(result.out, "saw 1704110400 0 0 0 10000000000 10000000000\n"
                                "saw 1704110400 16666 16666667 16666 10016666667 10016666667\n"
                                "saw 1704110400 33333 33333334 33333 10033333334 10033333334\n");
}

TEST(seeds_are_fixed_and_all_differ) {
    seen_alike(TIMED " seeds", "sh -c \"mktemp -u >/dev/null; " TIMED " seeds\"");
    assert_string_equal(shell("grep ^saw $T/said | sort -u | wc -l").out, "20\n");
}

TEST(every_wait_takes_its_time) {
    const shell_result result = seen("llvmpipe", "--golden $T/golden --update", TIMED " waits");
    /* 18 waits of 30 ms and a frame. The other thread's do not count. */
    assert_string_equal(result.out, "saw 556666\n");
}

TEST(waiting_for_a_thread_takes_no_time) {
    assert_string_equal(seen_alike(TIMED " polling", TIMED " polling 60").out,
                        "saw 0\nsaw 16666\nsaw 33333\n");
}

TEST(frame_limiters_keep_their_rate) {
    const shell_result result = seen_alike(TIMED " limiters", TIMED " limiters 20");
    assert_contains(result.out, "saw 40000\nsaw 80000\nsaw 120000\nsaw 160000\n");
    assert_contains(result.out, "saw 64");
}

TEST(time_stands_still_in_a_frame) {
    assert_string_equal(seen("llvmpipe", "--golden $T/golden --update", TIMED " crowd").out,
                        "saw 0\n");
}

TEST(the_clock_is_real_unless_a_golden_needs_it) {
    static const char *const options[] = {"", "--golden $T/golden --update --real-clock"};
    for (size_t i = 0; i < 2; i++) {
        const shell_result result =
            seen("llvmpipe", options[i], "sh -c \"echo saw \\$LD_PRELOAD; " TIMED " clocks\"");
        assert_null(strstr(result.out, "libdrawcheck-clock"));
        assert_null(strstr(result.out, "1704110400"));
    }
}

TEST(the_systems_tools_keep_real_time_and_chance) {
    const char *command =
        "sh -c \"echo saw \\$(date +%s) \\$(od -N16 -tx8 /dev/urandom); " TIMED " crowd\"";
    char *first = strdup(seen("llvmpipe", "--golden $T/golden --update", command).out);
    const shell_result second = seen("llvmpipe", "--golden $T/golden", command);
    assert_null(strstr(first, "saw 1704110400"));
    assert_string_not_equal(strchr(first + 4, ' '), strchr(second.out + 4, ' '));
    free(first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_clock_steps_by_frames),
        cmocka_unit_test(seeds_are_fixed_and_all_differ),
        cmocka_unit_test(every_wait_takes_its_time),
        cmocka_unit_test(waiting_for_a_thread_takes_no_time),
        cmocka_unit_test(frame_limiters_keep_their_rate),
        cmocka_unit_test(time_stands_still_in_a_frame),
        cmocka_unit_test(the_clock_is_real_unless_a_golden_needs_it),
        cmocka_unit_test(the_systems_tools_keep_real_time_and_chance),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
