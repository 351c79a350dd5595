/* Another run of the program, for the golden alone: it is not analysed, and prints nothing. */
#ifndef DC_CAPTURE_GOLDEN_RERUN_H
#define DC_CAPTURE_GOLDEN_RERUN_H

#include "capture/golden/run.h"
#include "capture/launch.h"

typedef struct dc_rerun {
    dc_sink sink;
    dc_log log;
    dc_golden_run run;
} dc_rerun;

/* With the golden, frames and regions of `first`. `again` must be freed even on failure. */
bool dc_rerun_program(dc_rerun *again, const dc_golden_run *first, dc_golden_job job,
                      const dc_launch *launch, bool with_positions, dc_error *error);
void dc_rerun_free(dc_rerun *again);

#endif
