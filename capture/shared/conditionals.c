/* Drops the tokens that #if and its kin leave out. Where a condition cannot be worked out here,
 * all its branches stay. */
#include "capture/shared/glsl.h"

#include <stdlib.h>
#include <string.h>

#define MOST_MACROS 512U
#define DEEPEST_NESTING 64U

/* In this order, "and" is the lesser of two and "or" the greater. */
typedef enum truth {
    NO,
    MAYBE,
    YES
} truth;

#define NO_VALUE (-1L)

typedef struct macro {
    dc_token name;
    truth defined;
    long value;
} macro;

typedef struct preprocessor {
    const dc_glsl *glsl;
    macro macros[MOST_MACROS];
    size_t macro_count;
    struct {
        truth active, taken; /* this branch, with those around it; any earlier branch */
    } levels[DEEPEST_NESTING];
    size_t depth;
} preprocessor;

static truth both(truth a, truth b) {
    return a < b ? a : b;
}

static truth either(truth a, truth b) {
    return a > b ? a : b;
}

static truth opposite(truth a) {
    return YES - a;
}

static macro look_up(const preprocessor *state, dc_token name) {
    for (size_t i = state->macro_count; i-- > 0;) {
        if (dc_token_equal(state->macros[i].name, name)) {
            return state->macros[i];
        }
    }
    const bool drivers_own = !strncmp(name.text, "GL_", 3) || !strncmp(name.text, "__", 2);
    return drivers_own || state->macro_count == MOST_MACROS ? (macro){name, MAYBE, NO_VALUE}
                                                            : (macro){name, NO, 0};
}

static long value_at(const preprocessor *state, size_t index) {
    const dc_token token = dc_glsl_at(state->glsl, index);
    if (dc_token_is_name(token)) {
        return look_up(state, token).value;
    }
    return token.text[0] >= '0' && token.text[0] <= '9' ? strtol(token.text, NULL, 0) : NO_VALUE;
}

/* One of: defined X, defined(X), X, X == Y and X != Y; with any number of ! before it. */
static truth evaluate_term(const preprocessor *state, size_t at, size_t end) {
    const dc_glsl *glsl = state->glsl;
    bool negated = false;
    for (; dc_glsl_is(glsl, at, "!"); at++) {
        negated = !negated;
    }
    const size_t length = end - at;
    const long left = value_at(state, at), right = length == 4 ? value_at(state, at + 3) : 0;
    const bool equals = dc_glsl_is(glsl, at + 1, "= =");
    truth result = MAYBE;
    if (dc_glsl_is(glsl, at, "defined") && (length == 2 || length == 4)) {
        result = look_up(state, dc_glsl_at(glsl, at + length / 2)).defined;
    } else if (left != NO_VALUE && right != NO_VALUE &&
               (length == 1 ||
                (length == 4 && !negated && (equals || dc_glsl_is(glsl, at + 1, "! ="))))) {
        result = (left == right) == (length == 4 && equals) ? YES : NO;
    }
    return negated ? opposite(result) : result;
}

static truth evaluate(const preprocessor *state, size_t first, size_t end) {
    const dc_glsl *glsl = state->glsl;
    truth any = NO, all = YES;
    for (size_t at = first; at <= end; at++) {
        if (at < end && dc_glsl_is(glsl, at, "(") && !dc_glsl_is(glsl, at - 1, "defined")) {
            return MAYBE;
        }
        const bool is_or = at == end || dc_glsl_is(glsl, at, "| |");
        if (is_or || dc_glsl_is(glsl, at, "& &")) {
            all = both(all, evaluate_term(state, first, at));
            any = is_or ? either(any, all) : any;
            all = is_or ? YES : all;
            first = ++at + 1;
        }
    }
    return any;
}

static void enter_branch(preprocessor *state, truth condition) {
    truth *taken = &state->levels[state->depth].taken;
    state->levels[state->depth].active =
        both(state->levels[state->depth - 1].active, both(opposite(*taken), condition));
    *taken = either(*taken, condition);
}

static void define(preprocessor *state, size_t at, size_t end, bool defined) {
    const truth active = state->levels[state->depth].active;
    if (active != NO && state->macro_count < MOST_MACROS) {
        const long value = !defined ? 0 : end - at == 2 ? value_at(state, at + 1) : NO_VALUE;
        state->macros[state->macro_count++] =
            active == YES ? (macro){dc_glsl_at(state->glsl, at), defined ? YES : NO, value}
                          : (macro){dc_glsl_at(state->glsl, at), MAYBE, NO_VALUE};
    }
}

/* `at` is the directive's name. Returns whether it is a conditional one. */
static bool obey(preprocessor *state, size_t at, size_t end) {
    const dc_glsl *glsl = state->glsl;
    const truth defined = look_up(state, dc_glsl_at(glsl, at + 1)).defined;
    const bool is_ifdef = dc_glsl_is(glsl, at, "ifdef"), is_if = dc_glsl_is(glsl, at, "if");
    if ((is_if || is_ifdef || dc_glsl_is(glsl, at, "ifndef")) &&
        state->depth + 1 < DEEPEST_NESTING) {
        state->levels[++state->depth].taken = NO;
        enter_branch(state, is_if      ? evaluate(state, at + 1, end)
                            : is_ifdef ? defined
                                       : opposite(defined));
    } else if (state->depth && dc_glsl_is(glsl, at, "elif")) {
        enter_branch(state, evaluate(state, at + 1, end));
    } else if (state->depth && dc_glsl_is(glsl, at, "else")) {
        enter_branch(state, YES);
    } else if (state->depth && dc_glsl_is(glsl, at, "endif")) {
        state->depth--;
    } else {
        if (dc_glsl_is(glsl, at, "define") || dc_glsl_is(glsl, at, "undef")) {
            define(state, at + 1, end, dc_glsl_is(glsl, at, "define"));
        }
        return false;
    }
    return true;
}

static bool starts_line(const dc_glsl *glsl, size_t index) {
    const char *gap = glsl->tokens[index - 1].text, *end = glsl->tokens[index].text;
    const char *line_end = memchr(gap, '\n', (size_t)(end - gap));
    return line_end && line_end[-1] != '\\';
}

void dc_glsl_drop_inactive(dc_glsl *glsl) {
    preprocessor state = {.glsl = glsl, .levels = {{YES, YES}}};
    size_t kept = 0;
    for (size_t at = 0, end; at < glsl->count; at = end) {
        const bool is_directive = dc_glsl_is(glsl, at, "#");
        for (end = at + 1; is_directive && end < glsl->count && !starts_line(glsl, end);) {
            end++;
        }
        if (!(is_directive && end > at + 1 && obey(&state, at + 1, end)) &&
            state.levels[state.depth].active != NO) {
            memmove(glsl->tokens + kept, glsl->tokens + at, (end - at) * sizeof *glsl->tokens);
            kept += end - at;
        }
    }
    glsl->count = kept;
}
