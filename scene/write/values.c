/* Numbers, and structs by their tables, as JSON. */
#include "base/memory.h"
#include "scene/source/cursor.h"
#include "scene/write/writer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Nine digits bring back any float. */
#define DUMP_FLAGS (JSON_ENCODE_ANY | JSON_REAL_PRECISION(9))
#define USUAL_NAN 0x7fc00000U

static json_t *describe_finite(float value) {
    if (fabsf(value) < 1e9F && value == truncf(value) && (value != 0 || !signbit(value))) {
        return json_integer((json_int_t)value);
    }
    /* What a person typed as 0.1 should not come back as 0.100000001. */
    char text[32];
    snprintf(text, sizeof text, "%.7g", value);
    const double shorter = strtod(text, NULL);
    return json_real((float)shorter == value ? shorter : value);
}

json_t *dc_describe_word(uint32_t word, dc_scalar scalar) {
    if (scalar != DC_SCALAR_FLOAT) {
        return scalar == DC_SCALAR_BOOL && word <= 1 ? json_boolean(word)
               : scalar == DC_SCALAR_INT             ? json_integer((int32_t)word)
                                                     : json_integer(word);
    }
    float value;
    memcpy(&value, &word, sizeof value);
    return isfinite(value)     ? describe_finite(value)
           : isinf(value)      ? json_string(value > 0 ? "inf" : "-inf")
           : word == USUAL_NAN ? json_string("nan")
                               : json_sprintf("0x%08x", word);
}

static uint32_t word_at(const void *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

json_t *dc_describe_words(const void *words, size_t count, dc_scalar scalar) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        list =
            dc_json_append(list, dc_describe_word(word_at((const uint8_t *)words + 4 * i), scalar));
    }
    return list;
}

json_t *dc_describe_float(float value) {
    return dc_describe_word(word_at(&value), DC_SCALAR_FLOAT);
}

json_t *dc_describe_text(const char *text) {
    char *printable = dc_printable(text, "", &(dc_error){0});
    json_t *value = json_string(printable);
    free(printable);
    return value;
}

/* An offset too large for JSON is as far outside its buffer as the largest that fits. */
json_t *dc_describe_offset(uint64_t offset) {
    return json_integer((json_int_t)DC_MIN(offset, (uint64_t)DC_JSON_LARGEST));
}

json_t *dc_describe_attachment(const dc_writer *writer, dc_attachment attachment) {
    if (attachment.surface == DC_NO_SURFACE) {
        return json_null();
    }
    const char *key = writer->surface_keys[attachment.surface];
    return attachment.level || attachment.layer
               ? json_pack("{ss sI sI}", "surface", key, "level", (json_int_t)attachment.level,
                           "layer", (json_int_t)attachment.layer)
               : json_string(key);
}

static json_t *describe_channels(uint8_t mask) {
    char letters[4];
    size_t count = 0;
    for (int channel = 0; channel < 4; channel++) {
        letters[count] = "rgba"[channel];
        count += mask >> channel & 1;
    }
    return json_stringn(letters, count);
}

/* NOLINTBEGIN(misc-no-recursion): the tables nest once */
static json_t *describe_value(const dc_writer *writer, const dc_field *field, const uint8_t *value,
                              const uint8_t *usual, dc_scalar texel) {
    switch (field->type) {
    case DC_FIELD_FLAG:
        return json_boolean(*value);
    case DC_FIELD_CHOICE:
        return json_string(field->words[word_at(value)]);
    case DC_FIELD_BYTE:
        return json_integer(*value);
    case DC_FIELD_CHANNELS:
        return describe_channels(*value);
    case DC_FIELD_UNSIGNED:
        return dc_describe_word(word_at(value), DC_SCALAR_UINT);
    case DC_FIELD_SIGNED:
        return dc_describe_word(word_at(value), DC_SCALAR_INT);
    case DC_FIELD_FLOAT:
        return dc_describe_word(word_at(value), DC_SCALAR_FLOAT);
    case DC_FIELD_TEXEL:
        return dc_describe_word(word_at(value), texel);
    case DC_FIELD_ATTACHMENT:
        return dc_describe_attachment(writer, *(const dc_attachment *)value);
    default:
        return dc_describe_fields(writer, field->fields, value, usual, texel);
    }
}

