/* What a session found, as text, findings.json and the report. */
#ifndef DC_CAPTURE_RESULTS_H
#define DC_CAPTURE_RESULTS_H

#include "capture/session.h"

/* findings.json's value. NULL if memory runs out. */
json_t *dc_session_json(const dc_session *session);

/* Whether the job was done, with no finding; and with no hint, if it is strict. */
bool dc_session_passes(const dc_session *session);

/* The first findings and hints, the notes and the verdict, for free(). */
char *dc_session_text(const dc_session *session, dc_error *error);

/* Writes findings.json beside the report's files. `folder` may be NULL. */
bool dc_session_save_results(const dc_session *session, const char *folder, dc_error *error);

#endif
