/* From a shader's text to its active tokens. */
#include "base/memory.h"
#include "capture/shared/glsl.h"

#include <stdlib.h>
#include <string.h>

static const char *skip_blanks(const char *text) {
    for (;;) {
        text += strspn(text, " \t\r\n\v\f\\");
        if (!strncmp(text, "//", 2)) {
            text += strcspn(text, "\n");
        } else if (!strncmp(text, "/*", 2)) {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : strchr(text, '\0');
        } else {
            return text;
        }
    }
}

bool dc_glsl_read(dc_glsl *glsl, const char *source, dc_error *error) {
    *glsl = (dc_glsl){0};
    for (const char *text = skip_blanks(source); *text;) {
        size_t length = 1;
        while (dc_is_word_character(text[0]) && dc_is_word_character(text[length])) {
            length++;
        }
        if (!DC_RESERVE(glsl->tokens, glsl->capacity, glsl->count + 1, error)) {
            dc_glsl_free(glsl);
            return false;
        }
        glsl->tokens[glsl->count++] = (dc_token){text, length};
        text = skip_blanks(text + length);
    }
    dc_glsl_drop_inactive(glsl);
    return true;
}

void dc_glsl_free(dc_glsl *glsl) {
    free(glsl->tokens);
    *glsl = (dc_glsl){0};
}
