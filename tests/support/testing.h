/* cmocka, and what most tests need beside it. Tests run from the project's root. */
#ifndef DC_TESTS_TESTING_H
#define DC_TESTS_TESTING_H

#include "base/error.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Unlike cmocka's own assertions, this tells static analysis that a failure does not return. */
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            print_error(__VA_ARGS__);                                                              \
            print_error("\n");                                                                     \
            fail();                                                                                \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* For a call that fills the local `dc_error error`. */
#define assert_ok(call) require(call, "%s: %s", #call, error.message)
#define assert_contains(text, part) require(strstr(text, part), "no \"%s\" in: %s", part, text)

#define TEST(name) static void name(void **state __attribute__((unused)))

/* A group's setup and teardown: an empty folder, which the shell knows as $T. */
int scratch_create(void **state);
int scratch_remove(void **state);

/* A path inside that folder. The last eight results stay valid. */
const char *scratch_path(const char *name);

/* Writes a file there, and returns its path. */
const char *scratch_write(const char *name, const char *text);

typedef struct shell_result {
    int status;
    const char *out, *err; /* valid until the next command */
} shell_result;

/* Runs a shell command, in which $DRAWCHECK is the built program. Needs the scratch folder. */
shell_result shell(const char *format, ...) DC_PRINTF(1);

#endif
