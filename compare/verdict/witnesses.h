/* The instances that the reference shows, and the pixels that may prove each of them. */
#ifndef DC_COMPARE_VERDICT_WITNESSES_H
#define DC_COMPARE_VERDICT_WITNESSES_H

#include "compare/verdict.h"
#include "ref/bounds/model.h"

#define DC_WITNESSES_EACH 8U

typedef struct dc_examined {
    uint64_t number;                    /* through all parts */
    dc_pixel pixels[DC_WITNESSES_EACH]; /* the innermost first */
    uint32_t scores[DC_WITNESSES_EACH]; /* 0 for none */
    bool proved;
} dc_examined;

typedef struct dc_witnesses {
    const dc_model *model;
    uint64_t *shown, *chosen; /* a bit for each instance */
    uint64_t shown_count;
    dc_examined *examined; /* in order: all that are shown, or a sample of them */
    size_t examined_count;
} dc_witnesses;

/* Examines at most `most` instances. Free them even on failure. */
bool dc_witnesses_create(dc_witnesses *witnesses, const dc_model *model, const dc_pixel_id *ids,
                         size_t most, dc_error *error);
void dc_witnesses_free(dc_witnesses *witnesses);

/* NULL if the instance is not examined. */
dc_examined *dc_witnesses_find(const dc_witnesses *witnesses, const dc_pixel_id *id);

/* Counts the instances, once each `proved` is set. */
void dc_witnesses_sum_up(const dc_witnesses *witnesses, dc_survey *survey);

#endif
