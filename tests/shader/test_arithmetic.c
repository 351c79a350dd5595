/* The built-in functions against libm's doubles and plain C, and their bits everywhere. */
#include "base/memory.h"
#include "base/random.h"
#include "shader/ir.h"
#include "tests/support/running_shaders.h"
#include "tests/support/testing.h"

#include <math.h>
#include <stdio.h>

/* The expression may use the floats x and y, or their bits as i and j, or as u and v. */
static dc_ir *compile_expression(const char *storage, const char *type, const char *expression) {
    char text[1024];
    snprintf(
        text, sizeof text,
        "#version 400\n%s uvec2 bits; out %s result;\nvoid main() { uint u = bits.x, v = bits.y;"
        "int i = int(u), j = int(v); float x = uintBitsToFloat(u), y = uintBitsToFloat(v);"
        "result = %s(%s); }",
        storage, type, type, expression);
    return compile_shaders(NULL, text);
}

static double inverse_root(double x) {
    return 1 / sqrt(x);
}

TEST(functions_are_accurate) {
    static const struct {
        const char *expression;
        double (*of_one)(double), (*of_two)(double, double);
        double low, high, units, least; /* the error, in units of the last place of at least that */
    } cases[] = {
        {"sin(x)", sin, NULL, -1e5, 1e5, 2, 1e-3},
        {"cos(x)", cos, NULL, -10, 10, 2, 1e-6},
        {"tan(x)", tan, NULL, -1.5, 1.5, 4, 0},
        {"asin(x)", asin, NULL, -1, 1, 5, 0},
        {"acos(x)", acos, NULL, -1, 1, 5, 0},
        {"atan(x, y)", NULL, atan2, -9, 9, 4, 0},
        {"exp2(x)", exp2, NULL, -126, 127.9, 1.5, 0},
        {"exp(x)", exp, NULL, -2, 2, 3.5, 0},
        {"log2(x)", log2, NULL, 0.01, 4, 2.5, 0},
        {"log(x)", log, NULL, 1, 1e30, 2, 0},
        {"pow(x, y)", NULL, pow, 0.1, 4, 16, 0},
        {"inversesqrt(x)", inverse_root, NULL, 0.001, 100, 1.5, 0},
        {"sinh(x)", sinh, NULL, -3, 3, 5, 1},
        {"tanh(x)", tanh, NULL, -200, 200, 2, 1},
        {"asinh(x)", asinh, NULL, -50, 50, 3, 1},
        {"acosh(x)", acosh, NULL, 1.1, 50, 3, 1},
        {"atanh(x)", atanh, NULL, -0.9, 0.9, 3, 1},
        {"ceil(x)", ceil, NULL, -9, 9, 0, 0},
        {"trunc(x)", trunc, NULL, -1e9, 1e9, 0, 0},
        {"roundEven(x)", nearbyint, NULL, -1e7, 1e7, 0, 0},
    };
    dc_random random = {1};
    for (size_t c = 0; c < DC_COUNT(cases); c++) {
        dc_ir *ir = compile_expression("flat in", "float", cases[c].expression);
        for (int batch = 0; batch < 100; batch++) {
            shader_run run = {.count = DC_ROW_LANES};
            for (uint32_t i = 0; i < 2 * DC_ROW_LANES; i++) {
                run.in[i % 2].words[i / 2] =
                    bits_of_float((float)dc_random_between(&random, cases[c].low, cases[c].high));
            }
            assert_true(run_shader(ir, DC_ROUTINE_FRAGMENTS, &run));
            for (uint32_t lane = 0; lane < run.count; lane++) {
                const double x = float_of_bits(run.in[0].words[lane]);
                const double y = float_of_bits(run.in[1].words[lane]);
                const double exact = cases[c].of_one ? cases[c].of_one(x) : cases[c].of_two(x, y);
                const double unit = ldexp(1, ilogb(fmax(fabs(exact), cases[c].least + 1e-38)) - 23);
                const double error = fabs(float_of_bits(run.out[0].words[lane]) - exact) / unit;
                require(error <= cases[c].units, "%s is off by %g at %.9g, %.9g",
                        cases[c].expression, error, x, y);
            }
        }
        dc_ir_free(ir);
    }
}

