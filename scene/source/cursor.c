#include "scene/source/cursor.h"

#include "base/memory.h"
#include "base/nearest.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PLACE_ROOM = 256,
    PLACE_DEPTH = 16
};

json_t *dc_json_parse(const uint8_t *text, size_t size, bool keys_may_repeat, dc_error *error) {
    static const char MARK[] = "\xef\xbb\xbf";
    const size_t skipped = size >= strlen(MARK) && !memcmp(text, MARK, strlen(MARK)) ? 3 : 0;
    json_error_t cause;
    json_t *root = json_loadb(
        (const char *)text + skipped, size - skipped,
        JSON_DECODE_INT_AS_REAL | (keys_may_repeat ? 0 : JSON_REJECT_DUPLICATES), &cause);
    if (!root && !cause.text[0]) {
        dc_error_set(error, "out of memory");
    } else if (!root) {
        const bool is_syntax = json_error_code(&cause) == json_error_invalid_syntax;
        dc_error_set(error, "line %d, column %d: not valid JSON: %s%s", cause.line, cause.column,
                     cause.text,
                     is_syntax ? " (JSON has no comments, trailing commas or bare NaN)" : "");
    }
    return root;
}

static dc_json child(const dc_json *parent, json_t *value, const char *key, size_t index) {
    return (dc_json){json_is_null(value) ? NULL : value, parent, key, index, parent->error};
}

dc_json dc_json_member(const dc_json *object, const char *key) {
    return key ? child(object, json_object_get(object->value, key), key, 0) : *object;
}

dc_json dc_json_item(const dc_json *list, size_t index) {
    return child(list, json_array_get(list->value, index), NULL, index);
}

bool dc_json_has(const dc_json *object, const char *key) {
    return dc_json_member(object, key).value != NULL;
}

bool dc_json_has_any(const json_t *object, const char *const *keys) {
    for (; keys && *keys; keys++) {
        const json_t *member = json_object_get(object, *keys);
        if (member && !json_is_null(member)) {
            return true;
        }
    }
    return false;
}

void dc_json_locate(const dc_json *at, const char *key) {
    const dc_json last = dc_json_member(at, key);
    const dc_json *steps[PLACE_DEPTH];
    size_t depth = 0;
    for (const dc_json *step = &last; step->parent && depth < PLACE_DEPTH; step = step->parent) {
        steps[depth++] = step;
    }
    char place[PLACE_ROOM] = "";
    while (depth > 0) {
        const dc_json *step = steps[--depth];
        const size_t used = strlen(place);
        if (step->key) {
            snprintf(place + used, sizeof place - used, "%s%s", used ? "." : "", step->key);
        } else {
            snprintf(place + used, sizeof place - used, "[%zu]", step->index);
        }
    }
    if (place[0]) {
        dc_error_prefix(at->error, "%s", place);
    }
}

static const char *type_name(json_type type) {
    static const char *const names[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "a list",  [JSON_STRING] = "a string",
        [JSON_INTEGER] = "a number", [JSON_REAL] = "a number", [JSON_TRUE] = "true",
        [JSON_FALSE] = "false",      [JSON_NULL] = "null"};
    return names[type];
}

bool dc_json_expect(const dc_json *at, json_type type) {
    return !at->value || json_typeof(at->value) == type ||
           dc_json_fail(at, NULL, "must be %s, not %s", type_name(type),
                        type_name(json_typeof(at->value)));
}

bool dc_json_check_keys(const dc_json *object, const char *const *known) {
    if (!object->value) {
        return dc_json_fail(object, NULL, "must be an object, not null");
    }
    if (!dc_json_expect(object, JSON_OBJECT)) {
        return false;
    }
    for (void *entry = json_object_iter(object->value); entry;
         entry = json_object_iter_next(object->value, entry)) {
        dc_nearest nearest = {.word = json_object_iter_key(entry)};
        const char *const *name = known;
        while (*name && (**name != *nearest.word || strcmp(*name, nearest.word) != 0)) {
            name++;
        }
        if (!*name) {
            for (name = known; *name; name++) {
                dc_nearest_offer(&nearest, *name);
            }
            return dc_json_fail(object, NULL, "unknown key \"%.80s\"; did you mean \"%s\"?",
                                nearest.word, nearest.name);
        }
    }
    return true;
}

