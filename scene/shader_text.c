#include "scene/shader_text.h"

#include <ctype.h>
#include <string.h>

static bool is_in_word(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

size_t dc_word_length(const char *text) {
    size_t length = 0;
    while (is_in_word(text[length])) {
        length++;
    }
    return length;
}

const char *dc_find_word(const char *text, const char *from, const char *word, size_t length) {
    assert(length > 0);
    for (const char *at = from; (at = strchr(at, *word)); at++) {
        if (!strncmp(at, word, length) && (at == text || !is_in_word(at[-1])) &&
            !is_in_word(at[length])) {
            return at;
        }
    }
    return NULL;
}

bool dc_program_has_word(const dc_program_text *text, const char *word, size_t length) {
    for (uint32_t i = 0; i < text->shader_count; i++) {
        if (dc_find_word(text->shaders[i].text, text->shaders[i].text, word, length)) {
            return true;
        }
    }
    return false;
}
