/* What a session found, as text, findings.json and the report. */
#ifndef DC_CAPTURE_RESULTS_H
#define DC_CAPTURE_RESULTS_H

#include "capture/session.h"

/* findings.json's value. NULL if memory runs out. */
json_t *dc_session_json(const dc_session *session);

/* One of its findings, in a few lines, for free(). */
char *dc_session_describe(const dc_session *session, const dc_logged *finding, dc_error *error);

/* Writes findings.json beside the report's files. `folder` may be NULL. */
bool dc_session_save_results(const dc_session *session, const char *folder, dc_error *error);

#endif
