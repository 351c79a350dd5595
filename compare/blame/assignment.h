/* The wrong pixels while they are being shared out among the suspects. */
#ifndef DC_COMPARE_BLAME_ASSIGNMENT_H
#define DC_COMPARE_BLAME_ASSIGNMENT_H

#include "compare/blame/faults.h"

/* In pixels: wrong ones this close together hang together. */
#define DC_RIM 2U

typedef enum dc_claim_state {
    DC_STRAY,
    DC_HELD,  /* by an instance that is gone or has changed colour */
    DC_TAKEN, /* taken by one that moved */
    DC_PASSED /* a stray that the search for far movers has seen */
} dc_claim_state;

/* A wrong pixel. */
typedef struct dc_claim {
    uint32_t owner;  /* a suspect's number plus 1: the one that belongs there */
    uint32_t holder; /* likewise: the one that answers for it */
    uint8_t state;
    bool vacated, foreign; /* neither, if it was not sampled */
} dc_claim;

typedef struct dc_assignment {
    const dc_failure *failure;
    dc_evidence *evidence;
    dc_fault *faults;
    dc_claim *claims; /* for each pixel of the image */
    size_t area;
    uint64_t scans_left;
} dc_assignment;

bool dc_in_palette(const dc_assignment *work, uint32_t suspect, size_t at);
bool dc_has_fault(const dc_assignment *work, uint32_t suspect, dc_problem problem);
void dc_hold_pixel(dc_assignment *work, size_t at, uint32_t suspect, dc_claim_state state);
void dc_mark_moved(dc_assignment *work, uint32_t suspect);

/* The holder of a pixel at this one's rim that has at least this state; 0 if there is none. */
uint32_t dc_holder_nearby(const dc_assignment *work, size_t at, dc_claim_state least);

/* Both give strays to instances that moved: to those beside them, and to those gone elsewhere. */
bool dc_find_near_movers(dc_assignment *work, bool sure_only);
bool dc_find_far_movers(dc_assignment *work);

#endif
