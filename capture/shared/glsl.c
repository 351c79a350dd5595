#include "capture/shared/glsl.h"

#include <stdlib.h>
#include <string.h>

/* Brackets further apart than this are taken to be unmatched, which keeps the work linear. */
#define LONGEST_BRACKET 2048U

dc_token dc_token_of(const char *text) {
    return (dc_token){text, strlen(text)};
}

bool dc_token_equal(dc_token left, dc_token right) {
    return left.length == right.length && !memcmp(left.text, right.text, left.length);
}

bool dc_token_is_name(dc_token token) {
    return dc_is_word_character(token.text[0]) && (token.text[0] < '0' || token.text[0] > '9');
}

dc_token dc_glsl_at(const dc_glsl *glsl, size_t index) {
    return index < glsl->count ? glsl->tokens[index] : (dc_token){"", 0};
}

bool dc_glsl_is(const dc_glsl *glsl, size_t index, const char *tokens) {
    while (*tokens) {
        const dc_token token = dc_glsl_at(glsl, index++);
        if (token.text[0] != tokens[0] || strncmp(token.text, tokens, token.length) != 0 ||
            (tokens[token.length] && tokens[token.length] != ' ')) {
            return false;
        }
        tokens += token.length + (tokens[token.length] == ' ');
    }
    return true;
}

static int bracket_depth(dc_token token) {
    if (!token.length) {
        return 0;
    }
    return (strchr("([{", token.text[0]) != NULL) - (strchr(")]}", token.text[0]) != NULL);
}

size_t dc_glsl_partner(const dc_glsl *glsl, size_t index) {
    const bool forwards = bracket_depth(dc_glsl_at(glsl, index)) > 0;
    int depth = 0;
    for (size_t distance = 0; distance < LONGEST_BRACKET; distance++) {
        const size_t at = forwards ? index + distance : index - distance;
        depth += bracket_depth(dc_glsl_at(glsl, at));
        if (depth == 0) {
            return at;
        }
    }
    return index;
}

bool dc_glsl_mentions(const dc_glsl *glsl, const char *prefix) {
    const size_t length = strlen(prefix);
    for (size_t i = 0; i < glsl->count; i++) {
        if (glsl->tokens[i].length >= length && !memcmp(glsl->tokens[i].text, prefix, length)) {
            return true;
        }
    }
    return false;
}

/* The index after a variable's subscripts and members. */
static size_t skip_selectors(const dc_glsl *glsl, size_t index) {
    for (index++;;) {
        if (dc_glsl_is(glsl, index, "[")) {
            index = dc_glsl_partner(glsl, index) + 1;
        } else if (dc_glsl_is(glsl, index, ".")) {
            index += 2;
        } else {
            return index;
        }
    }
}

size_t dc_glsl_assigned_value(const dc_glsl *glsl, size_t index) {
    if (!dc_token_is_name(dc_glsl_at(glsl, index)) || dc_glsl_is(glsl, index - 1, ".")) {
        return 0;
    }
    size_t at = skip_selectors(glsl, index);
    const dc_token sign = dc_glsl_at(glsl, at);
    at += sign.length && strchr("+-*/%&|^", sign.text[0]);
    return dc_glsl_is(glsl, at, "=") && !dc_glsl_is(glsl, at + 1, "=") ? at + 1 : 0;
}

static uint32_t number_at(const dc_glsl *glsl, size_t index) {
    const dc_token token = dc_glsl_at(glsl, index);
    const bool is_number = token.text[0] >= '0' && token.text[0] <= '9';
    return is_number ? (uint32_t)strtoul(token.text, NULL, 0) : 0;
}

static size_t instance_id_length(const dc_glsl *glsl, size_t index) {
    return dc_glsl_is(glsl, index, "gl_InstanceID") || dc_glsl_is(glsl, index, "gl_InstanceIDARB");
}

/* Reads "gl_InstanceID", "gl_InstanceID * 4" or "4 * gl_InstanceID", and moves past it. */
static uint32_t read_step(const dc_glsl *glsl, size_t *index) {
    const size_t at = *index;
    if (instance_id_length(glsl, at) && !dc_glsl_is(glsl, at + 1, "*")) {
        *index += 1;
        return 1;
    }
    *index += 3;
    if (!dc_glsl_is(glsl, at + 1, "*")) {
        return 0;
    }
    return instance_id_length(glsl, at)       ? number_at(glsl, at + 2)
           : instance_id_length(glsl, at + 2) ? number_at(glsl, at)
                                              : 0;
}

