/* What the program asked the driver about itself. */
#ifndef DC_CAPTURE_RECORDER_ANSWERS_H
#define DC_CAPTURE_RECORDER_ANSWERS_H

#include "capture/recorder/recorder.h"

/* Whether dc_record_answer has anything to do for this query. It needs no lock. */
bool dc_question_is_new(const dc_hooked_call *call);

#endif
