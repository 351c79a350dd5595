/* Clears, blits and mipmaps: against a model of each texel, and across instruction sets. */
#include "tests/support/testing.h"

#include "base/memory.h"
#include "ref/render.h"
#include "tests/support/random_surface.h"
#include "tests/support/slow_sampler.h"

#include <math.h>

typedef struct trial {
    dc_random random;
    dc_scene *scene;
    dc_storages storages;
    dc_pool *pool;
    uint32_t seed;
} trial;

static int32_t below(trial *now, uint32_t bound) {
    return (int32_t)dc_random_below(&now->random, bound);
}

static void begin_trial(trial *now, uint32_t seed) {
    dc_error error;
    dc_scene_free(now->scene);
    now->scene = dc_scene_create(1, 1, &error);
    now->random.state = now->seed = seed;
}

static void end_trials(trial *now) {
    dc_scene_free(now->scene);
    dc_storages_free(&now->storages);
    dc_pool_destroy(now->pool);
}

static dc_action *add_action(trial *now, dc_action_kind kind) {
    dc_error error;
    dc_action *action = dc_scene_add_action(now->scene, kind, &error);
    assert_ok(action);
    return action;
}

/* On memory that holds rubbish, so that a fill which is wrongly skipped shows. Surface 0 must come
 * out the same on every instruction set, with and without threads. */
static void take_actions(trial *now) {
    dc_error error;
    const dc_frame_passes *passes = now->scene->passes;
    uint32_t firsts[DC_MAX_TEXTURE_LEVELS + 1];
    assert_ok(dc_surface_lay_out(passes->surfaces, passes->surfaces->samples, firsts, &error));
    const size_t size =
        (size_t)firsts[DC_MAX_TEXTURE_LEVELS] * dc_texel_size(passes->surfaces->format);
    void *first = dc_allocate(size, 1, &error);
    const char *isa;
    for (uint32_t set = 0; (isa = dc_isa_name(set)); set++) {
        if (now->storages.memory) {
            memset(now->storages.memory, 0x41 + (int)set, now->storages.memory_size);
        }
        assert_ok(dc_storages_reset(&now->storages, now->scene, now->pool, &error));
        for (uint32_t i = 0; i < passes->action_count; i++) {
            KERNEL_FOR(take_action, isa)
            (&now->storages, &passes->actions[i], set ? NULL : now->pool);
        }
        require(!set || !memcmp(first, now->storages.items->levels->texels, size),
                "seed %u differs on %s", now->seed, isa);
        memcpy(first, now->storages.items->levels->texels, size);
    }
    free(first);
}

static void assert_texel(const trial *now, uint32_t level, size_t number, double expected[4],
                         bool srgb, double slack) {
    const dc_storage *storage = now->storages.items;
    double found[4];
    double error[4];
    read_held_texel(storage->surface->format, storage->levels[level].texels, number, false, found);
    hold_color(storage->surface->format, srgb, expected, error);
    for (int i = 0; i < 4; i++) {
        require(fabs(found[i] - expected[i]) <= error[i] + slack,
                "seed %u, %s, texel %zu, channel %d: %g for %g", now->seed,
                storage->surface->format->name, number, i, found[i], expected[i]);
    }
}

