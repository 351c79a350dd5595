/* A call that can fail returns false or NULL and leaves its reason in a dc_error. */
#ifndef DC_BASE_ERROR_H
#define DC_BASE_ERROR_H

#include "drawcheck.h"

#include <assert.h>

#define DC_PRINTF(format_index) __attribute__((format(printf, (format_index), (format_index) + 1)))

void dc_error_set(dc_error *error, const char *format, ...) DC_PRINTF(2);

void dc_error_append(dc_error *error, const char *format, ...) DC_PRINTF(2);

/* Puts "<text>: " before the message, so that each caller can add the place that it knows. */
void dc_error_prefix(dc_error *error, const char *format, ...) DC_PRINTF(2);

static inline bool dc_false(void) {
    return false;
}

/* For `return dc_fail(...)`. Macros, so that static analysis sees the false. */
#define dc_fail(...) (dc_error_set(__VA_ARGS__), dc_false())
#define dc_fail_in(...) (dc_error_prefix(__VA_ARGS__), dc_false())
#define dc_fail_memory(error) dc_fail(error, "out of memory")

/* Whether that is the cause. */
bool dc_error_is_memory(const dc_error *error);

#endif