bool dc_json_require(const dc_json *object, const char *key) {
    return dc_json_has(object, key) || dc_json_fail(object, NULL, "\"%s\" is missing", key);
}

bool dc_json_exclude(const dc_json *object, const char *key, const char *const *others) {
    for (; dc_json_has(object, key) && *others; others++) {
        if (dc_json_has(object, *others)) {
            return dc_json_fail(object, NULL, "\"%s\" and \"%s\" cannot be used together", key,
                                *others);
        }
    }
    return true;
}

bool dc_json_list(const dc_json *object, const char *key, dc_json *list) {
    *list = dc_json_member(object, key);
    return dc_json_expect(list, JSON_ARRAY);
}

bool dc_json_object(const dc_json *object, const char *key, dc_json *member) {
    *member = dc_json_member(object, key);
    return dc_json_expect(member, JSON_OBJECT);
}

bool dc_json_flag(const dc_json *object, const char *key, bool *flag) {
    const json_t *value = dc_json_member(object, key).value;
    if (value && !json_is_boolean(value)) {
        return dc_json_fail(object, key, "must be true or false");
    }
    *flag = value ? json_is_true(value) : *flag;
    return true;
}

bool dc_json_text(const dc_json *object, const char *key, const char **text) {
    const dc_json at = dc_json_member(object, key);
    *text = json_is_string(at.value) ? json_string_value(at.value) : *text;
    return dc_json_expect(&at, JSON_STRING);
}

bool dc_json_number(const dc_json *object, const char *key, double *number) {
    const dc_json at = dc_json_member(object, key);
    *number = json_is_real(at.value) ? json_real_value(at.value) : *number;
    return dc_json_expect(&at, JSON_REAL);
}

bool dc_json_float(const dc_json *object, const char *key, float *number) {
    double wide = *number;
    const bool ok = dc_json_number(object, key, &wide);
    *number = (float)wide;
    return ok && (isfinite(*number) || dc_json_fail(object, key, "%g is too large", wide));
}

static bool read_special(const json_t *value, double *number) {
    static const struct {
        const char *name;
        double value;
    } SPECIAL[] = {{"nan", NAN}, {"inf", INFINITY}, {"-inf", -INFINITY}};
    for (size_t i = 0; json_is_string(value) && i < DC_COUNT(SPECIAL); i++) {
        if (!strcmp(json_string_value(value), SPECIAL[i].name)) {
            *number = SPECIAL[i].value;
            return true;
        }
    }
    return false;
}

static bool read_any_number(const dc_json *at, double *number) {
    if (json_is_real(at->value)) {
        *number = json_real_value(at->value);
        return true;
    }
    return read_special(at->value, number) ||
           dc_json_fail(at, NULL, "must be a number, not %s%s",
                        type_name(at->value ? json_typeof(at->value) : JSON_NULL),
                        json_is_array(at->value) ? ": write all the numbers in one flat list" : "");
}

bool dc_json_number_at(const dc_json *list, size_t index, double *number) {
    const dc_json item = dc_json_item(list, index);
    return read_any_number(&item, number);
}

static bool read_bits(const json_t *value, uint32_t *word) {
    const char *text = json_string_value(value);
    const size_t digits =
        text && !strncmp(text, "0x", 2) ? strspn(text + 2, "0123456789abcdefABCDEF") : 0;
    if (!digits || digits > 8 || text[2 + digits]) {
        return false;
    }
    *word = (uint32_t)strtoul(text, NULL, 16);
    return true;
}

bool dc_json_is_special_number(const json_t *value) {
    return read_special(value, &(double){0}) || read_bits(value, &(uint32_t){0});
}

