#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void dc_error_set(dc_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void dc_error_append(dc_error *error, const char *format, ...) {
    const size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}

void dc_error_prefix(dc_error *error, const char *format, ...) {
    /* Half the room at most, so that a long path cannot push the cause out. */
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    const dc_error cause = *error;
    dc_error_set(error, "%s: %s", place, cause.message);
}

bool dc_error_is_memory(const dc_error *error) {
    return strstr(error->message, "out of memory") != NULL;
}
