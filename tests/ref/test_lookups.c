/* A program's texture lookups: against the slow sampler, and across instruction sets. */
#include "tests/support/testing.h"

#include "ref/kernel/texture.h"
#include "ref/render.h"
#include "tests/support/random_surface.h"
#include "tests/support/slow_sampler.h"

#include <math.h>

typedef void lookup_kernel(const dc_texture_view *, const dc_texture_request *, uint32_t);
#ifdef __x86_64__
lookup_kernel dc_look_up_texture_avx2, dc_look_up_texture_avx512;
#endif

typedef struct trial {
    dc_random random;
    dc_scene *scene;
    dc_storages storages;
    const dc_surface *surface;
    dc_sampling sampling;
    dc_texture_request request;
    uint32_t count;
    dc_row coordinates[4], gradients[2][3], offsets[3], lod, bias, reference, results[4];
} trial;

static uint32_t below(trial *now, uint32_t bound) {
    return dc_random_below(&now->random, bound);
}

static void set_float(uint32_t *word, double value) {
    memcpy(word, &(float){(float)value}, sizeof *word);
}

static double float_in(const dc_row *row, uint32_t lane) {
    float value = 0;
    if (row) {
        memcpy(&value, &row->words[lane], sizeof value);
    }
    return value;
}

static const dc_row *fill_floats(trial *now, dc_row *row, double low, double high) {
    for (uint32_t lane = 0; lane < DC_ROW_LANES; lane++) {
        set_float(&row->words[lane], dc_random_between(&now->random, low, high));
    }
    return row;
}

static const dc_row *fill_integers(trial *now, dc_row *row, int32_t low, uint32_t count) {
    for (uint32_t lane = 0; lane < DC_ROW_LANES; lane++) {
        row->words[lane] = (uint32_t)low + below(now, count);
    }
    return row;
}

static void choose_sampling(trial *now) {
    dc_sampling *sampling = &now->sampling;
    const dc_texel_format *format = now->surface->format;
    const uint32_t filters = dc_format_is_integer(format) ? 1 : 2;
    *sampling = dc_sampling_create(0);
    sampling->magnify = below(now, filters);
    sampling->minify = below(now, filters);
    sampling->mipmap = now->surface->level_count > 1 ? below(now, filters + 1) : DC_MIPMAP_NONE;
    for (int i = 0; i < 3; i++) {
        sampling->wrap[i] = below(now, below(now, 2) ? 6 : 3);
    }
    for (int i = 0; i < 4; i++) {
        sampling->swizzle[i] = below(now, 4) ? sampling->swizzle[i] : below(now, 6);
        set_float(&sampling->border[i], dc_random_between(&now->random, 0, 1));
        sampling->border[i] = filters == 1 ? below(now, 100) : sampling->border[i];
    }
    if (!below(now, 3)) {
        sampling->base_level = below(now, now->surface->level_count);
        sampling->max_level = sampling->base_level + below(now, 3);
        sampling->min_lod = (float)dc_random_between(&now->random, -2, 1);
        sampling->max_lod = (float)dc_random_between(&now->random, 1, 3);
        sampling->lod_bias = (float)dc_random_between(&now->random, -1, 1);
    }
    sampling->seamless = below(now, 2);
    sampling->skips_srgb_decode = !below(now, 4);
    sampling->compares = format->depth_bits && below(now, 4);
    sampling->compare = below(now, 8);
}

