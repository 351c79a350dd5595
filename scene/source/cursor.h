/* Typed reading of parsed JSON. Every error starts with its place: "draws[2].texture.file".
 * A getter reads one key of an object. If the key is absent or null, it succeeds and leaves its
 * result alone, so the caller sets the default first. */
#ifndef DC_SCENE_SOURCE_CURSOR_H
#define DC_SCENE_SOURCE_CURSOR_H

#include "shader/compile.h"

#include <jansson.h>
#include <stdint.h>

/* A value and the way to it. It must not outlive its parent. */
typedef struct dc_json {
    json_t *value; /* NULL if absent */
    const struct dc_json *parent;
    const char *key; /* NULL for an item of a list */
    size_t index;
    dc_error *error;
} dc_json;

#define DC_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The largest whole number that JSON carries exactly. */
#define DC_JSON_LARGEST (INT64_C(1) << 53)

/* For json_decref. Skips a byte-order mark. */
json_t *dc_json_parse(const uint8_t *text, size_t size, bool keys_may_repeat, dc_error *error);

dc_json dc_json_member(const dc_json *object, const char *key);
dc_json dc_json_item(const dc_json *list, size_t index);
bool dc_json_has(const dc_json *object, const char *key);
/* `keys` may be NULL. */
bool dc_json_has_any(const json_t *object, const char *const *keys);

/* Puts the place before the error's message. `key` names a member of `at`, or is NULL. */
void dc_json_locate(const dc_json *at, const char *key);

#define dc_json_blame(at, key) (dc_json_locate(at, key), dc_false())
#define dc_json_fail(at, key, ...) (dc_error_set((at)->error, __VA_ARGS__), dc_json_blame(at, key))

/* Fails unless this is an object whose keys are all known, and names the nearest that is. */
bool dc_json_check_keys(const dc_json *object, const char *const *known);
bool dc_json_require(const dc_json *object, const char *key);

/* Fails if `key` is there together with one of `others`. */
bool dc_json_exclude(const dc_json *object, const char *key, const char *const *others);

/* Fails if the value is there but of another type than JSON_OBJECT, _ARRAY, _STRING or _REAL. */
bool dc_json_expect(const dc_json *at, json_type type);

/* These two always set their result, whose value is NULL for an absent key. */
bool dc_json_list(const dc_json *object, const char *key, dc_json *list);
bool dc_json_object(const dc_json *object, const char *key, dc_json *member);

bool dc_json_flag(const dc_json *object, const char *key, bool *flag);
bool dc_json_text(const dc_json *object, const char *key, const char **text);
bool dc_json_number(const dc_json *object, const char *key, double *number);
bool dc_json_float(const dc_json *object, const char *key, float *number);
bool dc_json_floats(const dc_json *object, const char *key, size_t count, float *numbers);
bool dc_json_count(const dc_json *object, const char *key, uint32_t least, uint32_t most,
                   uint32_t *count);
bool dc_json_size(const dc_json *object, const char *key, uint64_t *size);

/* With a NULL key, these read `at` itself. */
bool dc_json_integer(const dc_json *at, const char *key, int64_t least, int64_t most,
                     int64_t *integer);
bool dc_json_choice(const dc_json *at, const char *key, const char *const *names, unsigned *choice);

/* An item of a list of numbers. JSON has no words for "nan", "inf" and "-inf", so they are strings.
 */
bool dc_json_number_at(const dc_json *list, size_t index, double *number);

/* One 32-bit value. A string such as "0x7fa00001" gives its very bits. */
bool dc_json_word(const dc_json *at, dc_scalar scalar, uint32_t *word);
/* The same for a number from elsewhere: `at` is its place. */
bool dc_json_word_of(const dc_json *at, double number, dc_scalar scalar, uint32_t *word);
/* Whether it is one of the strings that stand for a number. */
bool dc_json_is_special_number(const json_t *value);

/* The member of `named` whose key is the string at `at`. `kind` says what they are: "mesh". */
json_t *dc_json_find(const dc_json *at, json_t *named, const char *kind);
/* Says that `named` has no such key, and which is nearest. Always false. */
bool dc_json_fail_unknown(const dc_json *at, const char *word, json_t *named, const char *kind);

#endif
