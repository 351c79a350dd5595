/* Keeps a texture that is updated piece by piece, for ever, from filling the history. */
#ifndef DC_CAPTURE_HISTORY_UPLOADS_H
#define DC_CAPTURE_HISTORY_UPLOADS_H

#include "capture/history/history.h"

/* Replaces uploads into one level that nothing comes between, and that take more room than the
 * level, by one. The history's events may be NULL, and those that are replaced become so. */
bool dc_uploads_merge(dc_history *history, dc_error *error);

#endif
