#include "base/text.h"

#include "base/file.h"
#include "base/memory.h"

#include <arpa/inet.h>
#include <resolv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void dc_text_append(dc_text *text, const char *bytes, size_t size) {
    if (text->stream) {
        text->failed = text->failed || fwrite(bytes, 1, size, text->stream) != size;
        return;
    }
    dc_error error;
    text->failed =
        text->failed || !DC_RESERVE(text->data, text->capacity, text->size + size + 1, &error);
    if (!text->failed) {
        memcpy(text->data + text->size, bytes, size);
        text->size += size;
        text->data[text->size] = '\0';
    }
}

void dc_text_print(dc_text *text, const char *format, ...) {
    char *piece;
    va_list arguments;
    va_start(arguments, format);
    const int size = vasprintf(&piece, format, arguments);
    va_end(arguments);
    if (size < 0) {
        text->failed = true;
        return;
    }
    dc_text_append(text, piece, (size_t)size);
    free(piece);
}

/* Two digits at a look-up: libresolv's b64_ntop would take most of a report's time. */
void dc_text_append_base64(dc_text *text, const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char pairs[64 * 64][2];
    for (size_t i = 0; i < DC_COUNT(pairs); i++) {
        pairs[i][0] = digits[i / 64];
        pairs[i][1] = digits[i % 64];
    }
    char piece[1 << 17];
    while (size > 3) {
        const size_t groups = DC_MIN((size - 1) / 3, sizeof piece / 4);
        for (size_t i = 0; i < groups; i++) {
            uint32_t bits;
            memcpy(&bits, bytes + 3 * i, 4);
            bits = ntohl(bits);
            memcpy(piece + 4 * i, pairs[bits >> 20], 2);
            memcpy(piece + 4 * i + 2, pairs[bits >> 8 & 4095], 2);
        }
        dc_text_append(text, piece, 4 * groups);
        bytes += 3 * groups;
        size -= 3 * groups;
    }
    dc_text_append(text, piece, (size_t)b64_ntop(bytes, size, piece, sizeof piece));
}

char *dc_text_take(dc_text *text, dc_error *error) {
    dc_text_append(text, "", 0);
    char *data = text->data;
    if (text->failed) {
        free(data);
        data = NULL;
        dc_error_set(error, "out of memory");
    }
    *text = (dc_text){0};
    return data;
}

bool dc_text_save(dc_text *text, const char *path, dc_error *error) {
    const size_t size = text->size;
    char *data = dc_text_take(text, error);
    const bool ok = data && dc_file_write(path, data, size, error);
    free(data);
    return ok;
}

/* The length of the UTF-8 character at `at`; 0 if it is malformed, or not one to show. */
static size_t printable_length(const unsigned char *at) {
    if (at[0] < 0x80) {
        return (at[0] >= ' ' && at[0] != 0x7f) || at[0] == '\n';
    }
    if (at[0] < 0xc0 || at[0] >= 0xf8) {
        return 0;
    }
    const size_t length = at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : 4;
    uint32_t code = at[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (at[i] & 0x3fU);
    }
    /* Below these are overlong forms, and the control characters U+0080 to U+009F. */
    static const uint32_t least[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    const bool banned_in_xml = code == 0xfffe || code == 0xffff || code > 0x10ffff;
    const bool byte_order_mark = code == 0xfeff;
    return code < least[length] || surrogate || banned_in_xml || byte_order_mark ? 0 : length;
}

char *dc_printable(const char *text, const char *also, dc_error *error) {
    dc_text result = {0};
    while (*text) {
        const size_t length = printable_length((const unsigned char *)text);
        if (length && !strchr(also, *text)) {
            dc_text_append(&result, text, length);
            text += length;
        } else {
            dc_text_print(&result, "%%%02X", (unsigned char)*text++);
        }
    }
    return dc_text_take(&result, error);
}
