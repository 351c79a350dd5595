#include "base/png.h"
#include "base/random.h"
#include "tests/support/testing.h"

#include <spng.h>

enum {
    WIDTH = 13,
    HEIGHT = 9
};

static uint8_t grey_at(size_t pixel) {
    return (uint8_t)(pixel * 37);
}

static spng_ctx *open_encoder(struct spng_ihdr header) {
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_ihdr(encoder, &header);
    return encoder;
}

static dc_bytes finish(spng_ctx *encoder, const uint8_t *rows, size_t size) {
    int status = spng_encode_image(encoder, rows, size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    assert_int_equal(status, 0);
    dc_bytes png;
    png.data = spng_get_png_buffer(encoder, &png.size, &status);
    spng_ctx_free(encoder);
    return png;
}

/* One grey picture in any layout, with a gamma chunk that must not be applied. */
static dc_bytes encode_as(uint8_t color_type, size_t channels, uint8_t depth, uint8_t interlace) {
    uint8_t rows[WIDTH * HEIGHT * 8];
    const size_t pixel_size = channels * depth / 8;
    for (size_t i = 0; i < pixel_size * WIDTH * HEIGHT; i++) {
        const bool is_alpha = channels % 2 == 0 && i % pixel_size * 8 / depth == channels - 1;
        rows[i] = is_alpha ? 255 : grey_at(i / pixel_size);
    }
    struct spng_plte palette = {.n_entries = 256};
    for (int i = 0; i < 256; i++) {
        palette.entries[i] = (struct spng_plte_entry){(uint8_t)i, (uint8_t)i, (uint8_t)i, 0};
    }
    spng_ctx *encoder =
        open_encoder((struct spng_ihdr){WIDTH, HEIGHT, depth, color_type, 0, 0, interlace});
    assert_int_equal(spng_set_gama(encoder, 1.0), 0);
    if (color_type == SPNG_COLOR_TYPE_INDEXED) {
        spng_set_plte(encoder, &palette);
    }
    return finish(encoder, rows, pixel_size * WIDTH * HEIGHT);
}

TEST(every_layout_gives_the_same_pixels) {
    static const uint8_t layouts[][3] = {{0, 1, 8}, {0, 1, 16}, {2, 3, 8}, {2, 3, 16}, {3, 1, 8},
                                         {4, 2, 8}, {4, 2, 16}, {6, 4, 8}, {6, 4, 16}};
    for (size_t i = 0; i < 2 * sizeof layouts / sizeof *layouts; i++) {
        const uint8_t *layout = layouts[i / 2];
        const dc_bytes png = encode_as(layout[0], layout[1], layout[2], i % 2);
        dc_error error;
        dc_image image;
        assert_ok(dc_png_decode(png.data, png.size, &image, &error));
        for (size_t pixel = 0; pixel < dc_image_area(&image); pixel++) {
            const uint8_t grey = grey_at(pixel);
            assert_memory_equal(image.pixels + pixel * 4, ((uint8_t[]){grey, grey, grey, 255}), 4);
        }
        assert_true(dc_png_is_intact(png.data, png.size));
        assert_false(dc_png_is_by_drawcheck(png.data, png.size));
        dc_image_free(&image);
        free(png.data);
    }
}

TEST(what_is_written_reads_back_and_any_damage_is_noticed) {
    uint8_t pixels[WIDTH * HEIGHT * 4];
    dc_random random = {3};
    for (size_t i = 0; i < sizeof pixels; i++) {
        pixels[i] = (uint8_t)dc_random_next(&random);
    }
    const dc_image written = {WIDTH, HEIGHT, pixels};
    dc_error error;
    dc_bytes file;
    assert_ok(dc_png_write(scratch_path("a.png"), &written, &error));
    assert_ok(dc_file_read(scratch_path("a.png"), &file, &error));
    assert_true(dc_png_is_intact(file.data, file.size));
    assert_true(dc_png_is_by_drawcheck(file.data, file.size));
    dc_image image;
    assert_ok(dc_png_decode(file.data, file.size, &image, &error));
    assert_true(dc_images_equal(&image, &written));
    dc_image_free(&image);
    for (size_t at = 0; at < file.size; at++) {
        assert_false(dc_png_is_intact(file.data, at));
        assert_false(dc_png_decode(file.data, at, &image, &error));
        file.data[at] ^= 4;
        require(!dc_png_decode(file.data, file.size, &image, &error) ||
                    dc_images_equal(&image, &written),
                "damage at byte %zu went unnoticed", at);
        dc_image_free(&image);
        file.data[at] ^= 4;
    }
    free(file.data);
}

TEST(other_files_are_named_for_what_they_are) {
    dc_error error;
    dc_image image;
    assert_false(dc_png_read(scratch_write("a.png", "version https://git-lfs.github.com/spec/v1\n"),
                             &image, &error));
    assert_contains(error.message, "git lfs pull");
    assert_false(dc_png_read(scratch_write("a.png", "\xff\xd8\xff\xe0"), &image, &error));
    assert_contains(error.message, "JPEG");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_gives_the_same_pixels),
        cmocka_unit_test(what_is_written_reads_back_and_any_damage_is_noticed),

        cmocka_unit_test(other_files_are_named_for_what_they_are),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
