/* Blending and rounding to each format: against GL's equations in doubles, and across instruction
 * sets. */
#include "tests/support/testing.h"

#include "ref/render.h"
#include "tests/ref/blend_rows.h"

#include <math.h>

static void write_on_each_set(const dc_texel_format *format, const dc_raster_state *state,
                              blend_rows *rows) {
    const blend_rows before = *rows;
    const char *isa;
    for (uint32_t set = 0; (isa = dc_isa_name(set)); set++) {
        blend_rows now = before;
        KERNEL_FOR(write_rows, isa)(format, state, &now);
        require(!set || !memcmp(now.texels, rows->texels, sizeof now.texels), "%s differs on %s",
                isa, format->name);
        *rows = now;
    }
}

static void read_lane(const dc_texel_format *format, const blend_rows *rows, int lane, bool srgb,
                      double color[4]) {
    const uint32_t texel[4] = {rows->texels[0][lane], rows->texels[1][lane], rows->texels[2][lane],
                               rows->texels[3][lane]};
    read_held_texel(format, texel, 0, srgb, color);
}

static void choose_fragments(dc_random *random, const dc_texel_format *format, blend_rows *rows) {
    for (int lane = 0; lane < 16; lane++) {
        rows->covered[lane] = 1;
        for (int i = 0; i < 4; i++) {
            const int32_t integer = (int32_t)dc_random_next(random) >> dc_random_below(random, 32);
            rows->color[i][lane] = (float)dc_random_between(random, -0.3, 1.3);
            rows->second[i][lane] = (float)dc_random_between(random, -0.3, 1.3);
            if (dc_format_is_integer(format)) {
                memcpy(&rows->color[i][lane], &integer, sizeof integer);
            }
        }
    }
}

/* Leaves texels that the format holds, new fragments, and any state. */
static const dc_texel_format *begin_trial(dc_random *random, dc_raster_state *state,
                                          blend_rows *rows) {
    const dc_texel_format *format;
    do {
        format = random_color_format(random);
    } while (format->bits[0] == 9);
    *state = dc_raster_state_create(1, 1);
    *rows = (blend_rows){0};
    choose_fragments(random, format, rows);
    write_on_each_set(format, state, rows);
    choose_fragments(random, format, rows);
    dc_blend *blend = state->blend;
    blend->enabled = dc_random_below(random, 4);
    blend->write_mask = (uint8_t)(dc_random_below(random, 2) ? 15 : dc_random_below(random, 16));
    for (int i = 0; i < 2; i++) {
        blend->equation[i] = dc_random_below(random, DC_EQUATION_COUNT);
        blend->source[i] = dc_random_below(random, DC_FACTOR_COUNT);
        blend->destination[i] = dc_random_below(random, DC_FACTOR_COUNT);
    }
    for (int i = 0; i < 4; i++) {
        state->blend_color[i] = (float)dc_random_between(random, -0.3, 1.3);
        rows->covered[dc_random_below(random, 16)] = (int32_t)dc_random_below(random, 2);
    }
    state->encodes_srgb = dc_random_below(random, 4);
    return format;
}

static double within_format(const dc_texel_format *format, double value) {
    return format->kind == DC_CHANNEL_FLOAT
               ? value
               : fmin(fmax(value, format->kind == DC_CHANNEL_SNORM ? -1 : 0), 1);
}

static double blend_channel(const dc_texel_format *format, const dc_raster_state *state,
                            const blend_rows *rows, int lane, const double old[4], int i) {
    const double source = within_format(format, rows->color[i][lane]);
    const double alpha = within_format(format, rows->color[3][lane]);
    const double plain[] = {0,
                            source,
                            alpha,
                            old[i],
                            old[3],
                            within_format(format, state->blend_color[i]),
                            within_format(format, state->blend_color[3]),
                            within_format(format, rows->second[i][lane]),
                            within_format(format, rows->second[3][lane]),
                            i == 3 ? 1 : fmin(alpha, 1 - old[3])};
    const dc_blend_factor factors[2] = {state->blend->source[i == 3],
                                        state->blend->destination[i == 3]};
    double terms[2] = {source, old[i]};
    for (int side = 0; side < 2; side++) {
        terms[side] *= factors[side] % 2 ? 1 - plain[factors[side] / 2] : plain[factors[side] / 2];
    }
    const double results[] = {terms[0] + terms[1], terms[0] - terms[1], terms[1] - terms[0],
                              fmin(source, old[i]), fmax(source, old[i])};
    return results[state->blend->equation[i == 3]];
}

