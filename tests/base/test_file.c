#include "base/file.h"
#include "tests/support/testing.h"

#include <signal.h>
#include <sys/resource.h>

TEST(only_regular_files_are_read) {
    assert_int_equal(shell("mkfifo $T/pipe").status, 0);
    dc_error error;
    dc_bytes bytes;
    assert_false(dc_file_read(scratch_path("pipe"), &bytes, &error));
    assert_contains(error.message, "pipe: is not a regular file");
    assert_false(dc_file_read(scratch_path("."), &bytes, &error));
    assert_contains(error.message, "is a folder");
}

TEST(a_file_past_the_limit_is_refused_unread) {
    assert_int_equal(shell("truncate -s 3G $T/huge").status, 0);
    dc_error error;
    dc_bytes bytes;
    assert_false(dc_file_read(scratch_path("huge"), &bytes, &error));
    assert_contains(error.message, "limit");
}

TEST(a_write_that_fails_leaves_the_old_file_and_nothing_else) {
    dc_error error;
    assert_ok(dc_folder_create(scratch_path("a/b"), &error));
    const char *path = scratch_write("a/b/kept", "old");
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max});
    const bool written = dc_file_write(path, "far too long", 12, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_false(written);
    assert_string_equal(shell("ls -A $T/a/b; cat $T/a/b/kept").out, "kept\nold");
}

TEST(a_link_stays_a_link) {
    assert_int_equal(shell("cd $T && echo old >target && ln -s target link").status, 0);
    scratch_write("link", "new");
    assert_string_equal(shell("cd $T && test -L link && cat target").out, "new");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_regular_files_are_read),
        cmocka_unit_test(a_file_past_the_limit_is_refused_unread),
        cmocka_unit_test(a_write_that_fails_leaves_the_old_file_and_nothing_else),
        cmocka_unit_test(a_link_stays_a_link),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
