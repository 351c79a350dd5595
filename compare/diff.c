#include "compare/diff.h"

#include "base/memory.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The pixels that memcmp passes over at once, and the bits of a uint32_t. */
#define SPAN 32U

/* How the actual image is read: as it is, or with a suspected change undone. */
typedef struct reading {
    bool flipped, mirrored, swapped, without_alpha;
} reading;

static const struct {
    const char *id, *text;
    reading undo;
} causes[DC_DIFF_CAUSE_COUNT] = {
    [DC_DIFF_SIZE] = {"size-mismatch", NULL, {0}},
    [DC_DIFF_ALPHA_ONLY] = {"alpha-only",
                            "only alpha differs: the colours match (--ignore-alpha passes this)",
                            {.without_alpha = true}},
    [DC_DIFF_FLIPPED] = {"image-flipped",
                         "the image is flipped upside down: glReadPixels gives the bottom row "
                         "first, and a PNG starts with the top row",
                         {.flipped = true}},
    [DC_DIFF_MIRRORED] = {"image-mirrored",
                          "the image is flipped left to right",
                          {.mirrored = true}},
    [DC_DIFF_RED_BLUE_SWAPPED] = {"red-blue-swapped",
                                  "red and blue are swapped: BGRA pixels were saved as RGBA",
                                  {.swapped = true}},
    [DC_DIFF_FLIPPED_AND_SWAPPED] = {"flipped-and-swapped",
                                     "the image is flipped upside down, and red and blue are "
                                     "swapped",
                                     {.flipped = true, .swapped = true}},
    [DC_DIFF_BLANK] = {"blank", "the image is blank: every pixel has the same colour", {0}},
};

typedef struct comparison {
    const dc_image *expected, *actual;
    const dc_diff_options *options;
    reading reading;
} comparison;

/* In levels, between a pixel of the expected image and one of the actual image. */
static inline uint32_t distance(const comparison *pair, uint32_t expected_x, uint32_t expected_y,
                                uint32_t x, uint32_t y) {
    const reading how = pair->reading;
    const uint8_t *want = dc_image_at(pair->expected, expected_x, expected_y);
    const uint8_t *have = dc_image_at(pair->actual, how.mirrored ? pair->actual->width - 1 - x : x,
                                      how.flipped ? pair->actual->height - 1 - y : y);
    const int red = abs(want[0] - have[how.swapped ? 2 : 0]);
    const int green = abs(want[1] - have[1]);
    const int blue = abs(want[2] - have[how.swapped ? 0 : 2]);
    const int alpha = how.without_alpha ? 0 : abs(want[3] - have[3]);
    return (uint32_t)DC_MAX(DC_MAX(red, green), DC_MAX(blue, alpha));
}

/* Both ways round, or an object thinner than the tolerance could come or go unnoticed. */
static bool matches_nearby(const comparison *pair, uint32_t x, uint32_t y) {
    const uint32_t reach = pair->options->position_tolerance;
    const uint32_t levels = pair->options->color_tolerance;
    const uint32_t right = DC_MIN(x + reach, pair->actual->width - 1);
    const uint32_t bottom = DC_MIN(y + reach, pair->actual->height - 1);
    bool expected_found = false;
    bool actual_found = false;
    for (uint32_t near_y = y - DC_MIN(y, reach); near_y <= bottom; near_y++) {
        for (uint32_t near_x = x - DC_MIN(x, reach); near_x <= right; near_x++) {
            expected_found = expected_found || distance(pair, x, y, near_x, near_y) <= levels;
            actual_found = actual_found || distance(pair, near_x, near_y, x, y) <= levels;
            if (expected_found && actual_found) {
                return true;
            }
        }
    }
    return false;
}

bool dc_diff_ignores(const dc_diff_options *options, uint32_t x, uint32_t y) {
    for (size_t i = 0; i < options->ignored_count; i++) {
        const dc_region *region = &options->ignored[i];
        if (x >= region->x && x - region->x < region->width && y >= region->y &&
            y - region->y < region->height) {
            return true;
        }
    }
    return false;
}

/* In levels; 0 if the options excuse it. */
static inline uint32_t difference_at(const comparison *pair, uint32_t x, uint32_t y) {
    const dc_diff_options *options = pair->options;
    const uint32_t exact = distance(pair, x, y, x, y);
    const uint32_t levels = exact > options->color_tolerance ? exact : 0;
    const bool excused = (options->ignored_count && levels && dc_diff_ignores(options, x, y)) ||
                         (options->position_tolerance && levels && matches_nearby(pair, x, y));
    return excused ? 0 : levels;
}

static bool all_match(const comparison *pair) {
    for (uint32_t y = 0; y < pair->actual->height; y++) {
        for (uint32_t x = 0; x < pair->actual->width; x++) {
            if (difference_at(pair, x, y)) {
                return false;
            }
        }
    }
    return true;
}

static dc_diff_cause find_cause(comparison pair) {
    for (dc_diff_cause cause = DC_DIFF_ALPHA_ONLY; cause < DC_DIFF_BLANK; cause++) {
        pair.reading = causes[cause].undo;
        pair.reading.without_alpha |= pair.options->ignore_alpha;
        if (all_match(&pair)) {
            return cause;
        }
    }
    return dc_image_is_blank(pair.actual) && !dc_image_is_blank(pair.expected)
               ? DC_DIFF_BLANK
               : DC_DIFF_UNEXPLAINED;
}

