#include "tests/support/testing.h"

#include "base/file.h"

#include <limits.h>
#include <stdio.h>
#include <sys/wait.h>

int scratch_create(void **state) {
    (void)state;
    char folder[] = "/tmp/drawcheck-test-XXXXXX";
    return mkdtemp(folder) ? setenv("T", folder, 1) : -1;
}

int scratch_remove(void **state) {
    (void)state;
    return system("rm -rf \"$T\"");
}

const char *scratch_path(const char *name) {
    static char paths[8][PATH_MAX];
    static unsigned next;
    char *path = paths[next++ % 8];
    snprintf(path, PATH_MAX, "%s/%s", getenv("T"), name);
    return path;
}

const char *scratch_write(const char *name, const char *text) {
    dc_error error;
    const char *path = scratch_path(name);
    assert_ok(dc_file_write(path, text, strlen(text), &error));
    return path;
}

static const char *reread(dc_bytes *bytes, const char *name) {
    dc_error error;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", getenv("T"), name);
    free(bytes->data);
    assert_ok(dc_file_read(path, bytes, &error));
    return (const char *)bytes->data;
}

shell_result shell(const char *format, ...) {
    static dc_bytes out;
    static dc_bytes err;
    char command[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    char line[sizeof command + 64];
    snprintf(line, sizeof line, "(%s\n) >\"$T/.out\" 2>\"$T/.err\" </dev/null", command);
    const int status = system(line);
    return (shell_result){WIFEXITED(status) ? WEXITSTATUS(status) : -1, reread(&out, ".out"),
                          reread(&err, ".err")};
}