static uint32_t awkward_word(dc_random *random) {
    static const uint32_t words[] = {0,          1,          2,          31,         32,
                                     0x80000000, 0xffffffff, 0x7fffffff, 0x7f800000, 0xff800000,
                                     0x7fa00001, 0x3f800000, 0xbf800000, 0x4f000000, 0xcf000000,
                                     0x4f800000, 0x00800000, 0x477ff000};
    const uint32_t kind = dc_random_below(random, 4);
    if (kind < 2) {
        return kind == 0 ? words[dc_random_below(random, DC_COUNT(words))]
                         : bits_of_float((float)dc_random_below(random, 81) / 4 - 10);
    }
    /* Apart, since C leaves the order of two calls in one expression open. */
    const uint32_t word = (uint32_t)dc_random_next(random);
    return kind == 2 ? word : word >> dc_random_below(random, 32);
}

/* The sum is what x86-64 and AArch64 both give, with gcc and clang. Stored pictures depend on it.
 */
TEST(any_operands_give_the_same_bits_everywhere) {
    static const char *const expressions[] = {
        "x + y, x - y, x * y, x / y",
        "min(x, y), max(x, y), clamp(x, 0.0, 1.0), mod(x, y)",
        "floor(x), fract(x), trunc(x), round(x)",
        "sqrt(x), inversesqrt(x), exp2(x), log2(x)",
        "sin(x), cos(x), atan(x, y), pow(x, y)",
        "int(x), uint(x), float(i), float(u)",
        "uintBitsToFloat(uvec4(i / j, u % v, i >> j, u << v))",
        "unpackHalf2x16(u), packHalf2x16(vec2(x, y)), floatBitsToUint(-(x * y)) >> 8"};
    dc_random random = {2};
    uint64_t sum = 0;
    for (size_t e = 0; e < DC_COUNT(expressions); e++) {
        dc_ir *varying = compile_expression("flat in", "vec4", expressions[e]);
        dc_ir *uniform = compile_expression("uniform", "vec4", expressions[e]);
        for (int batch = 0; batch < 40; batch++) {
            shader_run run = {.count = DC_ROW_LANES};
            for (uint32_t i = 0; i < 2 * DC_ROW_LANES; i++) {
                run.in[i % 2].words[i / 2] = awkward_word(&random);
            }
            assert_true(run_shader(varying, DC_ROUTINE_FRAGMENTS, &run));
            for (uint32_t i = 0; i < 4 * DC_ROW_LANES; i++) {
                sum = sum * 1000003 + run.out[i % 4].words[i / 4];
            }
            for (uint32_t lane = 0; lane < 16; lane++) {
                const uint32_t words[] = {run.in[0].words[lane], run.in[1].words[lane]};
                shader_run once = {.bindings.uniforms = words, .count = 1};
                assert_true(run_shader(uniform, DC_ROUTINE_FRAGMENTS, &once));
                for (uint32_t i = 0; i < 4; i++) {
                    require(once.out[i].words[0] == run.out[i].words[lane], "%s: %u of %x, %x",
                            expressions[e], i, words[0], words[1]);
                }
            }
        }
        dc_ir_free(varying);
        dc_ir_free(uniform);
    }
    assert_int_equal(sum, UINT64_C(0x6c0be22f4a0f1bfd));
}

TEST(integer_functions_agree_with_c) {
    dc_ir *irs[] = {
        compile_expression("flat in", "uvec4", "u / v, i / j, bitCount(u), findMSB(u)"),
        compile_expression(
            "flat in", "uvec4",
            "(umulExtended(u, v, u, v), u), (imulExtended(i, j, i, j), i), "
            "bitfieldExtract(int(bits.x), 5, 9), bitfieldInsert(bits.x, bits.y, 28, 4)")};
    dc_random random = {3};
    for (int batch = 0; batch < 100; batch++) {
        shader_run run = {.count = DC_ROW_LANES};
        for (uint32_t i = 0; i < 2 * DC_ROW_LANES; i++) {
            run.in[i % 2].words[i / 2] = awkward_word(&random);
        }
        assert_true(run_shader(irs[batch % 2], DC_ROUTINE_FRAGMENTS, &run));
        for (uint32_t lane = 0; lane < run.count; lane++) {
            const uint32_t u = run.in[0].words[lane];
            const uint32_t v = run.in[1].words[lane];
            const int64_t i = (int32_t)u;
            const int64_t j = (int32_t)v;
            const uint32_t expected[2][4] = {
                {v ? u / v : UINT32_MAX, j ? (uint32_t)(i / j) : UINT32_MAX,
                 (uint32_t)__builtin_popcount(u),
                 u ? 31U - (uint32_t)__builtin_clz(u) : UINT32_MAX},
                {(uint32_t)((uint64_t)u * v >> 32), (uint32_t)(i * j >> 32),
                 (uint32_t)((int32_t)(u << 18) >> 23), (u & 0xfffffff) | v << 28}};
            for (uint32_t k = 0; k < 4; k++) {
                assert_int_equal(run.out[k].words[lane], expected[batch % 2][k]);
            }
        }
    }
    dc_ir_free(irs[0]);
    dc_ir_free(irs[1]);
}

