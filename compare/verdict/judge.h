/* What the steps of a verdict share. */
#ifndef DC_COMPARE_VERDICT_JUDGE_H
#define DC_COMPARE_VERDICT_JUDGE_H

#include "compare/verdict.h"
#include "ref/bounds/sweep.h"

struct dc_judge {
    dc_renderer *renderer;
    dc_model model; /* of the latest image's scene, which a survey uses again */
    dc_image reference;
    dc_pixel_id *ids;
    uint8_t *wrong;
    size_t capacity; /* of both, in pixels */
};

/* One image, held against one scene. */
typedef struct dc_hearing {
    dc_model *model;
    dc_pool *pool;
    const dc_image *image;
    const dc_verdict_options *options;
    dc_range background; /* the colours that count as uncovered, where only coverage is judged */
} dc_hearing;

dc_hearing dc_hearing_of(const dc_judge *judge, dc_model *model, const dc_image *image,
                         const dc_verdict_options *options);

/* Whether two ranges of levels share a colour, as far as the image's channels mean anything. */
static inline bool dc_hearing_meets(const dc_hearing *hearing, dc_range a, dc_range b) {
    const dc_mask4 ignored = {0, 0, 0, hearing->options->precision.no_alpha ? -1 : 0};
    return dc_mask4_all(((a.low <= b.high) & (b.low <= a.high)) | ignored);
}

static inline size_t dc_hearing_place(const dc_hearing *hearing, dc_pixel pixel) {
    return (size_t)pixel.y * hearing->image->width + pixel.x;
}

static inline dc_range dc_hearing_color(const dc_hearing *hearing, dc_pixel pixel) {
    const dc_vec4 color = dc_vec4_from_bytes(dc_image_at(hearing->image, pixel.x, pixel.y));
    return (dc_range){color, color};
}

/* Counts the pixels that differ from the reference's. Those that comparing with it does not show to
 * be admissible are the suspects, which it marks and counts as wrong. */
void dc_screen_pixels(const dc_hearing *hearing, const dc_judge *judge, dc_verdict *verdict);

/* Clears the suspects that are admissible, and passes the verdict. */
bool dc_try_suspects(const dc_hearing *hearing, const dc_judge *judge, dc_verdict *verdict,
                     dc_error *error);

typedef enum dc_ruling {
    DC_ADMITTED,
    DC_WRONG,
    DC_EXCUSED,
    DC_LINE_ELSEWHERE /* admissible only if a line that should be here is beside it */
} dc_ruling;

/* Never DC_LINE_ELSEWHERE: a line is only ever a candidate, unless its hit is marked inside. */
dc_ruling dc_rule_on(const dc_hearing *hearing, dc_stack *stack);

/* The line that is missing from a pixel. */
typedef struct dc_missing_line {
    dc_pixel_id id;
    bool steep; /* it may be to the left or the right, and else above or below */
} dc_missing_line;

/* For an admitted pixel. False if it can do with all of its lines. */
bool dc_find_missing_line(const dc_hearing *hearing, dc_stack *stack, dc_missing_line *line);

/* Turns each DC_LINE_ELSEWHERE into DC_ADMITTED or DC_WRONG. */
bool dc_look_beside_lines(const dc_hearing *hearing, const dc_pixel_trial *trial,
                          const dc_missing_line *lines, uint8_t *rulings, dc_error *error);

/* With DC_KEEP_LIKELY, a pixel that is found wrong may yet be admissible. */
bool dc_try_pixels(const dc_hearing *hearing, dc_pixel_trial *trial, dc_keep keep, dc_error *error);

#endif
