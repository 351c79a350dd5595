/* The calls that GL rejected, as findings. */
#ifndef DC_CAPTURE_ANALYSIS_REJECTIONS_H
#define DC_CAPTURE_ANALYSIS_REJECTIONS_H

#include "capture/analysis/log.h"

#define DC_ID_GL_ERROR "gl-error"
#define DC_ID_NOT_LINKED "program-not-linked"

/* Fills in the finding, whose place is in the frame's draws. */
void dc_rejection_describe(const dc_sink *sink, const dc_frame *frame,
                           const dc_frame_rejection *rejection, dc_finding *finding);

#endif
