/* Puts a change from the golden's positions into words. */
#ifndef DC_CAPTURE_GOLDEN_CHANGES_H
#define DC_CAPTURE_GOLDEN_CHANGES_H

#include "capture/analysis/log.h"
#include "capture/golden/match.h"

#define DC_ID_NONDETERMINISTIC "nondeterministic"
#define DC_ID_DRAW_UNCHECKED "draw-unchecked"
/* Hints that may explain all the findings, and so come before them. */
#define DC_ID_DRIVER_DIFFERS "driver-differs"
#define DC_ID_CLOCK_DIFFERS "clock-differs"

dc_site dc_change_site(const dc_change *change);

/* A dc_match's take_change, whose context is a dc_log. */
bool dc_log_change(void *log, const dc_change *change, dc_error *error);

/* The ids that only a golden gives; NULL past the last. */
const char *dc_change_id_at(size_t index);

#endif
