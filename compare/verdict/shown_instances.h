/* The instances that the reference shows, and the pixels that may verify each of them. */
#ifndef DC_COMPARE_VERDICT_SHOWN_INSTANCES_H
#define DC_COMPARE_VERDICT_SHOWN_INSTANCES_H

#include "compare/verdict.h"
#include "ref/bounds/bounded_scene.h"

#define DC_PIXELS_AN_INSTANCE 8U

typedef struct dc_examined {
    uint64_t number;                        /* through all parts */
    dc_pixel pixels[DC_PIXELS_AN_INSTANCE]; /* the innermost first */
    uint32_t scores[DC_PIXELS_AN_INSTANCE]; /* 0 for none */
    bool verified;
} dc_examined;

typedef struct dc_shown_instances {
    const dc_bounded_scene *bounded;
    uint64_t *shown, *chosen; /* a bit for each instance */
    uint64_t shown_count;
    dc_examined *examined; /* in order: all that are shown, or a sample of them */
    size_t examined_count;
} dc_shown_instances;

/* Examines at most `most` instances. Free them even on failure. */
bool dc_shown_create(dc_shown_instances *instances, const dc_bounded_scene *bounded,
                     const dc_pixel_id *ids, size_t most, dc_error *error);
void dc_shown_free(dc_shown_instances *instances);

/* NULL if the instance is not examined. */
dc_examined *dc_shown_find(const dc_shown_instances *instances, const dc_pixel_id *id);

/* Counts the instances, once each `verified` is set. */
void dc_shown_sum_up(const dc_shown_instances *instances, dc_survey *survey);

#endif
