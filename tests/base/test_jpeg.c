#include "base/jpeg.h"
#include "base/random.h"
#include "tests/support/testing.h"

#include <stdio.h>

#include <jpeglib.h>

enum {
    SIDE = 32,
    JFIF_MAJOR_AT = 11,
    AFTER_JFIF = 20,
    ROOM = 8192
};

typedef struct file {
    uint8_t data[ROOM];
    size_t size;
} file;

static file noise(void) {
    file made;
    struct jpeg_error_mgr messages;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&messages)};
    jpeg_create_compress(&jpeg);
    uint8_t *data = made.data;
    unsigned long size = ROOM;
    jpeg_mem_dest(&jpeg, &data, &size);
    jpeg.image_width = jpeg.image_height = SIDE;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    dc_random random = {1};
    for (int y = 0; y < SIDE; y++) {
        uint8_t row[SIDE * 3];
        for (size_t i = 0; i < sizeof row; i++) {
            row[i] = (uint8_t)dc_random_below(&random, 256);
        }
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    made.size = size;
    return made;
}

static file with_bytes(file changed, size_t at, uint8_t value, size_t count) {
    memmove(changed.data + at + count, changed.data + at, changed.size - at);
    memset(changed.data + at, value, count);
    changed.size += count;
    return changed;
}

/* A file that decodes must have the pixels of the whole one. */
static bool decodes(file changed) {
    const file whole = noise();
    dc_error error;
    dc_image images[2];
    assert_ok(dc_jpeg_decode(whole.data, whole.size, &images[0], &error));
    const bool ok = dc_jpeg_decode(changed.data, changed.size, &images[1], &error);
    assert_int_equal(ok, dc_images_equal(&images[0], &images[1]));
    dc_image_free(&images[0]);
    dc_image_free(&images[1]);
    return ok;
}

TEST(flaws_that_touch_no_pixel_are_forgiven) {
    file changed = noise();
    changed.data[JFIF_MAJOR_AT] = 2;
    assert_true(decodes(changed));
    assert_true(decodes(with_bytes(changed, AFTER_JFIF, 7, 3)));
    assert_true(decodes(with_bytes(changed, changed.size - 2, 0, 40)));
    assert_true(decodes(with_bytes(changed, changed.size, 7, 40)));
}

TEST(damage_is_refused_even_after_a_harmless_flaw) {
    const file flawed = with_bytes(noise(), AFTER_JFIF, 7, 3);
    assert_false(decodes(with_bytes(flawed, flawed.size - 300, 7, 200)));
    for (file cut = flawed; cut.size > 50;) {
        cut.size -= 50;
        assert_false(decodes(cut));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flaws_that_touch_no_pixel_are_forgiven),
        cmocka_unit_test(damage_is_refused_even_after_a_harmless_flaw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
