/* Holds the capture library's exports against Khronos's list of GL's functions. */
#include "tests/support/testing.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>

#define REGISTRY "/usr/share/khronos-api/gl.xml"
#define NAME_BYTES 128

/* Whatever draws, ends a frame, writes a buffer or lets the driver write one. */
static const char NEEDED[] =
    "Draw|^glCall|^glBegin$|^glRect|^glEvalMesh|Cover(Fill|Stroke)Path|^glDispatch|Read.*Pixels|"
    "Get.*Tex.*Image|GetQuery(Buffer)?Object|MemoryBarrier|(Begin|End|Pause)TransformFeedback|"
    "Buffer(Data|SubData|Storage|AttachMemory|Base|Range|Offset|Resident)|BuffersBase|BuffersRange|"
    "^glMap.*Buffer|Tex(ture)?Buffer|VertexAttrib(.?Pointer|Divisor|.?Format|Binding)";

static const char NOT_NEEDED[] =
    "DrawBuffer|"                       /* they choose targets */
    "^glGet.*(BufferSubData|Pointerv)|" /* they only read */
    "^glIs|^glInvalidate|"       /* what they leave is undefined, and so may stay as it was */
    "^glListDraw|"               /* it only fills a command list */
    "^glDrawTex[fisx]|^glRectx|" /* OpenGL ES 1 */
    "ObjectBufferATI|^glVertexAttribPointerNV|" /* from before buffer objects and GLSL */
    "^glMulticastGetQuery|^glExtGet";           /* they write to client memory alone */

static bool exports(const char *symbols, const char *name) {
    char line[NAME_BYTES + 2];
    snprintf(line, sizeof line, " %s\n", name);
    return strstr(symbols, line) != NULL;
}

static bool matches(const regex_t *pattern, const char *name) {
    return regexec(pattern, name, 0, NULL, 0) == 0;
}

TEST(every_function_that_draws_or_writes_a_buffer_has_a_hook) {
    FILE *registry = fopen(REGISTRY, "r");
    require(registry, "install khronos-api, for " REGISTRY);
    char *symbols = strdup(
        shell("nm -D --defined-only $(dirname $DRAWCHECK)/libdrawcheck-capture.so | cut -c19-")
            .out);
    regex_t needed, not_needed;
    assert_int_equal(regcomp(&needed, NEEDED, REG_EXTENDED | REG_NOSUB), 0);
    assert_int_equal(regcomp(&not_needed, NOT_NEEDED, REG_EXTENDED | REG_NOSUB), 0);
    char line[4096], name[NAME_BYTES];
    int count = 0, missing = 0;
    while (fgets(line, sizeof line, registry)) {
        const char *start = strstr(line, "<proto") ? strstr(line, "<name>") : NULL;
        if (start && sscanf(start, "<name>%127[^<]", name) == 1 && matches(&needed, name) &&
            !matches(&not_needed, name)) {
            count++;
            if (!exports(symbols, name)) {
                print_error("%s has no hook\n", name);
                missing++;
            }
        }
    }
    regfree(&needed);
    regfree(&not_needed);
    free(symbols);
    fclose(registry);
    assert_int_equal(missing, 0);
    assert_true(count > 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_function_that_draws_or_writes_a_buffer_has_a_hook),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