/* Of one value each. A struct's padding may hold anything. */
static bool same_value(const dc_field *field, const uint8_t *a, const uint8_t *b) {
    bool same = field->fields || !memcmp(a, b, dc_field_size(field));
    for (const dc_field *inner = field->fields; same && inner && inner->key; inner++) {
        same = !memcmp(a + inner->offset, b + inner->offset, inner->size);
    }
    return same;
}

/* `used` is how many values reach the last that is not the usual one. */
static json_t *describe_field(const dc_writer *writer, const dc_field *field, const uint8_t *values,
                              const uint8_t *usual, size_t used, dc_scalar texel) {
    const size_t size = dc_field_size(field);
    const size_t count = field->size / size;
    bool alike = field->form == DC_FORM_EACH;
    for (size_t i = 1; alike && i < count; i++) {
        alike = same_value(field, values, values + i * size);
    }
    if (count == 1 || alike || (field->form == DC_FORM_FIRST && used == 1)) {
        return describe_value(writer, field, values, usual, texel);
    }
    json_t *list = json_array();
    const bool trimmed = field->form == DC_FORM_FIRST || field->fields;
    for (size_t i = 0; i < (trimmed ? used : count); i++) {
        list = dc_json_append(
            list, describe_value(writer, field, values + i * size, usual + i * size, texel));
    }
    return list;
}

json_t *dc_describe_fields(const dc_writer *writer, const dc_field *fields, const void *values,
                           const void *defaults, dc_scalar texel) {
    static const uint8_t ON[] = {true, true, true};
    json_t *object = json_object();
    for (const dc_field *field = fields; field->key; field++) {
        const uint8_t *its = (const uint8_t *)values + field->offset;
        const bool implied = dc_json_has_any(object, field->implied_by);
        assert(!implied || field->size <= sizeof ON);
        const uint8_t *usual = implied ? ON : (const uint8_t *)defaults + field->offset;
        const size_t size = dc_field_size(field);
        size_t used = field->size / size;
        while (used > 0 && same_value(field, its + (used - 1) * size, usual + (used - 1) * size)) {
            used--;
        }
        if (used > 0) {
            object = dc_json_with(object, field->key,
                                  describe_field(writer, field, its, usual, used, texel));
        }
    }
    return object;
}
/* NOLINTEND(misc-no-recursion) */

json_t *dc_with_any(json_t *object, const char *key, json_t *value) {
    if (json_is_object(value) && json_object_size(value) == 0) {
        json_decref(value);
        return object;
    }
    return dc_json_with(object, key, value);
}

void dc_print_value(dc_text *text, const char *before, json_t *value) {
    char *dumped = json_dumps(value, DUMP_FLAGS);
    text->failed |= !dumped;
    dc_text_print(text, "%s%s", before, dumped ? dumped : "");
    free(dumped);
    json_decref(value);
}

void dc_print_section(dc_text *text, const char *key, json_t *value) {
    const bool is_list = json_is_array(value);
    text->failed |= !value;
    if (json_array_size(value) + json_object_size(value) > 0) {
        dc_text_print(text, ",\n  \"%s\": %s", key, is_list ? "[" : "{");
        for (size_t i = 0; i < json_array_size(value); i++) {
            dc_print_value(text, i ? ",\n    " : "\n    ", json_incref(json_array_get(value, i)));
        }
        const char *before = "\n    ";
        for (void *entry = json_object_iter(value); entry;
             entry = json_object_iter_next(value, entry)) {
            dc_print_value(text, before, json_string(json_object_iter_key(entry)));
            dc_print_value(text, ": ", json_incref(json_object_iter_value(entry)));
            before = ",\n    ";
        }
        dc_text_print(text, "\n  %s", is_list ? "]" : "}");
    }
    json_decref(value);
}