static bool is_in_box(dc_window_box box, int32_t x, int32_t y) {
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

static dc_window_box random_box(trial *now) {
    return below(now, 2) ? (dc_window_box){0, 0, 999, 999}
                         : (dc_window_box){below(now, 12) - 4, below(now, 12) - 4, below(now, 40),
                                           below(now, 20)};
}

static void choose_blit(trial *now, const uint32_t to[3], uint32_t from[3], dc_action_blit *blit) {
    const int32_t way = below(now, 4); /* same size, half, and twice anything */
    for (int axis = 0; axis < 2; axis++) {
        from[axis] = way < 2 ? to[axis] << way : 1 + (uint32_t)below(now, 30);
        const int flip = below(now, 4) ? 0 : 2;
        blit->source[axis] = way < 3 ? 0 : below(now, 20) - 5;
        blit->source[axis + 2] = way < 3 ? (int32_t)from[axis] : below(now, 40) - 5;
        blit->destination[axis + flip] = way < 3 ? 0 : below(now, 20) - 5;
        blit->destination[axis + 2 - flip] = way < 3 ? (int32_t)to[axis] : below(now, 40) - 5;
    }
    blit->from = (dc_attachment){1, 0, 1};
    blit->area = random_box(now);
    blit->color = true;
    blit->converts_srgb = below(now, 2);
}

TEST(blits_take_each_pixel_from_its_place_in_the_source) {
    dc_error error;
    trial now = {.pool = dc_pool_create(3, &error)};
    for (uint32_t seed = 0; seed < 1000; seed++) {
        begin_trial(&now, seed);
        const dc_texel_format *formats[2] = {random_color_format(&now.random),
                                             random_color_format(&now.random)};
        const bool is_integer =
            dc_format_is_integer(formats[0]) || dc_format_is_integer(formats[1]);
        const uint32_t size[3] = {seed % 250 ? 1 + (uint32_t)below(&now, 24) : 200,
                                  seed % 250 ? 1 + (uint32_t)below(&now, 20) : 90, 1};
        uint32_t source_size[3] = {[2] = 2};
        dc_action_blit *blit = &add_action(&now, DC_ACTION_BLIT)->blit;
        choose_blit(&now, size, source_size, blit);
        blit->filter = is_integer ? DC_FILTER_NEAREST : (dc_filter)below(&now, 2);
        add_random_surface(now.scene, &now.random, DC_SURFACE_2D, formats[0], size, false);
        add_random_surface(now.scene, &now.random, DC_SURFACE_2D_ARRAY, formats[!is_integer],
                           source_size, false);
        take_actions(&now);

        const dc_surface *surfaces = now.scene->passes->surfaces;
        dc_sampling sampling = dc_sampling_create(1);
        sampling.magnify = blit->filter;
        sampling.wrap[0] = sampling.wrap[1] = DC_WRAP_CLAMP;
        sampling.skips_srgb_decode = !blit->converts_srgb;
        for (uint32_t number = 0; number < size[0] * size[1]; number++) {
            const int32_t pixel[2] = {(int32_t)(number % size[0]), (int32_t)(number / size[0])};
            slow_lookup lookup = {&surfaces[1], &sampling, .coordinates[2] = 1, .lod = -0.25,
                                  .gathered = -1};
            bool is_written = is_in_box(blit->area, pixel[0], pixel[1]);
            for (int axis = 0; axis < 2; axis++) {
                const int32_t *from = blit->source + axis;
                const int32_t *to = blit->destination + axis;
                const double along = (pixel[axis] + 0.5 - to[0]) / (to[2] - to[0]);
                const double at =
                    (from[0] + along * (from[2] - from[0]) + 1e-9) / source_size[axis];
                is_written &= along > 0 && along < 1 && at >= 0 && at < 1 && from[0] != from[2];
                lookup.coordinates[axis] = at;
            }
            double expected[4];
            read_held_texel(formats[0], surfaces[0].levels[0].texels, number, false, expected);
            if (!is_written || slow_look_up(&lookup, expected)) {
                const double slack = (blit->filter == DC_FILTER_LINEAR ? 0.008 : 3e-4) *
                                     (formats[0]->srgb && blit->converts_srgb ? 13 : 1);
                assert_texel(&now, 0, number, expected, is_written && blit->converts_srgb, slack);
            }
        }
    }
    end_trials(&now);
}

TEST(clears_keep_to_their_box_and_masks) {
    trial now = {0};
    for (uint32_t seed = 0; seed < 500; seed++) {
        begin_trial(&now, seed);
        const uint32_t size[3] = {1 + (uint32_t)below(&now, 70), 1 + (uint32_t)below(&now, 20), 2};
        const size_t area = (size_t)size[0] * size[1];
        const dc_texel_format *format = random_color_format(&now.random);
        add_random_surface(now.scene, &now.random, DC_SURFACE_MULTISAMPLE_ARRAY, format, size,
                           false);
        add_random_surface(now.scene, &now.random, DC_SURFACE_2D_ARRAY,
                           dc_texel_format_named("depth24_stencil8"), size, false);
        dc_surface *surfaces = now.scene->passes->surfaces;
        surfaces[0].samples = 4;
        dc_action_clear *clear = &add_action(&now, DC_ACTION_CLEAR)->clear;
        *clear = (dc_action_clear){
            dc_target_create(),
            random_box(&now),
            {0x3e000000, 0x3f000000, 0xbe000000, 0x3f400000},
            0.25F,
            0x5a,
            below(&now, 2) ? 255 : 15,
            {(uint8_t)(below(&now, 2) || format->bits[0] == 9 ? 15 : below(&now, 16))},
            true};
        clear->target.colors[0] = (dc_attachment){0, 0, 1};
        clear->target.depth = clear->target.stencil = (dc_attachment){1, 0, 1};
        take_actions(&now);
        for (size_t number = 0; number < 8 * area; number++) {
            const size_t stored = number % (2 * area);
            const bool is_cleared =
                stored >= area && is_in_box(clear->area, (int32_t)(number % size[0]),
                                            (int32_t)(number % area / size[0]));
            double old[4];
            double expected[4];
            read_held_texel(format, surfaces[0].levels[0].texels, stored, true, old);
            read_held_texel(&(dc_texel_format){.layout = DC_TEXELS_RGBA32, .kind = format->kind},
                            clear->color, 0, false, expected);
            for (int i = 0; i < 4; i++) {
                expected[i] = is_cleared && clear->color_masks[0] >> i & 1 ? expected[i] : old[i];
            }
            assert_texel(&now, 0, number, expected, true, 5e-5);
            const dc_surface_level *before = surfaces[1].levels;
            const dc_storage_level *after = now.storages.items[1].levels;
            const int mask = is_cleared ? clear->stencil_mask : 0;
            assert_int_equal(after->stencil[stored],
                             (before->stencil[stored] & ~mask) | (0x5a & mask));
            assert_true(
                ((const float *)after->texels)[stored] ==
                (is_cleared ? 4194304 / 16777215.0F : ((const float *)before->texels)[stored]));
        }
    }
    end_trials(&now);
}

TEST(each_mipmap_is_the_level_before_filtered) {
    trial now = {0};
    for (uint32_t seed = 0; seed < 300; seed++) {
        begin_trial(&now, seed);
        const dc_surface_kind kind = seed % 2 ? DC_SURFACE_3D : DC_SURFACE_2D_ARRAY;
        const dc_texel_format *format = random_color_format(&now.random);
        const uint32_t size[3] = {2 + (uint32_t)below(&now, 20), 1 + (uint32_t)below(&now, 20),
                                  1 + (uint32_t)below(&now, 5)};
        add_random_surface(now.scene, &now.random, kind,
                           dc_format_is_integer(format) ? dc_texel_format_named("rgba8") : format,
                           size, true);
        dc_surface made = now.scene->passes->surfaces[0];
        add_action(&now, DC_ACTION_MIPMAPS)->mipmaps =
            (dc_action_mipmaps){0, 0, made.level_count - 1};
        take_actions(&now);
        dc_sampling sampling = dc_sampling_create(0);
        sampling.wrap[0] = sampling.wrap[1] = sampling.wrap[2] = DC_WRAP_CLAMP;
        for (uint32_t level = 1; level < made.level_count; level++, sampling.base_level++) {
            made.levels[level - 1].texels = now.storages.items->levels[level - 1].texels;
            const dc_surface_level *small = &made.levels[level];
            for (uint32_t number = 0; number < small->width * small->height * small->layers;
                 number++) {
                const uint32_t row = number / small->width;
                const uint32_t layer = row / small->height;
                const slow_lookup lookup = {
                    &made,
                    &sampling,
                    {(number % small->width + 0.5) / small->width,
                     (row % small->height + 0.5) / small->height,
                     kind == DC_SURFACE_3D ? (layer + 0.5) / small->layers : layer},
                    .gathered = -1};
                double expected[4];
                slow_look_up(&lookup, expected);
                assert_texel(&now, level, number, expected, true, made.format->srgb ? 0.02 : 0.008);
            }
        }
    }
    end_trials(&now);
}

TEST(the_picture_is_resolved_flipped_and_opaque) {
    static const char *const FORMATS[] = {"rgba8", "rgba32f"};
    dc_error error;
    trial now = {0};
    for (uint32_t i = 0; i < DC_COUNT(FORMATS); i++) {
        begin_trial(&now, i);
        now.scene->height = 2;
        const dc_texel_format *format = dc_texel_format_named(FORMATS[i]);
        add_random_surface(now.scene, &now.random, DC_SURFACE_MULTISAMPLE, format,
                           (uint32_t[]){1, 2, 1}, false);
        now.scene->passes->surfaces->samples = 4;
        now.scene->passes->opaque = true;
        assert_ok(dc_storages_reset(&now.storages, now.scene, NULL, &error));
        /* One sample of the bottom pixel is white. */
        uint8_t *texels =
            memset(now.storages.items->levels->texels, 0, 8 * (size_t)dc_texel_size(format));
        memcpy(texels + 4 * (size_t)dc_texel_size(format),
               i ? (void *)(float[]){1, 1, 1, 1} : (void *)&(uint32_t){UINT32_MAX},
               dc_texel_size(format));
        uint8_t pixels[8];
        KERNEL_FOR(read_picture, dc_isa_name(0))
        (&now.storages, now.scene, NULL, &(dc_image){1, 2, pixels});
        assert_memory_equal(pixels, ((uint8_t[]){0, 0, 0, 255, 64, 64, 64, 255}), sizeof pixels);
    }
    end_trials(&now);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blits_take_each_pixel_from_its_place_in_the_source),
        cmocka_unit_test(clears_keep_to_their_box_and_masks),
        cmocka_unit_test(each_mipmap_is_the_level_before_filtered),
        cmocka_unit_test(the_picture_is_resolved_flipped_and_opaque),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