bool dc_json_word_of(const dc_json *at, double number, dc_scalar scalar, uint32_t *word) {
    if (scalar == DC_SCALAR_FLOAT) {
        memcpy(word, &(float){(float)number}, sizeof *word);
        return true;
    }
    const double least = scalar == DC_SCALAR_INT ? INT32_MIN : 0;
    const double most = scalar == DC_SCALAR_INT ? INT32_MAX : UINT32_MAX;
    if (!(number >= least && number <= most && number == floor(number))) {
        return dc_json_fail(at, NULL, "must be a whole number from %.0f to %.0f, not %.15g", least,
                            most, number);
    }
    *word = (uint32_t)(int64_t)number;
    return true;
}

bool dc_json_word(const dc_json *at, dc_scalar scalar, uint32_t *word) {
    if (scalar == DC_SCALAR_BOOL && json_is_boolean(at->value)) {
        *word = json_is_true(at->value);
        return true;
    }
    double number = 0;
    return read_bits(at->value, word) ||
           (read_any_number(at, &number) && dc_json_word_of(at, number, scalar, word));
}

bool dc_json_floats(const dc_json *object, const char *key, size_t count, float *numbers) {
    dc_json list;
    if (!dc_json_list(object, key, &list)) {
        return false;
    }
    if (list.value && json_array_size(list.value) != count) {
        return dc_json_fail(&list, NULL, "needs %zu numbers, not %zu", count,
                            json_array_size(list.value));
    }
    for (size_t i = 0; list.value && i < count; i++) {
        double number;
        if (!dc_json_number_at(&list, i, &number)) {
            return false;
        }
        numbers[i] = (float)number;
    }
    return true;
}

bool dc_json_integer(const dc_json *at, const char *key, int64_t least, int64_t most,
                     int64_t *integer) {
    double number = NAN;
    if (!dc_json_number(at, key, &number)) {
        return false;
    }
    if (isnan(number)) {
        return true;
    }
    if (number > (double)most) {
        return dc_json_fail(at, key, "%.15g is past the limit of %" PRId64, number, most);
    }
    if (number < (double)least || number != floor(number)) {
        return dc_json_fail(at, key, "must be a whole number from %" PRId64 " up, not %.15g", least,
                            number);
    }
    *integer = (int64_t)number;
    return true;
}

bool dc_json_count(const dc_json *object, const char *key, uint32_t least, uint32_t most,
                   uint32_t *count) {
    int64_t integer = *count;
    const bool ok = dc_json_integer(object, key, least, most, &integer);
    *count = (uint32_t)integer;
    return ok;
}

bool dc_json_size(const dc_json *object, const char *key, uint64_t *size) {
    int64_t integer = (int64_t)*size;
    const bool ok = dc_json_integer(object, key, 0, DC_JSON_LARGEST, &integer);
    *size = (uint64_t)integer;
    return ok;
}

bool dc_json_choice(const dc_json *at, const char *key, const char *const *names,
                    unsigned *choice) {
    const char *text = NULL;
    return dc_json_text(at, key, &text) &&
           (!text || dc_choose(text, names, choice, at->error) || dc_json_blame(at, key));
}

bool dc_json_fail_unknown(const dc_json *at, const char *word, json_t *named, const char *kind) {
    dc_nearest nearest = {.word = word};
    for (void *entry = json_object_iter(named); entry;
         entry = json_object_iter_next(named, entry)) {
        dc_nearest_offer(&nearest, json_object_iter_key(entry));
    }
    return nearest.name
               ? dc_json_fail(at, NULL, "there is no %s \"%.80s\"; did you mean \"%.80s\"?", kind,
                              word, nearest.name)
               : dc_json_fail(at, NULL, "there is no %s \"%.80s\", nor any other", kind, word);
}

json_t *dc_json_find(const dc_json *at, json_t *named, const char *kind) {
    const char *name = "";
    if (!dc_json_text(at, NULL, &name)) {
        return NULL;
    }
    json_t *found = json_object_get(named, name);
    return found || dc_json_fail_unknown(at, name, named, kind) ? found : NULL;
}
