/* Where in the scene a mistake is worth trying, and with which numbers. */
#ifndef DC_COMPARE_SEARCH_LEADS_H
#define DC_COMPARE_SEARCH_LEADS_H

#include "compare/evidence/evidence.h"
#include "scene/mistakes/mistake.h"

#define DC_MOST_SCOPES 24

typedef struct dc_leads {
    dc_scope scopes[DC_MOST_SCOPES]; /* the whole scene first, unless the fault is local */
    size_t scope_count;
    bool local; /* very few of very many draws show any fault */
    /* Parts, numbered through all draws, that a mistake must change, and those that have left
     * some of their pixels or been drawn over there. */
    bool *required, *vacated;
    bool part_vanished; /* nothing is left of some part */
} dc_leads;

/* Free them even on failure. */
bool dc_leads_find(const dc_failure *failure, const dc_evidence *evidence, dc_leads *leads);
void dc_leads_free(dc_leads *leads);

typedef struct dc_inferred {
    uint32_t *values; /* one for each draw, `count` times over; for free() */
    size_t count;
} dc_inferred;

bool dc_infer(const dc_failure *failure, const dc_evidence *evidence, dc_inference inference,
              dc_inferred *inferred);

#endif
