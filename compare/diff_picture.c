#include "compare/diff_picture.h"

#include "base/memory.h"
#include "base/png.h"

#include <stdlib.h>
#include <string.h>

/* Eight greys are enough to show where one is, and they compress quickly. */
enum {
    GREYS = 8,
    WRONG = GREYS,
    HALO,
    FRAME,
    IGNORED
};

static const uint8_t palette[][3] = {
    {178, 178, 178},          {189, 189, 189},         {200, 200, 200},
    {211, 211, 211},          {222, 222, 222},         {233, 233, 233},
    {244, 244, 244},          {255, 255, 255},         [WRONG] = {224, 0, 32},
    [HALO] = {255, 150, 150}, [FRAME] = {255, 140, 0}, [IGNORED] = {170, 200, 240},
};

typedef struct canvas {
    uint8_t *colors; /* in the palette */
    uint32_t width, height;
} canvas;

/* The unit of the frames' sizes, so that they still show when a large picture is scaled down. */
static uint32_t line_width(uint32_t width, uint32_t height) {
    return 1 + DC_MAX(width, height) / 800;
}

static bool within_reach(dc_region a, dc_region b, uint32_t reach) {
    return a.x < b.x + b.width + reach && b.x < a.x + a.width + reach &&
           a.y < b.y + b.height + reach && b.y < a.y + a.height + reach;
}

/* Joins `run` with every group that it reaches. False if there is no room for another group. */
static bool add_run(dc_region groups[DC_MOST_SPOTS], size_t *count, dc_region run, uint32_t reach) {
    for (size_t i = 0; i < *count;) {
        if (within_reach(groups[i], run, reach)) {
            dc_region_include(&run, groups[i]);
            groups[i] = groups[--*count];
            i = 0;
        } else {
            i++;
        }
    }
    if (*count == DC_MOST_SPOTS) {
        return false;
    }
    groups[(*count)++] = run;
    return true;
}

static dc_region padded(dc_region region, uint32_t margin, uint32_t width, uint32_t height) {
    const uint32_t x = region.x - DC_MIN(region.x, margin);
    const uint32_t y = region.y - DC_MIN(region.y, margin);
    return (dc_region){x, y, DC_MIN(region.x + region.width + margin, width) - x,
                       DC_MIN(region.y + region.height + margin, height) - y};
}

size_t dc_find_spots(const uint8_t *mask, uint32_t width, uint32_t height,
                     dc_region spots[DC_MOST_SPOTS]) {
    const uint32_t margin = 6 * line_width(width, height);
    size_t count = 0;
    for (uint32_t y = 0; y < height; y++) {
        const uint8_t *row = mask + (size_t)y * width;
        for (const uint8_t *start = memchr(row, 1, width); start;) {
            const uint8_t *end = start + 1;
            /* Gaps that narrow would be joined anyway. */
            for (const uint8_t *last;
                 (last = memrchr(end, 1, DC_MIN(margin, (size_t)(row + width - end))));) {
                end = last + 1;
            }
            const dc_region run = {(uint32_t)(start - row), y, (uint32_t)(end - start), 1};
            if (!add_run(spots, &count, run, 2 * margin)) {
                return 0;
            }
            start = memchr(end, 1, (size_t)(row + width - end));
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const dc_region frame = padded(spots[i], margin, width, height);
        if (frame.width < width || frame.height < height) {
            spots[kept++] = frame;
        }
    }
    return kept;
}

static void fill(canvas picture, dc_region region, uint8_t color) {
    const uint64_t right = DC_MIN((uint64_t)region.x + region.width, picture.width);
    const uint64_t bottom = DC_MIN((uint64_t)region.y + region.height, picture.height);
    for (size_t y = region.y; y < bottom && region.x < right; y++) {
        memset(picture.colors + y * picture.width + region.x, color, right - region.x);
    }
}

static void draw_frame(canvas picture, dc_region spot) {
    const uint32_t line = line_width(picture.width, picture.height);
    const uint32_t right = spot.x + spot.width - DC_MIN(line, spot.width);
    const uint32_t bottom = spot.y + spot.height - DC_MIN(line, spot.height);
    fill(picture, (dc_region){spot.x, spot.y, spot.width, line}, FRAME);
    fill(picture, (dc_region){spot.x, bottom, spot.width, line}, FRAME);
    fill(picture, (dc_region){spot.x, spot.y, line, spot.height}, FRAME);
    fill(picture, (dc_region){right, spot.y, line, spot.height}, FRAME);
}

static void fade(const uint8_t *restrict pixels, size_t area, uint8_t *restrict greys) {
    for (size_t i = 0; i < area; i++) {
        uint32_t pixel;
        memcpy(&pixel, pixels + i * 4, 4);
        const uint32_t four_lumas = (pixel & 255) + 2 * (pixel >> 8 & 255) + (pixel >> 16 & 255);
        greys[i] = (uint8_t)(four_lumas / (4 * 256 / GREYS));
    }
}

/* Scattered pixels would vanish when the picture is scaled down. */
static void draw_halos(canvas picture, const uint8_t *mask) {
    enum {
        SPARSE_BELOW_ONE_IN = 200
    };
    const size_t area = (size_t)picture.width * picture.height;
    size_t count = 0;
    for (size_t i = 0; i < area; i++) {
        count += mask[i];
    }
    const uint32_t reach = line_width(picture.width, picture.height);
    for (uint32_t y = 0; count < area / SPARSE_BELOW_ONE_IN && y < picture.height; y++) {
        const uint8_t *row = mask + (size_t)y * picture.width;
        for (const uint8_t *at = row; (at = memchr(at, 1, picture.width - (size_t)(at - row)));
             at++) {
            const dc_region pixel = {(uint32_t)(at - row), y, 1, 1};
            fill(picture, padded(pixel, reach, picture.width, picture.height), HALO);
        }
    }
}

static void mark(canvas picture, const uint8_t *restrict mask) {
    dc_region spots[DC_MOST_SPOTS];
    const size_t count = dc_find_spots(mask, picture.width, picture.height, spots);
    for (size_t i = 0; i < count; i++) {
        draw_frame(picture, spots[i]);
    }
    draw_halos(picture, mask);
    for (size_t i = 0; i < (size_t)picture.width * picture.height; i++) {
        picture.colors[i] = mask[i] ? WRONG : picture.colors[i];
    }
}

bool dc_diff_picture_write(const char *path, const dc_image *image, const uint8_t *mask,
                           const dc_diff_options *options, dc_error *error) {
    const canvas picture = {dc_allocate_to_fill(dc_image_area(image), error), image->width,
                            image->height};
    if (!picture.colors) {
        return false;
    }
    fade(image->pixels, dc_image_area(image), picture.colors);
    for (size_t i = 0; options && i < options->ignored_count; i++) {
        fill(picture, options->ignored[i], IGNORED);
    }
    if (mask) {
        mark(picture, mask);
    }
    const bool ok = dc_png_write_indexed(path, picture.colors, picture.width, picture.height,
                                         palette, DC_COUNT(palette), error);
    free(picture.colors);
    return ok;
}
