/* The functions that take each kind of event from a process's records. */
#ifndef DC_CAPTURE_HISTORY_TAKERS_H
#define DC_CAPTURE_HISTORY_TAKERS_H

#include "capture/history/history.h"
#include "capture/reader/state.h"

/* take_objects.c */
dc_record_taker dc_take_link, dc_take_level, dc_take_release, dc_take_picture;

/* take_actions.c */
dc_record_taker dc_take_texels, dc_take_clear, dc_take_blit, dc_take_copy, dc_take_mipmaps;

/* take_calls.c */
dc_record_taker dc_take_call, dc_take_omission, dc_take_refusal;

#endif
