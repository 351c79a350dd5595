#include "compare/search/framebuffer.h"

#include "base/memory.h"
#include "ref/bounds/framebuffer.h"

#include <stdlib.h>
#include <string.h>

/* Each is "one in so many". */
enum {
    SHOWN_OF_HIDDEN = 64, /* at most, of the bare pixels: some surface may have that colour */
    OTHERS_OF_UNIFORM = 2,
    MIXED_OF_EDGES = 16 /* at least, on either side */
};

#define LEAST_MIXED 4U

/* In levels: across a fainter edge, a mixture is hard to tell from either side. */
#define EDGE_CONTRAST 16

static bool is_bare(const dc_failure *failure, size_t at) {
    return failure->verdict->ids[at].part == DC_NO_PART;
}

static bool has_color(const dc_failure *failure, size_t at, const uint8_t color[4]) {
    return !memcmp(failure->image->pixels + 4 * at, color,
                   failure->options.precision.no_alpha ? 3 : 4);
}

dc_backdrop dc_find_backdrop(const dc_failure *failure) {
    const size_t area = dc_image_area(failure->image);
    dc_backdrop backdrop = {0};
    size_t bare = 0;
    size_t right = 0;
    /* Boyer and Moore's vote: a colour that has a majority is the one left standing. */
    for (size_t at = 0, lead = 0; at < area; at++) {
        if (is_bare(failure, at)) {
            bare++;
            right += !failure->verdict->wrong[at] && dc_gap_to_reference(failure, at) <= 2;
            if (lead == 0) {
                memcpy(backdrop.stored, failure->image->pixels + 4 * at, sizeof backdrop.stored);
            }
            lead = has_color(failure, at, backdrop.stored) ? lead + 1 : lead - 1;
        }
    }
    backdrop.hidden = SHOWN_OF_HIDDEN * right < bare;
    size_t others = 0;
    for (size_t at = 0; backdrop.hidden && at < area; at++) {
        others += is_bare(failure, at) && !has_color(failure, at, backdrop.stored);
    }
    backdrop.uniform = backdrop.hidden && OTHERS_OF_UNIFORM * others < bare;
    const dc_vec4 color = dc_decode_color(dc_vec4_from_bytes(backdrop.stored), &failure->tolerance);
    memcpy(backdrop.color, &color, sizeof backdrop.color);
    if (failure->options.precision.no_alpha) {
        backdrop.color[3] = failure->scene->background[3];
    }
    return backdrop;
}

/* Darker shading also moves the brighter side towards the other, so the two are counted apart. */
typedef struct edge_count {
    uint64_t edges, brighter_mixed, darker_mixed;
} edge_count;

/* Whether a pixel at an edge is wrong, and the next one away from the edge is right. */
static bool is_fringe(const dc_failure *failure, size_t at, size_t across) {
    const size_t beyond = 2 * at - across; /* past the top, it wraps round */
    const uint8_t *wrong = failure->verdict->wrong;
    return wrong[at] && beyond < dc_image_area(failure->image) && !wrong[beyond];
}

static void count_color_edge(const dc_failure *failure, size_t first, size_t second,
                             edge_count *sums) {
    const uint8_t *drawn = failure->verdict->reference->pixels;
    int contrast = 0;
    size_t channel = 0;
    for (size_t i = 0; i < 3; i++) {
        const int step =
            failure->encoded[drawn[4 * first + i]] - failure->encoded[drawn[4 * second + i]];
        if (abs(step) > abs(contrast)) {
            contrast = step;
            channel = i;
        }
    }
    if (abs(contrast) < EDGE_CONTRAST) {
        return;
    }
    const size_t sides[2] = {contrast > 0 ? first : second, contrast > 0 ? second : first};
    const int darkest = failure->encoded[drawn[4 * sides[1] + channel]];
    bool mixed[2];
    for (int i = 0; i < 2; i++) {
        const int rise = failure->image->pixels[4 * sides[i] + channel] - darkest;
        const int margin = abs(contrast) / EDGE_CONTRAST;
        mixed[i] = is_fringe(failure, sides[i], sides[1 - i]) && rise > margin &&
                   rise < abs(contrast) - margin;
    }
    sums->edges++;
    sums->brighter_mixed += mixed[0];
    sums->darker_mixed += mixed[1];
}

/* With its own shading, all that shows is a fainter fringe outside each outline. */
static void count_coverage_edge(const dc_failure *failure, size_t first, size_t second,
                                edge_count *sums) {
    if (is_bare(failure, first) == is_bare(failure, second)) {
        return;
    }
    const size_t outside = is_bare(failure, first) ? first : second;
    const size_t inside = first + second - outside;
    const bool fringe = is_fringe(failure, outside, inside) &&
                        dc_gap_to_range(failure, outside, failure->background) <
                            0.75F * dc_gap_to_range(failure, inside, failure->background);
    sums->edges++;
    sums->brighter_mixed += fringe;
    sums->darker_mixed += fringe;
}

bool dc_has_mixed_edges(const dc_failure *failure) {
    const size_t width = failure->image->width;
    const size_t area = dc_image_area(failure->image);
    const dc_pixel_id *ids = failure->verdict->ids;
    edge_count sums = {0};
    for (size_t at = 0, x = 0; at < area; at++) {
        x = x + 1 < width ? x + 1 : 0; /* of the next pixel */
        const size_t besides[2] = {x ? at + 1 : at, at + width};
        for (int i = 0; i < 2; i++) {
            if (besides[i] < area && !dc_same_instance(ids[at], ids[besides[i]])) {
                (failure->options.coverage_only ? count_coverage_edge
                                                : count_color_edge)(failure, at, besides[i], &sums);
            }
        }
    }
    const uint64_t mixed = DC_MIN(sums.brighter_mixed, sums.darker_mixed);
    return mixed >= LEAST_MIXED && MIXED_OF_EDGES * mixed >= sums.edges;
}
