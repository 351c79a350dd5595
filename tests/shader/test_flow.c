/* Random programs, each written as GLSL and also run as a tree, one lane at a time, in plain C. */
#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "tests/support/running_shaders.h"
#include "tests/support/testing.h"

/* NOLINTBEGIN(misc-no-recursion): the trees are shallow */

enum {
    VARIABLES = 4, /* each function's `v`; the globals `g` are as many */
    FUNCTIONS = 3,
    MOST_NODES = 1 << 16
};

typedef enum kind {
    /* Expressions. */
    NUMBER,
    LOCAL,
    GLOBAL,
    ELEMENT,
    UNIFORM,
    TABLE,
    COUNTER,
    SUM,
    PRODUCT,
    MIXED,
    CHOICE,
    BOTH,
    CALL,
    /* Statements. */
    SET_LOCAL,
    SET_GLOBAL,
    SET_ELEMENT,
    IF,
    FOR,
    DO,
    SWITCH,
    BREAK,
    CONTINUE,
    RETURN,
    DISCARD
} kind;

typedef struct node {
    kind kind;
    uint32_t number;
    struct node *parts[4], *next;
} node;

typedef struct writer {
    dc_random random;
    dc_text text;
    node nodes[MOST_NODES];
    uint32_t node_count, function, loops, switches;
    node *functions[FUNCTIONS + 1];
} writer;

static const uint32_t uniforms[VARIABLES] = {3, 0, 6, 1};
static const uint32_t table[VARIABLES] = {7, 2, 9, 4};

#define PRINT(...) dc_text_print(&w->text, __VA_ARGS__)

static uint32_t below(writer *w, uint32_t bound) {
    return dc_random_below(&w->random, bound);
}

static node *add_node(writer *w, kind which) {
    require(w->node_count < MOST_NODES, "too many nodes");
    w->nodes[w->node_count] = (node){.kind = which, .number = below(w, VARIABLES)};
    return &w->nodes[w->node_count++];
}

static node *expression(writer *w, uint32_t depth);
static node *statements(writer *w, uint32_t depth);

/* In a pattern, # is the node's number, $ an expression and @ some statements. */
static node *expand(writer *w, node *n, const char *pattern, uint32_t depth) {
    for (node **part = n->parts; *pattern; pattern++) {
        if (*pattern == '$' || *pattern == '@') {
            *part++ = *pattern == '$' ? expression(w, DC_MIN(depth, 2)) : statements(w, depth);
        } else if (*pattern == '#') {
            PRINT("%u", n->number);
        } else {
            PRINT("%c", *pattern);
        }
    }
    return n;
}

static node *expression(writer *w, uint32_t depth) {
    static const char *const patterns[] = {
        "#u", "v[#]",    "g[#]",    "a[$ & 3u]",    "u[$ & 3u]",        "table[$ & 3u]",
        "i#", "($ + $)", "($ * $)", "($ ^ $ >> 3)", "(odd($) ? $ : $)", "uint(odd($) && odd($))"};
    static const kind leaves[] = {NUMBER, LOCAL, LOCAL, GLOBAL, COUNTER};
    const kind which = depth ? below(w, CALL) : leaves[below(w, DC_COUNT(leaves))];
    node *n = add_node(w, which == COUNTER && !w->loops ? LOCAL : which);
    n->number = n->kind == COUNTER ? n->number % w->loops : n->number;
    return expand(w, n, patterns[n->kind], depth - 1);
}

static node *loop(writer *w, node *n, uint32_t depth) {
    const uint32_t i = w->loops;
    if (n->kind == FOR) {
        PRINT("for (uint i%u = 0u; i%u < (", i, i);
        n->parts[1] = expression(w, below(w, 2));
        PRINT(" & 3u); i%u++) {\n", i);
    } else {
        PRINT("{ uint i%u = 0u; do {\n", i);
    }
    w->loops++;
    n->parts[0] = statements(w, depth);
    w->loops--;
    if (n->kind == DO) {
        PRINT("} while (++i%u < 3u && odd(", i);
        n->parts[1] = expression(w, 1);
        PRINT("));");
    }
    PRINT("}\n");
    return n;
}