static void choose_request(trial *now) {
    const dc_surface_kind kind = now->surface->kind;
    const uint32_t axes = dc_surface_axes(kind) + dc_surface_is_cube(kind);
    const double scale = kind == DC_SURFACE_RECTANGLE ? 10 : 1;
    const double step = scale * exp2(dc_random_between(&now->random, -6, 0));
    const uint32_t way = below(now, 3);
    const bool has_offsets = !dc_surface_is_cube(kind) && !below(now, 4);
    dc_texture_request *request = &now->request;
    *request = (dc_texture_request){
        .operation = axes > 1 && kind != DC_SURFACE_3D && !below(now, 6) ? DC_TEXTURE_GATHER
                                                                         : DC_TEXTURE_SAMPLE,
        .reference = now->sampling.compares ? fill_floats(now, &now->reference, 0, 1) : NULL,
        .lod = way == 0 ? fill_floats(now, &now->lod, -1, 5) : NULL,
        .in_quads = way == 1,
        .bias = way == 1 && below(now, 2) ? fill_floats(now, &now->bias, -2, 2) : NULL,
        .component = below(now, 4),
    };
    for (uint32_t i = 0; i < axes + dc_surface_is_array(kind); i++) {
        request->coordinates[i] = fill_floats(now, &now->coordinates[i], -1.5 * scale, 2.5 * scale);
    }
    for (uint32_t i = 0; i < axes; i++) {
        for (uint32_t lane = 0; lane < DC_ROW_LANES; lane++) {
            set_float(&now->coordinates[i].words[lane],
                      float_in(&now->coordinates[i], lane & ~3U) +
                          dc_random_between(&now->random, -step, step));
        }
        for (int direction = 0; way == 2 && direction < 2; direction++) {
            request->gradients[direction][i] =
                fill_floats(now, &now->gradients[direction][i], -step, step);
        }
        request->offsets[i] = has_offsets ? fill_integers(now, &now->offsets[i], -8, 16) : NULL;
    }
    for (int i = 0; i < 4; i++) {
        request->results[i] = &now->results[i];
    }
    now->count = 4 + 4 * below(now, DC_ROW_LANES / 4);
}

static void begin_trial(trial *now, uint64_t seed) {
    dc_error error;
    *now = (trial){.random = {seed}, .scene = dc_scene_create(1, 1, &error)};
    const dc_surface_kind kind = below(now, 3) ? below(now, DC_SURFACE_BUFFER) : DC_SURFACE_2D;
    const dc_texel_format *format =
        below(now, 8) ? random_format(&now->random) : dc_texel_format_named("depth24");
    format = format->gl_format == dc_texel_format_named("stencil8")->gl_format
                 ? dc_texel_format_named("r32f")
                 : format;
    uint32_t size[3] = {1 + below(now, 17), 1 + below(now, 17), 1 + below(now, 5)};
    size[1] = dc_surface_is_cube(kind) ? size[0] : dc_surface_axes(kind) > 1 ? size[1] : 1;
    size[2] = (dc_surface_is_array(kind) || kind == DC_SURFACE_3D ? size[2] : 1) *
              (dc_surface_is_cube(kind) ? 6 : 1);
    add_random_surface(now->scene, &now->random, kind, format, size,
                       kind != DC_SURFACE_RECTANGLE && below(now, 4));
    now->surface = now->scene->passes->surfaces;
    assert_ok(dc_storages_reset(&now->storages, now->scene, NULL, &error));
    choose_sampling(now);
    choose_request(now);
}

static void end_trial(trial *now) {
    dc_storages_free(&now->storages);
    dc_scene_free(now->scene);
}

/* Leaves the results, which are the same on every instruction set. */
static void look_up(trial *now) {
    const dc_sampler_variable variable = {.kind = now->surface->kind};
    const dc_texture_view view = dc_texture_view_of(&now->storages, &now->sampling, &variable);
    dc_row first[4];
    const char *isa;
    for (uint32_t set = 0; (isa = dc_isa_name(set)); set++) {
        for (int i = 0; i < 4; i++) {
            memset(&now->results[i], i, sizeof(dc_row));
        }
        KERNEL_FOR(look_up_texture, isa)(&view, &now->request, now->count);
        /* Past the last vector, the evaluator has other lanes and other rows. */
        for (uint32_t i = 0; now->count <= DC_ROW_LANES - 16 && i < 4; i++) {
            assert_int_equal(now->results[i].words[DC_ROW_LANES - 1], i * 0x01010101);
        }
        for (int i = 0; set && i < 4; i++) {
            require(!memcmp(&first[i], &now->results[i], now->count * sizeof(uint32_t)),
                    "%s differs on %s, of kind %d", isa, now->surface->format->name,
                    now->surface->kind);
        }
        memcpy(first, now->results, sizeof first);
    }
}