TEST(each_half_survives_and_ties_go_to_even) {
    for (uint32_t half = 0; half < 0x7c00; half++) {
        const uint32_t bits = dc_fold(DC_OP_HALF_TO_FLOAT, half, 0);
        const double next =
            half == 0x7bff ? 65536 : float_of_bits(dc_fold(DC_OP_HALF_TO_FLOAT, half + 1, 0));
        const uint32_t middle = bits_of_float((float)((float_of_bits(bits) + next) / 2));
        assert_int_equal(dc_fold(DC_OP_FLOAT_TO_HALF, bits | 0x80000000, 0), half | 0x8000);
        assert_int_equal(dc_fold(DC_OP_FLOAT_TO_HALF, middle, 0), half + half % 2);
    }
    assert_int_equal(dc_fold(DC_OP_HALF_TO_FLOAT, 0x3e00, 0), bits_of_float(1.5F));
}

/* Here x is -2, and y is 0. */
TEST(what_gl_leaves_undefined_has_its_documented_value) {
    static const char *const facts[] = {
        "isnan(sqrt(x)) && isnan(log(x)) && isnan(pow(x, 2.5)) && isnan(asin(x))",
        "isnan(pow(x, 5.0)) && pow(-x, 7.0) == 128.0 && inversesqrt(x * x) == 0.5",
        "isinf(inversesqrt(y)) && inversesqrt(-x / y) == 0.0 && isnan(inversesqrt(x))",
        "pow(x, 2.0) == 4.0 && pow(y, y) == 0.0 && atan(y, y) == 0.0 && isinf(x / y)",
        "min(x, y / y) == x && max(y / y, x) == x && clamp(y / y, 0.0, 1.0) == 0.0",
        "int(y / y) == 0 && int(x / y) == -2147483647 - 1 && uint(x) == 0u && uint(-x / y) == ~0u",
        "7 / j == -1 && 7 % j == 7 && int(x - 5.0) % 4 == -3 && 1u << v + 33u == 2u",
        "float[](1.0, x)[j + 5] == x && float[](1.0, x)[j - 5] == 1.0",
        "floatBitsToUint(-(y / y)) == 0x7fc00000u && sin(y) == 0.0 && cos(y) == 1.0"};
    for (size_t i = 0; i < DC_COUNT(facts); i++) {
        dc_ir *ir = compile_expression("flat in", "uint", facts[i]);
        shader_run run = {.count = 1, .in = {{{bits_of_float(-2)}}}};
        assert_true(run_shader(ir, DC_ROUTINE_FRAGMENTS, &run));
        require(run.out[0].words[0] == 1, "false: %s", facts[i]);
        dc_ir_free(ir);
    }
}

TEST(derivatives_are_differences_within_a_quad) {
    dc_ir *ir = compile_shaders(NULL, "#version 450\nin float x; out vec4 d; void main() {"
                                      "d = vec4(dFdx(x), dFdy(x), dFdxCoarse(x), fwidth(x)); }");
    static const float expected[4][4] = {
        {1, 1, -7, -7}, {9, 1, 9, 1}, {1, 1, 1, 1}, {10, 2, 16, 8}};
    shader_run run = {.count = 100};
    for (uint32_t lane = 0; lane < run.count; lane++) {
        run.in[0].words[lane] =
            bits_of_float((float[]){1, 2, 10, 3}[lane % 4] + (float)(lane & ~3U));
    }
    assert_true(run_shader(ir, DC_ROUTINE_FRAGMENTS, &run));
    for (uint32_t i = 0; i < 4 * run.count; i++) {
        assert_int_equal(run.out[i % 4].words[i / 4], bits_of_float(expected[i % 4][i / 4 % 4]));
    }
    dc_ir_free(ir);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_are_accurate),
        cmocka_unit_test(any_operands_give_the_same_bits_everywhere),
        cmocka_unit_test(integer_functions_agree_with_c),
        cmocka_unit_test(each_half_survives_and_ties_go_to_even),
        cmocka_unit_test(what_gl_leaves_undefined_has_its_documented_value),
        cmocka_unit_test(derivatives_are_differences_within_a_quad),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