static node *statement(writer *w, uint32_t depth) {
    static const kind kinds[] = {SET_LOCAL, SET_LOCAL, SET_LOCAL, SET_GLOBAL, SET_ELEMENT,
                                 CALL,      IF,        IF,        IF,         FOR,
                                 FOR,       DO,        SWITCH};
    node *n = add_node(w, kinds[below(w, depth ? DC_COUNT(kinds) : 6)]);
    if (n->kind == CALL && w->function) {
        n->number %= w->function;
        return expand(w, n, "v[0] = f#($, v[1]);\n", 1);
    }
    n->kind = n->kind == CALL ? SET_LOCAL : n->kind;
    switch (n->kind) {
    case SET_LOCAL:
        return expand(w, n, "v[#] += $;\n", 2);
    case SET_GLOBAL:
        return expand(w, n, "g[#] = $;\n", 2);
    case SET_ELEMENT:
        return expand(w, n, "a[$ & 3u] = $;\n", 1);
    case IF:
        return expand(w, n, n->number ? "if (odd($)) {\n@}\n" : "if (odd($)) {\n@} else {\n@}\n",
                      depth - 1);
    case SWITCH:
        w->switches++;
        expand(w, n,
               n->number
                   ? "switch ($ & 7u) {\ncase 1u: case 5u: {@}\ndefault: {@}\ncase 2u: {@}}\n"
                   : "switch ($ & 7u) {\ncase 1u: case 5u: {@}\ncase 0u: {@}\ncase 2u: {@}}\n",
               depth - 1);
        w->switches--;
        return n;
    default:
        return loop(w, n, depth - 1);
    }
}

static node *statements(writer *w, uint32_t depth) {
    node *first = NULL;
    node **last = &first;
    for (uint32_t count = 1 + below(w, 3); count--; last = &(*last)->next) {
        *last = statement(w, depth);
    }
    const uint32_t ending = depth < 3 ? below(w, 24) : UINT32_MAX;
    if (ending < 5 && w->loops + w->switches) {
        *last = expand(w, add_node(w, BREAK), "break;\n", 0);
    } else if (ending >= 5 && ending < 8 && w->loops) {
        *last = expand(w, add_node(w, CONTINUE), "continue;\n", 0);
    } else if (ending == 8 || ending == 9) {
        *last = expand(w, add_node(w, RETURN), "y = v[1] + v[2]; return $;\n", 1);
    } else if (ending == 10 && !below(w, 6)) {
        *last = expand(w, add_node(w, DISCARD), "discard;\n", 0);
    }
    return first;
}

static char *write_program(writer *w, const char *ending) {
    PRINT("#version 130\nflat in uvec4 x;\nout uvec4 result;\nuvec4 g;\nuniform uint u[4] = "
          "uint[](3u, 0u, 6u, 1u);\nconst uint table[4] = uint[](7u, 2u, 9u, 4u);\n"
          "bool odd(uint n) { return (n & 1u) == 1u; }\n");
    for (w->function = 0; w->function <= FUNCTIONS; w->function++) {
        PRINT("uint f%u(uint x, inout uint y) {\nuvec4 v = uvec4(x, y, 5u, 2u);\n"
              "uint a[4] = uint[](1u, 2u, y, x);\n",
              w->function);
        w->functions[w->function] = statements(w, w->function ? 3 : 2);
        PRINT("y = v[1] + v[2]; return v[0] ^ v[3] ^ a[1];\n}\n");
    }
    PRINT("void main() {\ng = x; uint y = x.w; uint z = f%u(x.z, y);\n%s\n}\n", FUNCTIONS, ending);
    dc_error error;
    return dc_text_take(&w->text, &error);
}

typedef struct frame {
    node *const *functions;
    uint32_t *globals;
    uint32_t v[VARIABLES], a[VARIABLES], counters[8], loops, result;
} frame;

static uint32_t value_of(const frame *f, const node *n) {
    uint32_t x[3] = {0};
    for (size_t i = 0; i < DC_COUNT(x) && n->parts[i]; i++) {
        x[i] = value_of(f, n->parts[i]);
    }
    const uint32_t values[] = {
        n->number,          f->v[n->number],  f->globals[n->number],  f->a[x[0] & 3],
        uniforms[x[0] & 3], table[x[0] & 3],  f->counters[n->number], x[0] + x[1],
        x[0] * x[1],        x[0] ^ x[1] >> 3, x[0] & 1 ? x[1] : x[2], x[0] & x[1] & 1};
    return values[n->kind];
}

/* Each returns the statement that ended it early, or else NUMBER. */
static kind run(frame *f, const node *n);

static kind call(const frame *caller, uint32_t function, uint32_t *x, uint32_t *y) {
    frame f = {caller->functions, caller->globals, .v = {*x, *y, 5, 2}, .a = {1, 2, *y, *x}};
    const kind end = run(&f, f.functions[function]);
    *y = f.v[1] + f.v[2];
    *x = end == RETURN ? f.result : f.v[0] ^ f.v[3] ^ f.a[1];
    return end == DISCARD ? end : NUMBER;
}

static kind run_loop(frame *f, const node *n) {
    uint32_t *i = &f->counters[f->loops++];
    kind end = NUMBER;
    for (*i = 0; end == NUMBER || end == CONTINUE; ++*i) {
        const uint32_t test = value_of(f, n->parts[1]);
        const bool goes_on = n->kind == FOR ? *i < (test & 3) : !*i || (*i < 3 && test & 1);
        end = goes_on ? run(f, n->parts[0]) : BREAK;
    }
    f->loops--;
    return end == BREAK ? NUMBER : end;
}

