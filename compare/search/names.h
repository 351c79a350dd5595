/* From the mistakes that fit to what the diagnosis says of them. */
#ifndef DC_COMPARE_SEARCH_NAMES_H
#define DC_COMPARE_SEARCH_NAMES_H

#include "compare/evidence/failure.h"
#include "scene/mistakes/mistake.h"

typedef struct dc_fit {
    dc_mistake mistake;
    dc_finding finding;
    uint32_t rank;   /* the lowest is the likeliest */
    bool only_hides; /* every part that it visibly changes is gone altogether */
} dc_fit;

/* `fits` are in order, with those that only hide last. The diagnosis has its culprits. */
bool dc_name_fits(const dc_failure *failure, const dc_fit *fits, size_t count,
                  dc_diagnosis *diagnosis);

bool dc_append_finding(dc_findings *list, const dc_finding *finding, dc_error *error);

#endif