TEST(writes_follow_the_equations) {
    for (uint32_t seed = 0; seed < 20000; seed++) {
        dc_raster_state raster;
        blend_rows before;
        const dc_texel_format *format = begin_trial(&(dc_random){seed}, &raster, &before);
        blend_rows after = before;
        write_on_each_set(format, &raster, &after);
        const bool blends = raster.blend->enabled && !dc_format_is_integer(format);
        for (int lane = 0; lane < 16; lane++) {
            const float given[4] = {before.color[0][lane], before.color[1][lane],
                                    before.color[2][lane], before.color[3][lane]};
            double old[4];
            double expected[4];
            double error[4];
            double found[4];
            read_lane(format, &before, lane, raster.encodes_srgb, old);
            read_held_texel(&(dc_texel_format){.layout = DC_TEXELS_RGBA32, .kind = format->kind},
                            given, 0, false, expected);
            for (int i = 0; blends && i < 4; i++) {
                expected[i] = blend_channel(format, &raster, &before, lane, old, i);
            }
            hold_color(format, raster.encodes_srgb, expected, error);
            read_lane(format, &before, lane, false, old);
            read_lane(format, &after, lane, false, found);
            /* Decoded sRGB is within 3e-4, which encoding makes 13 times as much near black. */
            const double slack =
                format->srgb && raster.encodes_srgb ? (blends ? 6e-3 : 5e-5) : 1e-6;
            for (int i = 0; i < 4; i++) {
                const bool is_written =
                    before.covered[lane] && raster.blend->write_mask >> format->held[i] & 1;
                require(is_written ? fabs(found[i] - expected[i]) <= error[i] + slack
                                   : found[i] == old[i],
                        "seed %u, %s, lane %d, channel %d: %g for %g", seed, format->name, lane, i,
                        found[i], expected[i]);
            }
        }
    }
}

TEST(any_fragment_gives_the_same_bits_on_every_instruction_set) {
    static const float ODD[] = {NAN, -NAN, INFINITY, -INFINITY, -0.0F, 1e-40F, 1e-6F, 65520, 3e38F};
    for (uint32_t seed = 0; seed < 10000; seed++) {
        dc_random random = {seed};
        dc_raster_state raster;
        blend_rows rows;
        const dc_texel_format *format = begin_trial(&random, &raster, &rows);
        for (uint32_t i = 0; i < 32; i++) {
            rows.color[i % 4][dc_random_below(&random, 16)] = ODD[dc_random_below(&random, 9)];
            if (i % 16 == 15) {
                write_on_each_set(format, &raster, &rows);
            }
        }
    }
}

TEST(an_srgb_byte_survives_a_clear_fragment) {
    dc_raster_state raster = dc_raster_state_create(1, 1);
    raster.encodes_srgb = raster.blend->enabled = true;
    raster.blend->destination[0] = raster.blend->destination[1] = DC_FACTOR_ONE;
    for (uint32_t byte = 0; byte < 256; byte++) {
        blend_rows rows = {.texels = {{byte * 0x01010101}}, .covered = {1}};
        write_on_each_set(dc_texel_format_named("srgb8_alpha8"), &raster, &rows);
        assert_int_equal(rows.texels[0][0], byte * 0x01010101);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_follow_the_equations),
        cmocka_unit_test(any_fragment_gives_the_same_bits_on_every_instruction_set),
        cmocka_unit_test(an_srgb_byte_survives_a_clear_fragment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
