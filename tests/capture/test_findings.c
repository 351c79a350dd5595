#include "tests/capture/running.h"

#include <jansson.h>
#include <stdio.h>

static void assert_names(shell_result result, const char *id, const char *what) {
    char line[96];
    snprintf(line, sizeof line, "\"id\": \"%s\"", id);
    require(result.status == 1 && strstr(result.out, line), "%s: no %s, status %d:\n%s%s", what, id,
            result.status, result.out, result.err);
}

TEST(each_way_passes_when_right_and_is_named_when_wrong) {
    char *list = strdup(shell(WAYS).out), name[64], id[64];
    int count = 0;
    for (int at = 0, used; sscanf(list + at, "%63s %63s%n", name, id, &used) == 2; at += used) {
        const shell_result right = shell(RUN "-- " WAYS " %s", name);
        require(right.status == 0, "%s: %s%s", name, right.out, right.err);
        if (strcmp(id, "-") != 0) {
            assert_names(shell(RUN "--json -- " WAYS " %s wrong", name), id, name);
        }
        count++;
    }
    free(list);
    assert_true(count > 30);
}

TEST(a_finding_has_its_place_its_caller_and_its_repeats) {
    const shell_result result = shell(RUN "--frames 3 -- " GRASS " --mistake matrix-not-finite");
    assert_status(result, 1);
    assert_contains(result.out, "matrix-not-finite: frame 0, draw 0, part 0: instance 123 ");
    assert_contains(result.out, "up to frame 2");
    json_t *json = json_load_file(scratch_path("out/findings.json"), 0, NULL);
    const char *attribute, *function, *file;
    int instance, line;
    require(json_unpack(json, "{s[{ss si s{ss ss si}}!]}", "findings", "attribute", &attribute,
                        "instance", &instance, "caller", "function", &function, "file", &file,
                        "line", &line) == 0,
            "%s", shell("cat $T/out/findings.json").out);
    assert_string_equal(attribute, "a_instance");
    assert_int_equal(instance, 123);
    assert_string_equal(function, "draw_part");
    assert_contains(shell("sed -n %dp %s", line, file).out, "glDrawElementsInstanced");
    json_decref(json);
    assert_int_equal(shell("grep -q matrix-not-finite $T/out/junit.xml && "
                           "grep -q matrix-not-finite $T/out/report.html")
                         .status,
                     0);
}

TEST(allow_silences_one_id_and_refuses_a_misspelt_one) {
    assert_status(shell(RUN "--allow matrix-transposed -- " WAYS " matrix wrong"), 0);
    assert_status(shell(RUN "--allow divisor-missing -- " WAYS " matrix wrong"), 1);
    const shell_result result = shell(RUN "--allow matrix-transpose -- true");
    assert_status(result, 2);
    assert_contains(result.err, "\"matrix-transposed\"");
}

TEST(another_programs_findings_json_is_left_alone) {
    const shell_result result =
        shell("mkdir $T/theirs && echo mine >$T/theirs/findings.json && " RUN
              "--out $T/theirs -- " WAYS " matrix");
    assert_status(result, 2);
    assert_string_equal(shell("cat $T/theirs/findings.json").out, "mine\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_way_passes_when_right_and_is_named_when_wrong),
        cmocka_unit_test(a_finding_has_its_place_its_caller_and_its_repeats),
        cmocka_unit_test(allow_silences_one_id_and_refuses_a_misspelt_one),
        cmocka_unit_test(another_programs_findings_json_is_left_alone),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
