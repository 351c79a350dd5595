/* Reads the records of one process, and hands its frames to a sink. It trusts none of the bytes:
 * a faulty program can write over the memory that they pass through. */
#ifndef DC_CAPTURE_READER_READER_H
#define DC_CAPTURE_READER_READER_H

#include "capture/reader/sink.h"

typedef struct dc_record_reader dc_record_reader;

/* `process` orders the frames of several processes. */
dc_record_reader *dc_record_reader_create(dc_sink *sink, uint32_t process, dc_error *error);
void dc_record_reader_destroy(dc_record_reader *reader);

/* The bytes may be cut anywhere. */
bool dc_record_reader_feed(dc_record_reader *reader, const uint8_t *bytes, size_t size,
                           dc_error *error);

/* Hands on the frames that the process ended in the middle of. */
bool dc_record_reader_finish(dc_record_reader *reader, dc_error *error);

#endif
