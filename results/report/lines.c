#include "results/report/lines.h"

#include "base/file.h"

#include <stdlib.h>
#include <string.h>

char *dc_trim(char *text) {
    text += strspn(text, " \t");
    for (size_t size = strlen(text); size && strchr(" \t", text[size - 1]); size--) {
        text[size - 1] = '\0';
    }
    return text;
}

static bool read_lines(char *text, dc_line_reader *read, void *context, dc_error *error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    for (size_t number = 1; *text; number++) {
        /* On any line, since such files get joined with cat. */
        if (!strncmp(text, byte_order_mark, strlen(byte_order_mark))) {
            text += strlen(byte_order_mark);
        }
        char *end = text + strcspn(text, "\r\n");
        char *next = end + (end[0] != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        char *line = dc_trim(text);
        if (*line && *line != '#' && !read(context, line, error)) {
            return dc_fail_in(error, "line %zu", number);
        }
        text = next;
    }
    return true;
}

bool dc_lines_read(const char *path, dc_line_reader *read, void *context, dc_error *error) {
    dc_bytes file;
    if (!dc_file_read(path, &file, error)) {
        return false;
    }
    const bool ok = memchr(file.data, 0, file.size)
                        ? dc_fail(error, "is UTF-16 or is not text: save it as UTF-8")
                        : read_lines((char *)file.data, read, context, error);
    free(file.data);
    return ok || dc_fail_in(error, "%s", path);
}