static kind run_statement(frame *f, const node *n) {
    if (n->kind == FOR || n->kind == DO) {
        return run_loop(f, n);
    }
    uint32_t x = n->parts[0] ? value_of(f, n->parts[0]) : 0;
    kind end = NUMBER;
    switch (n->kind) {
    case SET_LOCAL:
        f->v[n->number] += x;
        return end;
    case SET_GLOBAL:
        f->globals[n->number] = x;
        return end;
    case SET_ELEMENT:
        f->a[x & 3] = value_of(f, n->parts[1]);
        return end;
    case CALL:
        end = call(f, n->number, &x, &f->v[1]);
        f->v[0] = x;
        return end;
    case IF:
        return run(f, n->parts[x & 1 ? 1 : 2]);
    case SWITCH:
        x &= 7;
        for (uint32_t i = x % 4 == 1        ? 1
                          : x == 2          ? 3
                          : n->number || !x ? 2
                                            : 4;
             i < 4 && !end; i++) {
            end = run(f, n->parts[i]);
        }
        return end == BREAK ? NUMBER : end;
    default:
        f->result = x;
        return n->kind;
    }
}

static kind run(frame *f, const node *n) {
    kind end = NUMBER;
    for (; n && !end; n = n->next) {
        end = run_statement(f, n);
    }
    return end;
}

static uint32_t program_count(uint32_t usual) {
    const char *given = getenv("PROGRAMS");
    return given ? (uint32_t)strtoul(given, NULL, 10) : usual;
}

static writer *start(uint32_t seed, shader_run *lanes) {
    writer *w = calloc(1, sizeof *w);
    require(w, "out of memory");
    w->random.state = seed;
    *lanes = (shader_run){.count = 1 + below(w, DC_ROW_LANES)};
    for (uint32_t i = 0; i < VARIABLES * DC_ROW_LANES; i++) {
        lanes->in[i % VARIABLES].words[i / VARIABLES] = below(w, seed % 3 ? 1000 : 2);
    }
    return w;
}

TEST(random_programs_give_what_plain_c_gives) {
    for (uint32_t seed = 0; seed < program_count(100); seed++) {
        shader_run lanes;
        writer *w = start(seed, &lanes);
        char *text = write_program(w, "result = uvec4(y, ~z, g.x + g.y, g.z ^ g.w);");
        dc_ir *ir = compile_shaders(NULL, text);
        assert_true(run_shader(ir, DC_ROUTINE_FRAGMENTS, &lanes));
        for (uint32_t lane = 0; lane < lanes.count; lane++) {
            uint32_t g[VARIABLES];
            for (uint32_t i = 0; i < VARIABLES; i++) {
                g[i] = lanes.in[i].words[lane];
            }
            uint32_t z = g[2];
            uint32_t y = g[3];
            const bool discards = call(&(frame){w->functions, .globals = g}, FUNCTIONS, &z, &y);
            const uint32_t expected[] = {y, ~z, g[0] + g[1], g[2] ^ g[3],
                                         discards ? UINT32_MAX : 0};
            for (uint32_t i = discards ? 4 : 0; i < DC_COUNT(expected); i++) {
                require(lanes.out[i].words[lane] == expected[i], "%sseed %u, lane %u, output %u",
                        text, seed, lane, i);
            }
        }
        dc_ir_free(ir);
        free(text);
        free(w);
    }
}

/* GL leaves such derivatives undefined, but the reference's must not depend on how it batches. */
TEST(a_derivative_under_a_branch_depends_only_on_its_own_quad) {
    for (uint32_t seed = 0; seed < program_count(40); seed++) {
        shader_run lanes;
        writer *w = start(seed + 1000000, &lanes);
        char *text = write_program(
            w,
            "result = uvec4(0u);\nif (odd(x.x)) {\nif (odd(x.y)) z = f1(z, y); else y = f2(y, z);\n"
            "result.xy = uvec2(fwidth(vec2(uvec2(y, z) & 255u)));\n}");
        dc_ir *ir = compile_shaders(NULL, text);
        lanes.count = DC_ROW_LANES;
        assert_true(run_shader(ir, DC_ROUTINE_FRAGMENTS, &lanes));
        shader_run quad = lanes;
        quad.count = 4;
        assert_true(run_shader(ir, DC_ROUTINE_FRAGMENTS, &quad));
        for (uint32_t i = 0; i < 2; i++) {
            assert_memory_equal(quad.out[i].words, lanes.out[i].words, 4 * sizeof(uint32_t));
        }
        dc_ir_free(ir);
        free(text);
        free(w);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_programs_give_what_plain_c_gives),
        cmocka_unit_test(a_derivative_under_a_branch_depends_only_on_its_own_quad),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* NOLINTEND(misc-no-recursion) */
