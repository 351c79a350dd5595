#include "tests/support/testing.h"

/* Prints each command or option that --help has and the page lacks. An option belongs in its
 * command's section, or in one that commands share. */
static const char script[] =
    "commands=$($DRAWCHECK --help | awk '/^  [a-z]/ { print $1 }')\n"
    "for command in ${commands:?}; do\n"
    "    grep -qx \"## $command\" docs/commands.md || echo $command\n"
    "    awk -v own=$command '/^#/ { other = $2 ~ /^[a-z]/ && $2 != own } !other' \\\n"
    "        docs/commands.md >$T/sections\n"
    "    for option in $($DRAWCHECK $command --help | grep -E '^  -' | cut -c-26 |\n"
    "                    grep -oE -e '--[a-z-]+'); do\n"
    "        grep -qE -e \"\\`$option[ \\`]\" $T/sections || echo $command $option\n"
    "    done\n"
    "done\n";

TEST(the_manual_names_every_command_and_option) {
    const shell_result result = shell("%s", script);
    assert_string_equal(result.err, "");
    assert_string_equal(result.out, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_names_every_command_and_option),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
