/* Whole words in a shader's text. */
#ifndef DC_SCENE_SHADER_TEXT_H
#define DC_SCENE_SHADER_TEXT_H

#include "shader/compile.h"

/* Of the identifier or number that `text` starts with. */
size_t dc_word_length(const char *text);

/* The first such word from `from` on, which is in `text`; or NULL. */
const char *dc_find_word(const char *text, const char *from, const char *word, size_t length);

/* Whether any of the shaders has it, even in a comment. */
bool dc_program_has_word(const dc_program_text *text, const char *word, size_t length);

#endif
