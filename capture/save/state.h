/* GL's values for a call's state, in the draw list's terms. */
#ifndef DC_CAPTURE_SAVE_STATE_H
#define DC_CAPTURE_SAVE_STATE_H

#include "capture/history/event.h"
#include "scene/shading.h"

dc_window_box dc_box_of(const int32_t box[4]);

/* Returns NULL, or why the reference cannot draw in this state. */
const char *dc_state_problem(const dc_event_state *recorded, const dc_record_draw *draw);

dc_raster_state dc_raster_state_of(const dc_event_state *recorded, const dc_record_draw *draw);

/* Sets the draw's culling, depth test, restart and point size. */
void dc_draw_take_state(dc_draw *draw, const dc_event_state *state, const dc_record_draw *record);

dc_sampling dc_sampling_of(const dc_event_sampling *recorded, uint32_t surface,
                           const dc_texel_format *format);

#endif