/* The step that a variable holds, if it is assigned once. */
static uint32_t variable_step(const dc_glsl *glsl, dc_token name) {
    uint32_t step = 0, assignments = 0;
    for (size_t i = 0; i < glsl->count; i++) {
        size_t value = dc_token_equal(glsl->tokens[i], name) ? dc_glsl_assigned_value(glsl, i) : 0;
        if (value) {
            assignments++;
            step = read_step(glsl, &value);
            step = dc_glsl_is(glsl, value, ";") ? step : 0;
        }
    }
    return assignments == 1 ? step : 0;
}

/* The step of the subscript that starts at `index`, which may end by adding less than one step. */
static uint32_t subscript_step(const dc_glsl *glsl, size_t index) {
    size_t end = index;
    uint32_t step = read_step(glsl, &end);
    if (!step) {
        step = variable_step(glsl, dc_glsl_at(glsl, index));
        end = index + 1;
    }
    if (dc_glsl_is(glsl, end, "+ 0") ||
        (dc_glsl_is(glsl, end, "+") && number_at(glsl, end + 1) - 1 < step - 1)) {
        end += 2;
    }
    return dc_glsl_is(glsl, end, "]") || dc_glsl_is(glsl, end, ")") ? step : 0;
}

static bool is_declaration(const dc_glsl *glsl, size_t index) {
    return dc_token_is_name(dc_glsl_at(glsl, index - 1)) && !dc_glsl_is(glsl, index - 1, "return");
}

/* A shader that compares gl_InstanceID may guard its accesses by it. */
static bool tests_instance_id(const dc_glsl *glsl) {
    for (size_t i = 0; i < glsl->count; i++) {
        if (instance_id_length(glsl, i) &&
            (dc_glsl_is(glsl, i + 1, "<") || dc_glsl_is(glsl, i + 1, ">"))) {
            return true;
        }
    }
    return false;
}

uint32_t dc_glsl_instance_step(const dc_glsl *glsl, const char *name) {
    enum {
        MOST_ACCESSES = 64
    };
    const dc_token wanted = dc_token_of(name);
    uint32_t step = 0, accesses = 0;
    for (size_t i = 0; i < glsl->count; i++) {
        const bool fetched = dc_glsl_is(glsl, i - 2, "texelFetch (");
        if (!dc_token_equal(glsl->tokens[i], wanted) || is_declaration(glsl, i) ||
            (!fetched && !dc_glsl_is(glsl, i + 1, "["))) {
            continue;
        }
        const uint32_t this_step = subscript_step(glsl, i + 2);
        if (!this_step || (step && step != this_step) || ++accesses > MOST_ACCESSES) {
            return 0;
        }
        step = this_step;
    }
    return step && !tests_instance_id(glsl) ? step : 0;
}

static bool is_written(const dc_glsl *glsl, dc_token name) {
    for (size_t i = 0; i < glsl->count; i++) {
        if (dc_token_equal(glsl->tokens[i], name) && !is_declaration(glsl, i)) {
            const size_t end = skip_selectors(glsl, i);
            if (dc_glsl_assigned_value(glsl, i) || dc_glsl_is(glsl, end, "+ +") ||
                dc_glsl_is(glsl, end, "- -") || dc_glsl_is(glsl, i - 2, "+ +") ||
                dc_glsl_is(glsl, i - 2, "- -")) {
                return true;
            }
        }
    }
    return false;
}

bool dc_glsl_writes_memory(const dc_glsl *glsl) {
    for (size_t i = 0; i < glsl->count; i++) {
        if (!dc_glsl_is(glsl, i, "buffer") || !dc_glsl_is(glsl, i + 2, "{")) {
            continue;
        }
        /* The members, and the block's own variable after them. */
        const size_t last = dc_glsl_partner(glsl, i + 2) + 1;
        for (size_t member = i + 3; member <= last; member++) {
            const dc_token name = dc_glsl_at(glsl, member);
            if (dc_token_is_name(name) && is_written(glsl, name)) {
                return true;
            }
        }
    }
    return dc_glsl_mentions(glsl, "atomic") || dc_glsl_mentions(glsl, "imageStore") ||
           dc_glsl_mentions(glsl, "imageAtomic");
}
