/* Takes fields and text from a record's bytes. */
#include "base/memory.h"
#include "base/text.h"
#include "capture/reader/state.h"

#include <stdlib.h>

bool dc_payload_take(dc_payload *payload, void *head, size_t size, dc_error *error) {
    if (payload->size < size) {
        return dc_fail_damaged(error);
    }
    memcpy(head, payload->bytes, size);
    payload->bytes += size;
    payload->size -= size;
    return true;
}

char *dc_payload_text(dc_payload payload, dc_error *error) {
    char *text = dc_allocate(payload.size + 1, 1, error);
    return text ? memcpy(text, payload.bytes, payload.size) : NULL;
}

char *dc_payload_printable(dc_payload payload, dc_error *error) {
    char *text = dc_payload_text(payload, error);
    char *safe = text ? dc_printable(text, "\n", error) : NULL;
    free(text);
    return safe;
}

const char *dc_payload_note(char *reasons[DC_MAX_GAPS], dc_payload payload, dc_error *error) {
    char *safe = dc_payload_printable(payload, error);
    const char *noted = safe ? dc_sink_note(reasons, safe, error) : NULL;
    free(safe);
    return noted;
}
