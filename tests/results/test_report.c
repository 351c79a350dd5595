#include "base/random.h"
#include "results/report/baseline.h"
#include "results/report/record.h"
#include "tests/support/testing.h"

#include <stdio.h>
#include <sys/stat.h>

static bool save_one(const char *name, const char *message, const char *folder, dc_error *error) {
    dc_report report = {.command = "test"};
    const dc_result result = {.name = name, .status = DC_STATUS_FAIL, .message = message};
    const bool ok = dc_report_add(&report, &result, error) &&
                    dc_report_save(&report, scratch_path(folder), error);
    dc_report_free(&report);
    return ok;
}

TEST(names_stay_text_in_every_file) {
    dc_error error;
    assert_ok(save_one("=a,\"b\"\n</script><img>&\xff\xc3\xa9", "<!--\033[2J]]>", "text", &error));
    assert_string_equal(shell("cat $T/text/failures.csv").out,
                        "%3Da%2C%22b%22%0A</script><img>&%FF\xc3\xa9,Fail\n");
    const char *xml = shell("cat $T/text/junit.xml").out;
    assert_contains(xml, "%0A&lt;/script&gt;&lt;img&gt;&amp;%FF\xc3\xa9\"");
    assert_contains(xml, ">&lt;!--%1B[2J]]&gt;</failure>");
    const char *page = shell("cat $T/text/report.html").out;
    assert_null(strstr(page, "<img>"));
    assert_null(strstr(page, "<!--"));
    assert_contains(page, "\\u003c/script>\\u003cimg>");
}

TEST(any_name_comes_back_from_the_baseline_and_the_record) {
    dc_random random = {1};
    static const char awkward[] = " \t\r\n,;\"#=%<\\a\xc3\xa9\xef\xbb\xbf\xed\xa0\x80";
    for (int round = 0; round < 100; round++) {
        char name[8] = {0};
        for (size_t i = 0; i < sizeof name - 1; i++) {
            name[i] = awkward[dc_random_below(&random, sizeof awkward - 1)];
        }
        dc_error error;
        char folder[16];
        snprintf(folder, sizeof folder, "any/%d", round);
        assert_ok(save_one(name, name, folder, &error));
        char path[32];
        snprintf(path, sizeof path, "%s/failures.csv", folder);
        json_t *baseline = dc_baseline_read(scratch_path(path), &error);
        assert_ok(baseline);
        dc_report report;
        json_t *json;
        snprintf(path, sizeof path, "%s/run.json", folder);
        assert_ok(dc_report_load(scratch_path(path), &report, &json, &error));
        assert_int_equal(dc_baseline_expects(baseline, report.results[0].name), DC_STATUS_FAIL);
        dc_report_free(&report);
        json_decref(json);
        json_decref(baseline);
    }
}

TEST(files_that_are_not_ours_are_left_alone) {
    static const char *const names[] = {"results.csv", "failures.csv", "junit.xml", "report.html",
                                        "run.json"};
    dc_error error;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        shell("rm -rf $T/theirs; mkdir $T/theirs; echo month,sales >$T/theirs/%s", names[i]);
        assert_false(save_one("a", NULL, "theirs", &error));
        assert_contains(error.message, "that drawcheck wrote");
        assert_string_equal(shell("cat $T/theirs/*").out, "month,sales\n");
    }
    shell("mv $T/theirs/run.json $T/theirs/notes.txt");
    assert_ok(save_one("a", NULL, "theirs", &error));
    assert_ok(save_one("b", NULL, "theirs", &error));
    assert_string_equal(shell("cd $T/theirs; cat notes.txt failures.csv").out,
                        "month,sales\nb,Fail\n");
}

TEST(a_full_disk_is_an_error) {
    dc_error error;
    shell("mkdir $T/full; ln -s /dev/full $T/full/junit.xml");
    assert_false(save_one("a", NULL, "full", &error));
    assert_contains(error.message, "No space left");
}

TEST(the_page_stays_small_with_many_passes) {
    dc_error error;
    dc_report report = {.command = "test"};
    for (int i = 0; i < 20000; i++) {
        char name[64];
        snprintf(name, sizeof name, "draw.elements-instanced.triangles.case-%d", i);
        assert_ok(dc_report_add(&report, &(dc_result){.name = name}, &error));
    }
    assert_ok(dc_report_save(&report, scratch_path("many"), &error));
    dc_report_free(&report);
    struct stat status;
    assert_int_equal(stat(scratch_path("many/report.html"), &status), 0);
    assert_in_range(status.st_size, 1, 100000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_stay_text_in_every_file),
        cmocka_unit_test(any_name_comes_back_from_the_baseline_and_the_record),
        cmocka_unit_test(files_that_are_not_ours_are_left_alone),
        cmocka_unit_test(a_full_disk_is_an_error),
        cmocka_unit_test(the_page_stays_small_with_many_passes),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
