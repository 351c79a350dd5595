/* Uploads and compressed blocks, against what the driver makes of the same bytes. */
#include "tests/support/testing.h"

#include "base/memory.h"
#include "gl/context.h"
#include "scene/texels/small_float.h"
#include "tests/support/random_surface.h"

#include <math.h>
#include <stdio.h>

#define LOOK_UP(name) ((__typeof__(name) *)dc_gl_driver_lookup(*state, #name))

static int open_driver(void **state) {
    dc_error error;
    /* llvmpipe's S3TC is an approximation; softpipe has Mesa's plain decoders. */
    setenv("GALLIUM_DRIVER", "softpipe", 1);
    *state = dc_gl_driver_open("osmesa", &error);
    return !*state || !dc_gl_driver_context(*state, DC_GL_COMPATIBILITY, &error);
}

static int close_driver(void **state) {
    dc_gl_driver_close(*state);
    return 0;
}

static uint8_t *add_random_bytes(dc_scene *scene, dc_random *random, size_t size) {
    dc_error error;
    uint32_t index;
    uint8_t *bytes = dc_scene_add_buffer(scene, NULL, size, &index, &error);
    assert_ok(bytes);
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)dc_random_next(random);
    }
    return bytes;
}

/* Against the bound texture. `steps` are of the format's own precision. */
static void assert_as_driver(void **state, dc_scene *scene, const dc_texel_format *format,
                             dc_surface_level level, double steps, const char *source) {
    dc_error error;
    dc_surface surface = {
        .name = "", .format = format, .samples = 1, .level_count = 1, .levels = {level}};
    assert_ok(dc_surface_decode(scene, &surface, &error));
    const size_t count = (size_t)level.width * level.height;
    void *read = dc_allocate(count, 16, &error);
    assert_ok(read);
    dc_texel_format wide = {.layout = DC_TEXELS_RGBA32, .kind = format->kind};
    if (dc_format_is_integer(format)) {
        LOOK_UP(glGetTexImage)
        (GL_TEXTURE_2D, 0, GL_RGBA_INTEGER,
         format->kind == DC_CHANNEL_INT ? GL_INT : GL_UNSIGNED_INT, read);
    } else {
        wide.layout = format->depth_bits ? DC_TEXELS_R32 : DC_TEXELS_RGBA32;
        LOOK_UP(glGetTexImage)
        (GL_TEXTURE_2D, 0, format->depth_bits ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, read);
    }
    /* Mesa stores the denormals of 11-bit floats as zero, as GL allows. */
    const double least = format->gl_internal_format == GL_R11F_G11F_B10F ? 0x1p-14 : 2e-7;
    for (size_t i = 0; i < count; i++) {
        double ours[4];
        double theirs[4];
        double half_step[4];
        read_held_texel(format, surface.levels[0].texels, i, false, ours);
        read_held_texel(&wide, read, i, false, theirs);
        /* Mesa clamps a float depth on only some of its paths. */
        theirs[0] = format->depth_bits ? fmin(fmax(theirs[0], 0), 1) : theirs[0];
        /* The driver gives luminance in red alone, which this spreads. */
        hold_color(format, false, theirs, half_step);
        for (int channel = 0; channel < 4; channel++) {
            require(fabs(ours[channel] - theirs[channel]) <= 2 * steps * half_step[channel] + least,
                    "%s from %s: channel %d of texel %zu is %g, and the driver's is %g",
                    format->name, source, channel, i, ours[channel], theirs[channel]);
        }
    }
    free(read);
}