static double result_of(const trial *now, int channel, uint32_t lane) {
    return dc_format_is_integer(now->surface->format) ? now->results[channel].words[lane]
                                                      : float_in(&now->results[channel], lane);
}

static slow_lookup lookup_in(const trial *now, uint32_t lane) {
    const dc_texture_request *request = &now->request;
    slow_lookup lookup = {
        .surface = now->surface,
        .sampling = &now->sampling,
        .lod = request->lod ? float_in(request->lod, lane) : NAN,
        .bias = float_in(request->bias, lane),
        .reference = float_in(request->reference, lane),
        .gathered = request->operation == DC_TEXTURE_GATHER ? (int)request->component : -1,
    };
    for (int i = 0; i < 4; i++) {
        lookup.coordinates[i] = float_in(request->coordinates[i], lane);
    }
    for (int i = 0; i < 3; i++) {
        lookup.offsets[i] = request->offsets[i] ? (int32_t)request->offsets[i]->words[lane] : 0;
        for (uint32_t direction = 0; direction < 2; direction++) {
            const dc_row *row = request->coordinates[i];
            lookup.gradients[direction][i] =
                request->in_quads
                    ? float_in(row, (lane & ~3U) + 1 + direction) - float_in(row, lane & ~3U)
                    : float_in(request->gradients[direction][i], lane);
        }
    }
    return lookup;
}

TEST(filters_agree_with_the_slow_sampler) {
    trial now;
    uint32_t compared = 0;
    for (uint32_t seed = 0; seed < 3000; seed++) {
        begin_trial(&now, seed);
        look_up(&now);
        for (uint32_t lane = 0; lane < now.count; lane++) {
            const slow_lookup lookup = lookup_in(&now, lane);
            double expected[4];
            const bool is_certain = slow_look_up(&lookup, expected);
            /* Half a step of 1/256 for each weight, the logarithm's error, and two roundings. */
            for (int i = 0; is_certain && i < 4; i++) {
                require(fabs(result_of(&now, i, lane) - expected[i]) < 0.012,
                        "seed %u, %s of kind %d, lane %u, channel %d: %g for %g", seed,
                        now.surface->format->name, now.surface->kind, lane, i,
                        result_of(&now, i, lane), expected[i]);
            }
            compared += is_certain;
        }
        end_trial(&now);
    }
    assert_true(compared > 150000);
}

static void spoil(trial *now, uint32_t *words, size_t count) {
    static const uint32_t ODD[] = {0x7fc00000, 0xffc00001, 0x7f800000, 0xff800000, 0x80000000, 0, 1,
                                   0x7f7fffff, 0x4f000000, 0xcf000001, 0x3f800000, 0xb3000000};
    for (size_t i = 0; i < count; i++) {
        words[i] = below(now, 8)   ? words[i]
                   : below(now, 3) ? ODD[below(now, 12)]
                                   : (uint32_t)dc_random_next(&now->random);
    }
}

