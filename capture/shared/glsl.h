/* What a vertex shader's text says about its inputs, which reflection does not. It reads tokens
 * and expands no macro, so every answer has a value that means "cannot tell". */
#ifndef DC_CAPTURE_SHARED_GLSL_H
#define DC_CAPTURE_SHARED_GLSL_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* A name, a number or one character of punctuation. */
typedef struct dc_token {
    const char *text;
    size_t length;
} dc_token;

typedef struct dc_glsl {
    dc_token *tokens; /* they point into the source */
    size_t count, capacity;
} dc_glsl;

static inline bool dc_is_word_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

bool dc_glsl_read(dc_glsl *glsl, const char *source, dc_error *error);

/* Part of dc_glsl_read. */
void dc_glsl_drop_inactive(dc_glsl *glsl);

void dc_glsl_free(dc_glsl *glsl);

/* `text` must outlive the token. */
dc_token dc_token_of(const char *text);
bool dc_token_equal(dc_token left, dc_token right);
bool dc_token_is_name(dc_token token);

/* An empty token past either end, so that callers may look around freely. */
dc_token dc_glsl_at(const dc_glsl *glsl, size_t index);

/* Whether the tokens from `index` on are these, which are parted by spaces: "( gl_InstanceID". */
bool dc_glsl_is(const dc_glsl *glsl, size_t index, const char *tokens);

/* The index of the bracket that matches the one at `index`, which may open or close. */
size_t dc_glsl_partner(const dc_glsl *glsl, size_t index);

/* Whether any name starts with `prefix`. */
bool dc_glsl_mentions(const dc_glsl *glsl, const char *prefix);

/* If a statement assigns to the variable at `index` or to a part of it, the index of the first
 * token of the value; otherwise 0. */
size_t dc_glsl_assigned_value(const dc_glsl *glsl, size_t index);

/* How many elements of this array, or texels of this buffer texture, each instance moves on by,
 * if every access is indexed by gl_InstanceID alone; otherwise 0. */
uint32_t dc_glsl_instance_step(const dc_glsl *glsl, const char *name);

/* Whether running the shader twice might change a buffer or an image twice. */
bool dc_glsl_writes_memory(const dc_glsl *glsl);

#endif