TEST(random_blocks_decode_as_in_the_driver) {
    dc_random random = {1};
    dc_error error;
    const dc_texel_format *format;
    for (size_t i = 0; (format = dc_texel_format_at(i)); i++) {
        if (format->block_side == 1) {
            continue;
        }
        dc_scene *scene = dc_scene_create(1, 1, &error);
        const size_t size = dc_stored_size(format, 510, 254);
        uint8_t *blocks = add_random_bytes(scene, &random, size);
        /* Drivers differ on an end of -128, which the spec reads as -127. */
        for (size_t at = 0; format->kind == DC_CHANNEL_SNORM && at < size; at++) {
            blocks[at] |= at % 8 < 2 && blocks[at] == 0x80;
        }
        LOOK_UP(glCompressedTexImage2D)
        (GL_TEXTURE_2D, 0, format->gl_internal_format, 510, 254, 0, (GLsizei)size, blocks);
        assert_int_equal(LOOK_UP(glGetError)(), GL_NO_ERROR);
        /* Only S3TC and its kin leave the rounding open. */
        const bool is_exact = strstr(format->name, "bptc") || strstr(format->name, "etc2");
        assert_as_driver(
            state, scene, format,
            (dc_surface_level){.width = 510, .height = 254, .layers = 1, .stored = blocks},
            is_exact ? 0 : 1, "random blocks");
        dc_scene_free(scene);
    }
}

static const GLenum PIXEL_FORMATS[] = {GL_RED,
                                       GL_GREEN,
                                       GL_ALPHA,
                                       GL_RG,
                                       GL_RGB,
                                       GL_BGR,
                                       GL_RGBA,
                                       GL_BGRA,
                                       GL_ABGR_EXT,
                                       GL_LUMINANCE,
                                       GL_LUMINANCE_ALPHA,
                                       GL_RED_INTEGER,
                                       GL_RG_INTEGER,
                                       GL_RGB_INTEGER,
                                       GL_RGBA_INTEGER,
                                       GL_BGRA_INTEGER,
                                       GL_DEPTH_COMPONENT,
                                       GL_DEPTH_STENCIL};
static const GLenum PIXEL_TYPES[] = {GL_UNSIGNED_BYTE,
                                     GL_BYTE,
                                     GL_UNSIGNED_SHORT,
                                     GL_SHORT,
                                     GL_UNSIGNED_INT,
                                     GL_INT,
                                     GL_HALF_FLOAT,
                                     GL_FLOAT,
                                     GL_UNSIGNED_BYTE_3_3_2,
                                     GL_UNSIGNED_BYTE_2_3_3_REV,
                                     GL_UNSIGNED_SHORT_5_6_5,
                                     GL_UNSIGNED_SHORT_5_6_5_REV,
                                     GL_UNSIGNED_SHORT_4_4_4_4,
                                     GL_UNSIGNED_SHORT_4_4_4_4_REV,
                                     GL_UNSIGNED_SHORT_5_5_5_1,
                                     GL_UNSIGNED_SHORT_1_5_5_5_REV,
                                     GL_UNSIGNED_INT_8_8_8_8,
                                     GL_UNSIGNED_INT_8_8_8_8_REV,
                                     GL_UNSIGNED_INT_10_10_10_2,
                                     GL_UNSIGNED_INT_2_10_10_10_REV,
                                     GL_UNSIGNED_INT_10F_11F_11F_REV,
                                     GL_UNSIGNED_INT_5_9_9_9_REV,
                                     GL_UNSIGNED_INT_24_8,
                                     GL_FLOAT_32_UNSIGNED_INT_24_8_REV};

/* Floats are kept finite and small, and depths between 0 and 1. */
static void tame_floats(GLenum gl_format, GLenum type, uint8_t *pixels, size_t size) {
    const bool is_depth = gl_format == GL_DEPTH_COMPONENT || gl_format == GL_DEPTH_STENCIL;
    for (size_t at = 0; at < size; at += 4) {
        uint32_t word;
        memcpy(&word, pixels + at, 4);
        if (type == GL_FLOAT || type == GL_FLOAT_32_UNSIGNED_INT_24_8_REV) {
            word = (word & (is_depth ? 0x00ffffff : 0x81ffffff)) | 0x3e000000;
        }
        word &= type == GL_HALF_FLOAT                     ? 0xbfffbfff
                : type == GL_UNSIGNED_INT_10F_11F_11F_REV ? 0x7fdffbff
                : type == GL_UNSIGNED_INT_5_9_9_9_REV     ? 0x7fffffff
                                                          : UINT32_MAX;
        memcpy(pixels + at, &word, 4);
    }
}