TEST(any_input_gives_the_same_bits_on_every_instruction_set) {
    trial now;
    for (uint32_t seed = 0; seed < 3000; seed++) {
        begin_trial(&now, seed + 100000);
        for (dc_row *row = now.coordinates; row < now.coordinates + 4; row++) {
            spoil(&now, row->words, DC_ROW_LANES);
        }
        dc_row *const others[] = {&now.lod,
                                  &now.bias,
                                  &now.reference,
                                  &now.offsets[0],
                                  &now.gradients[0][0],
                                  &now.gradients[1][1]};
        spoil(&now, others[below(&now, 6)]->words, DC_ROW_LANES);
        const dc_surface_level *level = now.surface->levels;
        if (now.surface->format->kind == DC_CHANNEL_FLOAT) {
            spoil(&now, (uint32_t *)level->texels, (size_t)level->width * level->height);
        }
        now.sampling.anisotropy = below(&now, 2) ? 1 : (float)below(&now, 20);
        now.sampling.max_lod = below(&now, 20) ? now.sampling.max_lod : NAN;
        now.request.operation = below(&now, 2) ? now.request.operation : below(&now, 5);
        look_up(&now);
        end_trial(&now);
    }
}

TEST(fetches_read_their_texel_or_zeros) {
    trial now;
    for (uint32_t seed = 0; seed < 500; seed++) {
        begin_trial(&now, seed + 200000);
        const dc_surface_kind kind = now.surface->kind;
        const uint32_t axes = dc_surface_axes(kind);
        now.sampling = dc_sampling_create(0);
        now.sampling.minify = now.sampling.magnify = DC_FILTER_NEAREST;
        now.request.operation = DC_TEXTURE_FETCH;
        now.request.lod = fill_integers(&now, &now.lod, 0, 3);
        memset(now.request.offsets, 0, sizeof now.request.offsets);
        for (int i = 0; i < 3; i++) {
            fill_integers(&now, &now.coordinates[i], -1, 6);
        }
        look_up(&now);
        for (uint32_t lane = 0; !dc_surface_is_cube(kind) && lane < now.count; lane++) {
            const dc_surface_level *level = &now.surface->levels[now.lod.words[lane]];
            const uint32_t x = now.coordinates[0].words[lane];
            const uint32_t y = axes > 1 ? now.coordinates[1].words[lane] : 0;
            const uint32_t z = axes == 3 || dc_surface_is_array(kind)
                                   ? now.coordinates[axes > 1 ? 2 : 1].words[lane]
                                   : 0;
            double expected[4] = {0, 0, 0, now.surface->format->held[3] == DC_SWIZZLE_ONE};
            if (x < level->width && y < level->height && z < level->layers) {
                read_held_texel(now.surface->format, level->texels,
                                (z * level->height + y) * level->width + x, true, expected);
            }
            for (int i = 0; i < 4; i++) {
                require(fabs(result_of(&now, i, lane) - expected[i]) <
                            (now.surface->format->srgb ? 3e-4 : 1e-7),
                        "seed %u, lane %u", seed, lane);
            }
        }
        end_trial(&now);
    }
}

TEST(an_incomplete_texture_reads_black) {
    dc_error error;
    trial now = {.scene = dc_scene_create(1, 1, &error), .count = 1};
    add_random_surface(now.scene, &now.random, DC_SURFACE_2D, dc_texel_format_named("rgba8"),
                       (uint32_t[]){4, 4, 1}, false);
    now.surface = now.scene->passes->surfaces;
    assert_ok(dc_storages_reset(&now.storages, now.scene, NULL, &error));
    choose_request(&now);
    now.request.operation = DC_TEXTURE_SAMPLE;
    now.sampling = dc_sampling_create(0);
    now.sampling.mipmap = DC_MIPMAP_LINEAR;
    look_up(&now);
    assert_true(result_of(&now, 0, 0) == 0 && result_of(&now, 3, 0) == 1);
    now.sampling.max_level = 0;
    look_up(&now);
    assert_true(result_of(&now, 0, 0) > 0 && result_of(&now, 3, 0) < 1);
    end_trial(&now);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(filters_agree_with_the_slow_sampler),
        cmocka_unit_test(any_input_gives_the_same_bits_on_every_instruction_set),
        cmocka_unit_test(fetches_read_their_texel_or_zeros),
        cmocka_unit_test(an_incomplete_texture_reads_black),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
