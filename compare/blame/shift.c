#include "compare/blame/shift.h"

#include "base/memory.h"

#define MOST_SHIFT 4
#define MOST_AREA 1024U

/* In levels: a gradient is sampled elsewhere after a shift by a fraction of a pixel. */
#define SAME_COLOR 4U

/* Scores are in quarters. A right pixel where the suspect should now show counts little against a
 * shift if another instance is there, which may be in front. */
#define WHOLE 4

/* The image's area for a place outside it. */
static size_t position(const dc_inquiry *inquiry, int64_t x, int64_t y) {
    const dc_image *image = inquiry->image;
    const bool inside = x >= 0 && y >= 0 && x < image->width && y < image->height;
    return inside ? (size_t)(y * image->width + x) : dc_image_area(image);
}

static bool belongs(const dc_inquiry *inquiry, const dc_suspect *suspect, size_t at) {
    return at < dc_image_area(inquiry->image) &&
           dc_same_instance(inquiry->verdict->ids[at], suspect->id);
}

static int score_arrival(const dc_inquiry *inquiry, const dc_suspect *suspect, size_t from,
                         size_t to) {
    const dc_verdict *verdict = inquiry->verdict;
    if (to == dc_image_area(inquiry->image)) {
        return 0;
    }
    if (dc_gap_to_color(inquiry, to, verdict->reference->pixels + 4 * from, true) <= SAME_COLOR) {
        return verdict->wrong[to] ? WHOLE : 0;
    }
    return verdict->ids[to].part == DC_NO_PART || belongs(inquiry, suspect, to) ? -WHOLE / 2 : -1;
}

static int score_shift(const dc_inquiry *inquiry, const dc_suspect *suspect, int right, int down) {
    int score = 0;
    for (int64_t y = suspect->seen.top; y <= suspect->seen.bottom; y++) {
        for (int64_t x = suspect->seen.left; x <= suspect->seen.right; x++) {
            const size_t at = position(inquiry, x, y);
            if (!belongs(inquiry, suspect, at)) {
                continue;
            }
            score += score_arrival(inquiry, suspect, at, position(inquiry, x + right, y + down));
            if (!belongs(inquiry, suspect, position(inquiry, x - right, y - down))) {
                score += inquiry->verdict->wrong[at] ? WHOLE : -1;
            }
        }
    }
    return score;
}

uint32_t dc_best_shift(const dc_inquiry *inquiry, const dc_suspect *suspect) {
    const dc_pixel_box *box = &suspect->seen;
    if (!box->count || (box->right - box->left + 1) * (box->bottom - box->top + 1) > MOST_AREA) {
        return 0;
    }
    int best = 0;
    for (int down = -MOST_SHIFT; down <= MOST_SHIFT; down++) {
        for (int right = -MOST_SHIFT; right <= MOST_SHIFT; right++) {
            const int score = score_shift(inquiry, suspect, right, down);
            best = DC_MAX(best, score);
        }
    }
    return (uint32_t)(best + WHOLE / 2) / WHOLE;
}