TEST(uploads_convert_as_in_the_driver) {
    enum {
        WIDTH = 260
    };
    dc_random random = {2};
    dc_error error;
    uint32_t compared = 0;
    for (int round = 0; round < 30000; round++) {
        const dc_texel_format *format = dc_texel_format_at(dc_random_below(&random, 100));
        const GLenum gl_format = PIXEL_FORMATS[dc_random_below(&random, DC_COUNT(PIXEL_FORMATS))];
        const GLenum type = PIXEL_TYPES[dc_random_below(&random, DC_COUNT(PIXEL_TYPES))];
        const size_t size = (size_t)WIDTH * dc_gl_pixel_size(gl_format, type);
        /* Mesa reads a signed depth by the rule of GL before 4.2. */
        const bool is_signed = type == GL_BYTE || type == GL_SHORT || type == GL_INT;
        if (format->block_side > 1 || format->gl_format == GL_STENCIL_INDEX ||
            (format->depth_bits && is_signed)) {
            continue;
        }
        dc_scene *scene = dc_scene_create(1, 1, &error);
        uint8_t *pixels = add_random_bytes(scene, &random, size ? size : 1);
        uint8_t *stored = add_random_bytes(scene, &random, dc_stored_size(format, WIDTH, 1));
        tame_floats(gl_format, type, pixels, size);
        LOOK_UP(glTexImage2D)
        (GL_TEXTURE_2D, 0, (GLint)format->gl_internal_format, WIDTH, 1, 0, gl_format, type,
         size ? pixels : NULL);
        if (LOOK_UP(glGetError)() == GL_NO_ERROR) {
            /* Mesa narrows a signed value by dropping bits, which may cost two steps. */
            char source[32];
            snprintf(source, sizeof source, "0x%04X of 0x%04X", gl_format, type);
            assert_ok(dc_pixels_store(format, gl_format, type, pixels, WIDTH, stored, &error));
            assert_as_driver(
                state, scene, format,
                (dc_surface_level){.width = WIDTH, .height = 1, .layers = 1, .stored = stored},
                format->kind == DC_CHANNEL_SNORM ? 2 : 1, source);
            compared++;
        }
        dc_scene_free(scene);
    }
    assert_true(compared > 3000);
}

TEST(each_format_is_found_by_its_names) {
    const dc_texel_format *format;
    for (size_t i = 0; (format = dc_texel_format_at(i)); i++) {
        assert_ptr_equal(dc_texel_format_named(format->name), format);
        assert_ptr_equal(dc_texel_format_of_gl(format->gl_internal_format, GL_FLOAT), format);
        assert_true(format->block_side > 1 ||
                    dc_gl_pixel_size(format->gl_format, format->gl_type) == format->block_bytes);
    }
    assert_string_equal(dc_texel_format_of_gl(GL_RGBA, 0)->name, "rgba8");
    assert_string_equal(dc_texel_format_of_gl(GL_RGBA, 0x8D61)->name, "rgba16f");
    assert_string_equal(dc_texel_format_of_gl(GL_LUMINANCE, GL_FLOAT)->name, "luminance32f");
    assert_string_equal(dc_texel_format_of_gl(GL_RGB, GL_UNSIGNED_SHORT_5_6_5)->name, "rgb565");
    assert_null(dc_texel_format_of_gl(0, 0));
    assert_null(dc_texel_format_named("rgba9"));
}

TEST(each_half_float_comes_back_as_it_was) {
    for (uint32_t bits = 0; bits <= 0x7c00; bits++) {
        assert_int_equal(dc_small_float_encode(dc_half_decode(bits), 10), bits);
    }
    assert_int_equal(dc_small_float_encode(1 + 0x1p-11F, 10), 0x3c00);
    assert_int_equal(dc_small_float_encode(1 + 0x3p-11F, 10), 0x3c02);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_blocks_decode_as_in_the_driver),
        cmocka_unit_test(uploads_convert_as_in_the_driver),
        cmocka_unit_test(each_format_is_found_by_its_names),
        cmocka_unit_test(each_half_float_comes_back_as_it_was),
    };
    return cmocka_run_group_tests(tests, open_driver, close_driver);
}
