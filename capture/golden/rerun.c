#include "capture/golden/rerun.h"

static bool take_frame(void *context, dc_frame *frame, dc_error *error) {
    dc_rerun *again = context;
    return !again->sink.wants_summaries || dc_geometry_add(&again->run.geometry, frame, error);
}

static bool take_recording(void *context, dc_recording *recording, dc_error *error) {
    return dc_golden_run_take(&((dc_rerun *)context)->run, recording, error);
}

bool dc_rerun_program(dc_rerun *again, const dc_golden_run *first, dc_golden_job job,
                      const dc_launch *launch, bool with_positions, dc_error *error) {
    *again = (dc_rerun){
        .sink = {.take_frame = take_frame, .context = again, .wants_summaries = with_positions},
        .log = {.sink = &again->sink},
        .run = {.job = job,
                .golden = first->golden,
                .log = &again->log,
                .first_frame = first->first_frame,
                .ignored = first->ignored,
                .geometry = {.first_frame = first->first_frame}}};
    if (job != DC_GOLDEN_POSITIONS_ONLY) {
        again->sink.take_recording = take_recording;
        again->sink.first_whole = first->first_frame;
        again->sink.end_whole = launch->frames ? launch->frames : UINT32_MAX;
    }
    dc_launch quiet = *launch;
    quiet.output = DC_STDOUT_DROPPED;
    dc_error outcome;
    return dc_launch_run(&quiet, &again->sink, &outcome, error) &&
           (!outcome.message[0] || dc_fail(error, "in its second run, %s", outcome.message)) &&
           dc_golden_run_finish(&again->run, launch->frames, error);
}

void dc_rerun_free(dc_rerun *again) {
    dc_golden_run_free(&again->run);
    dc_log_free(&again->log);
    dc_sink_free(&again->sink);
}
