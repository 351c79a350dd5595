/* Building JSON with one check at the end. Like jansson's own calls, these take over their
 * arguments and pass a NULL on: they return the container, or release it if memory ran out. */
#ifndef DC_BASE_JSON_H
#define DC_BASE_JSON_H

#include <jansson.h>

static inline json_t *dc_json_append(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) != 0) {
        json_decref(list);
        return NULL;
    }
    return list;
}

static inline json_t *dc_json_with(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) != 0) {
        json_decref(object);
        return NULL;
    }
    return object;
}

/* NULL, which json_pack's "o*" leaves out, for `unsaid`. */
static inline json_t *dc_json_unless(json_int_t number, json_int_t unsaid) {
    return number == unsaid ? NULL : json_integer(number);
}

#endif
