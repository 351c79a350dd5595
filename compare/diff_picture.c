#include "compare/diff_picture.h"

#include "base/memory.h"

#include <string.h>

static const uint8_t wrong_color[4] = {224, 0, 32, 255};
static const uint8_t frame_color[4] = {255, 140, 0, 255};
static const uint8_t ignored_color[4] = {170, 200, 240, 255};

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
            const uint8_t *end = start;
            while (end < row + width && *end) {
                end++;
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

static void fill(dc_image *image, dc_region region, const uint8_t color[4]) {
    const uint64_t right = DC_MIN((uint64_t)region.x + region.width, image->width);
    const uint64_t bottom = DC_MIN((uint64_t)region.y + region.height, image->height);
    for (uint32_t y = region.y; y < bottom; y++) {
        for (uint32_t x = region.x; x < right; x++) {
            memcpy(dc_image_at(image, x, y), color, 4);
        }
    }
}

static void draw_frame(dc_image *image, dc_region spot) {
    const uint32_t line = line_width(image->width, image->height);
    const uint32_t right = spot.x + spot.width - DC_MIN(line, spot.width);
    const uint32_t bottom = spot.y + spot.height - DC_MIN(line, spot.height);
    fill(image, (dc_region){spot.x, spot.y, spot.width, line}, frame_color);
    fill(image, (dc_region){spot.x, bottom, spot.width, line}, frame_color);
    fill(image, (dc_region){spot.x, spot.y, line, spot.height}, frame_color);
    fill(image, (dc_region){right, spot.y, line, spot.height}, frame_color);
}

/* Eight pale greys are enough to show where one is, and they compress quickly. */
static void fade(dc_image *image) {
    uint8_t *pixel = image->pixels;
    for (const uint8_t *end = pixel + dc_image_area(image) * 4; pixel < end; pixel += 4) {
        const uint32_t eighth = (pixel[0] + 2U * pixel[1] + pixel[2]) / 128;
        const uint32_t grey = (178 + 11 * eighth) * 0x010101U | 0xff000000U;
        memcpy(pixel, &grey, 4);
    }
}

void dc_diff_paint(dc_image *image, const uint8_t *mask, const dc_diff_options *options) {
    fade(image);
    for (size_t i = 0; options && i < options->ignored_count; i++) {
        fill(image, options->ignored[i], ignored_color);
    }
    if (!mask) {
        return;
    }
    dc_region spots[DC_MOST_SPOTS];
    const size_t count = dc_find_spots(mask, image->width, image->height, spots);
    for (size_t i = 0; i < count; i++) {
        draw_frame(image, spots[i]);
    }
    const size_t area = dc_image_area(image);
    for (const uint8_t *at = memchr(mask, 1, area); at;) {
        const size_t index = (size_t)(at - mask);
        memcpy(image->pixels + index * 4, wrong_color, 4);
        at = memchr(at + 1, 1, area - index - 1);
    }
}