void dc_region_include(dc_region *region, dc_region other) {
    if (!region->width) {
        *region = other;
    }
    const uint32_t right = DC_MAX(region->x + region->width, other.x + other.width);
    const uint32_t bottom = DC_MAX(region->y + region->height, other.y + other.height);
    region->x = DC_MIN(region->x, other.x);
    region->y = DC_MIN(region->y, other.y);
    region->width = right - region->x;
    region->height = bottom - region->y;
}

/* difference_at for each pixel, before regions and neighbours, in loops that vectorize. */
static void measure_span(const comparison *pair, dc_region span, uint8_t levels[SPAN]) {
    const uint8_t *want = dc_image_at(pair->expected, span.x, span.y);
    const uint8_t *have = dc_image_at(pair->actual, span.x, span.y);
    uint8_t gaps[SPAN * 4] = {0};
    for (size_t i = 0; i < (size_t)span.width * 4; i++) {
        gaps[i] = (uint8_t)(DC_MAX(want[i], have[i]) - DC_MIN(want[i], have[i]));
    }
    const uint8_t alpha_mask = pair->reading.without_alpha ? 0 : UINT8_MAX;
    const uint8_t tolerance = (uint8_t)DC_MIN(pair->options->color_tolerance, UINT8_MAX);
    for (size_t i = 0; i < SPAN; i++) {
        const uint8_t alpha = gaps[4 * i + 3] & alpha_mask;
        const uint8_t red_green = DC_MAX(gaps[4 * i], gaps[4 * i + 1]);
        const uint8_t blue_alpha = DC_MAX(gaps[4 * i + 2], alpha);
        const uint8_t gap = DC_MAX(red_green, blue_alpha);
        levels[i] = gap > tolerance ? gap : 0;
    }
}

static bool compare_span(comparison pair, dc_region span, dc_diff *diff, dc_error *error) {
    uint8_t levels[SPAN];
    measure_span(&pair, span, levels);
    const bool has_excuses = pair.options->ignored_count || pair.options->position_tolerance;
    for (uint32_t i = 0; has_excuses && i < span.width; i++) {
        levels[i] = levels[i] ? (uint8_t)difference_at(&pair, span.x + i, span.y) : 0;
    }
    uint32_t different = 0; /* a bit for each pixel */
    uint32_t largest = diff->largest_difference;
    for (uint32_t i = 0; i < SPAN; i++) {
        different |= (uint32_t)(levels[i] != 0) << i;
        largest = DC_MAX(largest, levels[i]);
    }
    if (!different) {
        return true;
    }
    if (!diff->mask && !(diff->mask = dc_allocate(dc_image_area(pair.actual), 1, error))) {
        return false;
    }
    uint8_t *mask = diff->mask + (size_t)span.y * pair.actual->width + span.x;
    for (uint32_t i = 0; i < span.width; i++) {
        mask[i] = levels[i] != 0;
    }
    diff->different_pixels += (uint64_t)__builtin_popcount(different);
    diff->largest_difference = largest;
    const uint32_t first = (uint32_t)__builtin_ctz(different);
    const uint32_t end = SPAN - (uint32_t)__builtin_clz(different);
    dc_region_include(&diff->bounds, (dc_region){span.x + first, span.y, end - first, 1});
    return true;
}

bool dc_diff_images(const dc_image *expected, const dc_image *actual,
                    const dc_diff_options *options, dc_diff *diff, dc_error *error) {
    *diff = (dc_diff){0};
    if (expected->width != actual->width || expected->height != actual->height) {
        diff->cause = DC_DIFF_SIZE;
        diff->different_pixels = DC_MAX(dc_image_area(expected), dc_image_area(actual));
        return true;
    }
    static const dc_diff_options exact = {0};
    options = options ? options : &exact;
    const comparison pair = {expected, actual, options, {.without_alpha = options->ignore_alpha}};
    for (uint32_t y = 0; y < actual->height; y++) {
        for (uint32_t x = 0; x < actual->width; x += SPAN) {
            const dc_region span = {x, y, DC_MIN(SPAN, actual->width - x), 1};
            if (memcmp(dc_image_at(expected, x, y), dc_image_at(actual, x, y),
                       (size_t)span.width * 4) != 0 &&
                !compare_span(pair, span, diff, error)) {
                return false;
            }
        }
    }
    if (diff->different_pixels) {
        diff->cause = find_cause(pair);
    }
    return true;
}

void dc_diff_free(dc_diff *diff) {
    free(diff->mask);
    *diff = (dc_diff){0};
}

const char *dc_diff_cause_id(dc_diff_cause cause) {
    return causes[cause].id;
}

char *dc_diff_describe(const dc_diff *diff, const dc_image *expected, const dc_image *actual,
                       dc_error *error) {
    dc_text text = {0};
    if (diff->cause == DC_DIFF_SIZE) {
        dc_text_print(&text, "size mismatch: the golden is %ux%u and the image is %ux%u",
                      expected->width, expected->height, actual->width, actual->height);
        return dc_text_take(&text, error);
    }
    dc_text_print(&text, "%" PRIu64 " of %zu pixels differ%s, ", diff->different_pixels,
                  dc_image_area(actual), diff->different_pixels == 1 ? "s" : "");
    dc_text_print(&text, "by up to %u level%s, in the %ux%u area at %u,%u",
                  diff->largest_difference, dc_plural(diff->largest_difference), diff->bounds.width,
                  diff->bounds.height, diff->bounds.x, diff->bounds.y);
    if (causes[diff->cause].text) {
        dc_text_print(&text, "\n%s", causes[diff->cause].text);
    }
    return dc_text_take(&text, error);
}

bool dc_image_is_blank(const dc_image *image) {
    return memcmp(image->pixels, image->pixels + 4, (dc_image_area(image) - 1) * 4) == 0;
}
