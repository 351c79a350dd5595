/* Which side of a matrix its vector is on. Row-major data is right for a shader that expects it. */
#include "capture/reader/shader.h"

#include <stdio.h>

/* Bounds on the work, far above what a real shader needs. */
#define MOST_OPERANDS 64U
#define MOST_STEPS 64U
#define MOST_PRODUCTS 4096U

typedef struct operand {
    size_t first, last;
    bool transposed;
} operand;

/* The places where a matrix stands, under its own name or another. */
typedef struct search {
    const dc_glsl *glsl;
    operand operands[MOST_OPERANDS];
    size_t count;
    bool has_left_factor;
} search;

static bool is_declared_as(const dc_glsl *glsl, dc_token name, const char *type_prefix) {
    for (size_t i = 1; i < glsl->count; i++) {
        if (dc_token_equal(glsl->tokens[i], name) &&
            !strncmp(glsl->tokens[i - 1].text, type_prefix, strlen(type_prefix))) {
            return true;
        }
    }
    return false;
}

/* The first token of the operand that ends at `last`: a name, call or bracket, with selectors. */
static size_t operand_start(const dc_glsl *glsl, size_t last) {
    size_t at = last;
    for (size_t step = 0; step < MOST_STEPS; step++) {
        if (dc_glsl_is(glsl, at, ")") || dc_glsl_is(glsl, at, "]")) {
            const bool subscript = dc_glsl_is(glsl, at, "]");
            at = dc_glsl_partner(glsl, at);
            if (!subscript && !dc_token_is_name(dc_glsl_at(glsl, at - 1))) {
                break;
            }
            at--;
        } else if (dc_glsl_is(glsl, at - 1, ".")) {
            at -= 2;
        } else {
            break;
        }
    }
    return at;
}

/* Whether the product that the operand at `first` is in starts with a vector. */
static bool follows_vector(const dc_glsl *glsl, size_t first) {
    size_t start = first;
    for (size_t step = 0; step < MOST_STEPS && dc_glsl_is(glsl, start - 1, "*"); step++) {
        start = operand_start(glsl, start - 2);
    }
    if (start == first) {
        return false;
    }
    while (dc_glsl_is(glsl, start, "(")) {
        start++;
    }
    const dc_token head = dc_glsl_at(glsl, start);
    return !strncmp(head.text, "vec", 3) || is_declared_as(glsl, head, "vec");
}

/* If so, a matrix may reach a row vector through a product that is stored on the way. */
static bool has_row_product(const dc_glsl *glsl) {
    dc_token matrices[MOST_OPERANDS];
    size_t count = 0, tried = 0;
    for (size_t i = 1; i < glsl->count; i++) {
        if (dc_glsl_is(glsl, i - 1, "mat4") && dc_token_is_name(glsl->tokens[i]) &&
            count < MOST_OPERANDS) {
            matrices[count++] = glsl->tokens[i];
        }
        const size_t name = i + dc_glsl_is(glsl, i, "(");
        for (size_t j = 0; j < count && dc_glsl_is(glsl, i - 1, "*"); j++) {
            if (dc_token_equal(dc_glsl_at(glsl, name), matrices[j]) &&
                (++tried > MOST_PRODUCTS || follows_vector(glsl, i))) {
                return true;
            }
        }
    }
    return false;
}

static void add_operand(search *work, operand found) {
    if (work->count < MOST_OPERANDS) {
        work->operands[work->count++] = found;
    }
}

static void add_named(search *work, dc_token name, bool array, bool transposed) {
    const dc_glsl *glsl = work->glsl;
    for (size_t i = 0; i < glsl->count; i++) {
        if (dc_token_equal(glsl->tokens[i], name) && dc_glsl_is(glsl, i + 1, "[") == array) {
            const size_t last = array ? dc_glsl_partner(glsl, i + 1) : i;
            add_operand(work, (operand){operand_start(glsl, i), last, transposed});
        }
    }
}

static void follow(search *work, operand at, dc_matrix_use *use) {
    const dc_glsl *glsl = work->glsl;
    const bool closed = dc_glsl_is(glsl, at.last + 1, ")");
    if (closed && dc_glsl_is(glsl, at.first - 2, "transpose (")) {
        add_operand(work, (operand){at.first - 2, at.last + 1, !at.transposed});
    } else if (dc_glsl_is(glsl, at.first - 1, "=") && dc_glsl_is(glsl, at.last + 1, ";") &&
               !dc_glsl_is(glsl, at.first - 2, "*")) {
        add_named(work, dc_glsl_at(glsl, at.first - 2), false, at.transposed);
    } else if (dc_glsl_is(glsl, at.first - 1, "*") || dc_glsl_is(glsl, at.last + 1, "*")) {
        const bool rows = follows_vector(glsl, at.first) != at.transposed;
        const size_t after = at.last + 2 + dc_glsl_is(glsl, at.last + 2, "(");
        const size_t member = dc_glsl_is(glsl, after + 1, ".") ? after + 2 : after;
        const dc_token next =
            dc_glsl_at(glsl, dc_glsl_is(glsl, at.last + 1, "*") ? member : SIZE_MAX);
        work->has_left_factor |= dc_glsl_is(glsl, at.first - 1, "*");
        if (!use->next[0] && is_declared_as(glsl, next, "mat4")) {
            snprintf(use->next, sizeof use->next, "%.*s", (int)next.length, next.text);
        }
        use->applied |= rows ? DC_APPLIED_TO_ROWS : DC_APPLIED_TO_COLUMNS;
    }
}

static dc_matrix_use conclude(search *work) {
    dc_matrix_use use = {0};
    for (size_t i = 0; i < work->count; i++) {
        follow(work, work->operands[i], &use);
    }
    if (work->has_left_factor) {
        use.next[0] = '\0';
    }
    bool transposes = false;
    for (size_t i = 0; i < work->glsl->count; i++) {
        /* The normal matrix's transpose changes nothing about positions. */
        transposes |=
            dc_glsl_is(work->glsl, i, "transpose (") && !dc_glsl_is(work->glsl, i + 2, "inverse") &&
            !dc_glsl_is(work->glsl, i + 2, "mat3") && !dc_glsl_is(work->glsl, i - 2, "inverse");
    }
    if (use.applied == DC_APPLIED_TO_COLUMNS && (transposes || has_row_product(work->glsl))) {
        use.applied |= DC_APPLIED_TO_ROWS;
    }
    return use;
}

dc_matrix_use dc_matrix_use_of(const dc_glsl *glsl, const char *name, bool array) {
    search work = {.glsl = glsl};
    add_named(&work, dc_token_of(name), array, false);
    return conclude(&work);
}

dc_matrix_use dc_matrix_use_at(const dc_glsl *glsl, size_t first, size_t last) {
    search work = {.glsl = glsl};
    add_operand(&work, (operand){first, last, false});
    return conclude(&work);
}
