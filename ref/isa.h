/* The instruction sets that the kernels were compiled for, and the choice among them. */
#ifndef DC_REF_ISA_H
#define DC_REF_ISA_H

#include "ref/frame.h"

typedef struct dc_isa {
    const char *name;
    bool (*runs_here)(void);
    dc_geometry_kernel *run_job;
    dc_tile_kernel *draw_tile;
    dc_action_kernel *take_action;
    dc_picture_kernel *read_picture;
} dc_isa;

/* By name, or the widest that this CPU runs if that is NULL. */
const dc_isa *dc_isa_find(const char *name, dc_error *error);

#endif
