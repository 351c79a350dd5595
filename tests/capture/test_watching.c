#include "tests/capture/running.h"

TEST(pixels_state_errors_and_messages_stay_as_they_were) {
    static const char *const ways[] = {"has-pending-error",
                                       "counts-primitives",
                                       "writes-from-its-shader",
                                       "deletes-what-it-uses",
                                       "persistently-mapped-es",
                                       "texture-buffer",
                                       "client-memory",
                                       "indirect",
                                       "hears-its-errors",
                                       "draws-its-feedback",
                                       "fails-to-relink",
                                       "has-only-depth",
                                       "uniform-type"};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        char *alone = strdup(shell("scripts/with-driver.sh llvmpipe " WAYS " %s", ways[i]).out);
        assert_contains(alone, "outcome: pixels");
        for (int golden = 0; golden < 2; golden++) {
            const shell_result watched =
                shell(RUN "%s -- " WAYS " %s | grep ^outcome",
                      golden ? "--golden $T/golden --update" : "--save $T/saved", ways[i]);
            assert_string_equal(watched.out, alone);
        }
        free(alone);
    }
}

TEST(draws_are_seen_through_dlsym_and_get_proc_address) {
    const shell_result result = shell(RUN "-- " PROGRAMS "/loader");
    assert_status(result, 0);
    assert_contains(result.out, "in 2 draw calls and 1 frame");
}

TEST(draws_are_seen_in_a_deeply_bound_library) {
    static const char *const settings[] = {"PLUG_IN=" PROGRAMS "/plug_in.so",
                                           "PLUG_IN=plug_in.so LD_LIBRARY_PATH=" PROGRAMS};
    for (int i = 0; i < 4; i++) {
        const shell_result result = shell(RUN "-- env %s " WAYS " loads-a-plug-in %s",
                                          settings[i / 2], i % 2 ? "lazily" : "");
        assert_contains(result.out, "vertex-out-of-range");
        assert_contains(result.out, "1 finding in 3 draw calls");
    }
}

#define ODD_DRIVER                                                                                 \
    "-- sh -c 'LD_PRELOAD=\"$LD_PRELOAD $0\" exec \"$@\"' " PROGRAMS "/odd_driver.so " WAYS

TEST(egl_need_not_give_core_functions) {
    assert_contains(shell("ODD=extensions-only " RUN ODD_DRIVER " matrix-es wrong").out,
                    "matrix-transposed");
}

TEST(a_context_is_found_though_a_layer_in_front_made_it_current) {
    assert_contains(shell("ODD=extensions-only " RUN
                          "-- sh -c 'LD_PRELOAD=\"$0 $LD_PRELOAD\" exec \"$@\"' " PROGRAMS
                          "/odd_driver.so " WAYS " matrix wrong")
                        .out,
                    "matrix-transposed");
}

TEST(an_arrays_locations_need_not_be_consecutive) {
    assert_status(shell(RUN "--strict " ODD_DRIVER " uniform-array"), 0);
    assert_contains(shell(RUN "--json " ODD_DRIVER " uniform-array wrong").out,
                    "\"instances\": [0, 1, 2, 3, 4, 5]");
}

TEST(a_stripped_caller_is_a_module_and_an_offset) {
    shell_result result =
        shell("strip -g -o $T/stripped " WAYS " && " RUN "-- $T/stripped matrix wrong");
    assert_contains(result.out, " in draw_mesh (");
    result = shell("strip $T/stripped && " RUN "-- $T/stripped matrix wrong");
    assert_contains(result.out, "at: call 0, glDrawElementsInstanced (/");
    assert_contains(result.out, "/stripped+0x");
}

TEST(what_is_not_checked_is_counted_and_is_a_hint) {
    const shell_result result = shell(RUN "-- " WAYS " draws-its-feedback");
    assert_status(result, 0);
    assert_contains(result.out, "hint: not-checked");
    assert_contains(result.out, "; 1 more call was NOT checked");
    assert_status(shell(RUN "--strict -- " WAYS " draws-its-feedback"), 1);
}

TEST(the_record_survives_a_crash) {
    const shell_result result = shell(RUN "-- " WAYS " crashes wrong");
    assert_status(result, 2);
    assert_contains(result.out, "matrix-transposed");
    assert_contains(result.err, "was killed by signal 9");
}

TEST(threads_and_child_processes_are_watched) {
    shell_result result = shell(RUN "-- " WAYS " threads wrong");
    assert_status(result, 1);
    assert_contains(result.out, "1 finding in 806 draw calls and 3 frames");
    result = shell(RUN "-- sh -c \"" WAYS " matrix; " WAYS " matrix wrong &\"");
    assert_status(result, 1);
    assert_contains(result.out, "1 finding in 4 draw calls");
}

TEST(frames_ends_a_program_that_never_would) {
    shell_result result = shell(RUN "--frames 2 -- " GRASS);
    assert_status(result, 0);
    assert_contains(result.out, "in 12 draw calls and 2 frames");
    assert_status(shell(RUN "--frames 2 -- " WAYS " only-flushes"), 0);
    assert_status(shell(RUN "--frames 1 -- " WAYS " hangs"), 0);
    result = shell(RUN "--frames 2 --timeout 1 -- " WAYS " hangs");
    assert_status(result, 2);
    assert_contains(result.err, "finished no frame in 1 s");
}

TEST(checking_nothing_is_exit_2_with_the_reason) {
    static const char *const cases[][2] = {
        {"true", "no draw was seen"},
        {WAYS " draws-nothing", "no draw was seen"},
        {"sh -c 'exit 3'", "failed with exit status 3"},
        {"$T/absent", "cannot run"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const shell_result result = shell(RUN "-- %s", cases[i][0]);
        assert_status(result, 2);
        assert_contains(result.err, cases[i][1]);
    }
}

TEST(it_runs_from_a_folder_whose_name_has_a_space) {
    assert_status(
        shell("mkdir \"$T/a b\" && cp $DRAWCHECK $(dirname $DRAWCHECK)/*capture.so \"$T/a b\" && "
              "\"$T/a b/drawcheck\" run --out $T/out -- " PROGRAMS "/loader"),
        0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pixels_state_errors_and_messages_stay_as_they_were),
        cmocka_unit_test(draws_are_seen_through_dlsym_and_get_proc_address),
        cmocka_unit_test(draws_are_seen_in_a_deeply_bound_library),
        cmocka_unit_test(egl_need_not_give_core_functions),
        cmocka_unit_test(a_context_is_found_though_a_layer_in_front_made_it_current),
        cmocka_unit_test(an_arrays_locations_need_not_be_consecutive),
        cmocka_unit_test(a_stripped_caller_is_a_module_and_an_offset),
        cmocka_unit_test(what_is_not_checked_is_counted_and_is_a_hint),
        cmocka_unit_test(the_record_survives_a_crash),
        cmocka_unit_test(threads_and_child_processes_are_watched),
        cmocka_unit_test(frames_ends_a_program_that_never_would),
        cmocka_unit_test(checking_nothing_is_exit_2_with_the_reason),
        cmocka_unit_test(it_runs_from_a_folder_whose_name_has_a_space),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
