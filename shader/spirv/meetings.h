/* The places where paths meet: the end of an `if`, a switch, a loop, a loop's body or a function,
 * and a case that another falls into. Each path brings its mask and its cells. */
#ifndef DC_SHADER_SPIRV_MEETINGS_H
#define DC_SHADER_SPIRV_MEETINGS_H

#include "shader/spirv/translator.h"

/* A cell that a loop may change. */
typedef struct dc_carried {
    uint32_t cell;
    dc_value inside; /* its PHI, for the next step */
    dc_value after;  /* the PHI that keeps what each lane had when it left, and its next value */
    dc_value next_after;
    bool changes;
} dc_carried;

typedef struct dc_meeting {
    struct dc_meeting *outer;
    uint32_t label;             /* 0 for the end of a function */
    dc_value entered, arrived;  /* masks */
    bool escaped;               /* a path went on to an outer one */
    uint32_t cells, cell_count; /* on the translator's stack */
    const dc_pointer *result;   /* of a function */

    /* The end of a loop that is not unrolled has these in place of cells. */
    dc_carried *carried;
    uint32_t carried_count;
} dc_meeting;

/* Puts the cells on the translator's stack, and returns where. Setting `stack_size` to that takes
 * them off. */
uint32_t dc_save_cells(dc_translator *t);
void dc_restore_cells(dc_translator *t, uint32_t saved);

void dc_open_meeting(dc_translator *t, dc_meeting *meeting, uint32_t label);
dc_meeting *dc_find_meeting(const dc_translator *t, uint32_t label);

/* Ends the current path there, and leaves the cells as they are. */
void dc_arrive(dc_translator *t, dc_meeting *meeting);

/* Goes on with all the paths that arrived. If all that entered must have, say so: the mask is then
 * simpler. */
void dc_close_meeting(dc_translator *t, bool takes_all);

void dc_return(dc_translator *t);

#endif
