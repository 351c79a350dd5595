/* Lists of numbers: written out in the scene, or {"file": ..., "type": ...}. */
#include "base/memory.h"
#include "scene/element.h"
#include "scene/json/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Either a JSON list, or the bytes of a file with their layout. */
typedef struct numbers {
    const dc_json *at;
    size_t count;
    dc_bytes file;
    dc_attribute layout;
} numbers;

bool dc_read_type(const dc_json *object, dc_type *type) {
    const char *names[DC_TYPE_COUNT + 1] = {0};
    for (dc_type i = 0; i < DC_TYPE_COUNT; i++) {
        names[i] = dc_type_name(i);
    }
    return dc_json_choice(object, "type", names, type);
}

static bool open_file(dc_json_reader *reader, const dc_json *at, numbers *list) {
    const char *name = "";
    list->layout.components = 1;
    if (!dc_json_check_keys(at, DC_NAMES("file", "type", "normalized")) ||
        !dc_json_require(at, "file") || !dc_json_require(at, "type") ||
        !dc_json_text(at, "file", &name) || !dc_read_type(at, &list->layout.type) ||
        !dc_json_flag(at, "normalized", &list->layout.normalized)) {
        return false;
    }
    if (list->layout.type >= DC_INT_2_10_10_10_REV) {
        return dc_json_fail(at, "type", "a packed type needs a layout in \"attributes\"");
    }
    if (!dc_source_read(reader->source, name, false, &list->file)) {
        return dc_json_blame(at, "file");
    }
    list->layout.stride = dc_element_size(&list->layout);
    list->count = list->file.size / list->layout.stride;
    return list->file.size % list->layout.stride == 0 ||
           dc_json_fail(at, NULL, "%s has %zu bytes, which is not a whole number of %s values",
                        name, list->file.size, dc_type_name(list->layout.type));
}

/* The caller frees list->file, whatever the result. */
static bool open_numbers(dc_json_reader *reader, const dc_json *at, numbers *list) {
    *list = (numbers){.at = at, .count = json_array_size(at->value)};
    return json_is_object(at->value) ? open_file(reader, at, list) : dc_json_expect(at, JSON_ARRAY);
}

static bool number_at(const numbers *list, size_t index, double *number) {
    if (!list->file.data) {
        return dc_json_number_at(list->at, index, number);
    }
    const uint8_t *bytes = list->file.data + index * list->layout.stride;
    float value[4];
    dc_element_decode(&list->layout, bytes, value);
    /* A float would round a large index. */
    const bool exact = list->layout.type == DC_INT && !list->layout.normalized;
    *number = exact ? (double)*(const int32_t *)bytes : value[0];
    return true;
}

/* Room for four bytes a number: the file's own memory, if its values are of that type already. */
static bool make_room(dc_json_reader *reader, numbers *list, dc_type type, dc_bytes *bytes,
                      bool *filled) {
    *filled = list->file.data && list->layout.type == type;
    if (*filled) {
        *bytes = list->file;
        list->file.data = NULL;
        return true;
    }
    return dc_source_allocate(reader->source, (uint64_t)list->count * 4, bytes) ||
           dc_json_blame(list->at, NULL);
}

/* Bytes of 0 to 255 in a colour are almost surely meant as 0 to 1, but the format says that
 * a file's values are taken as they are. */
static bool check_color(const numbers *list, double number) {
    const dc_type type = list->layout.type;
    return number <= 1 || (type != DC_UNSIGNED_BYTE && type != DC_UNSIGNED_SHORT) ||
           dc_json_has(list->at, "normalized") ||
           dc_json_fail(list->at, NULL,
                        "colours run from 0 to 1, and this file has %g: add \"normalized\": true "
                        "if the largest %s value means 1",
                        number, dc_type_name(type));
}

bool dc_read_floats(dc_json_reader *reader, const dc_json *object, const char *key,
                    uint32_t components, dc_floats *array) {
    *array = (dc_floats){0};
    const dc_json at = dc_json_member(object, key);
    if (!at.value) {
        return true;
    }
    numbers list;
    dc_bytes bytes = {0};
    bool filled = false;
    bool ok =
        open_numbers(reader, &at, &list) && make_room(reader, &list, DC_FLOAT, &bytes, &filled);
    float *values = (float *)bytes.data;
    const bool is_color = strstr(key, "color") != NULL;
    for (size_t i = 0; ok && !filled && i < list.count; i++) {
        double number = 0;
        ok = number_at(&list, i, &number) && (!is_color || check_color(&list, number));
        values[i] = (float)number;
    }
    free(list.file.data);
    if (ok && list.count % components != 0) {
        ok = dc_json_fail(&at, NULL, "has %zu numbers, but needs a multiple of %u", list.count,
                          components);
    }
    if (!ok) {
        free(values);
        return false;
    }
    *array = (dc_floats){values, list.count / components};
    return true;
}

bool dc_read_vector(dc_json_reader *reader, const dc_json *object, const char *key, size_t least,
                    size_t most, float *values) {
    dc_floats array;
    bool ok = dc_read_floats(reader, object, key, 1, &array);
    if (array.values && (array.count < least || array.count > most)) {
        ok = dc_json_fail(object, key, "needs %zu numbers, not %zu", most, array.count);
    } else if (array.values) {
        memcpy(values, array.values, array.count * sizeof(float));
    }
    free(array.values);
    return ok;
}

bool dc_bind_array(dc_json_reader *reader, dc_draw *draw, dc_slot slot, const dc_floats *array,
                   uint32_t components, uint32_t divisor) {
    if (!array->values) {
        return true;
    }
    const dc_bytes bytes = {(uint8_t *)array->values, array->count * components * sizeof(float)};
    uint32_t buffer;
    if (!dc_scene_adopt_buffer(reader->scene, bytes, &buffer, reader->error)) {
        return false;
    }
    dc_draw_bind_floats(draw, slot, buffer, components, divisor);
    return true;
}

bool dc_read_integers(dc_json_reader *reader, const dc_json *at, dc_bytes *integers,
                      uint32_t *stored_size) {
    *integers = (dc_bytes){0};
    numbers list;
    bool filled = false;
    bool ok = open_numbers(reader, at, &list) &&
              make_room(reader, &list, DC_UNSIGNED_INT, integers, &filled);
    uint32_t *values = (uint32_t *)integers->data;
    for (size_t i = 0; ok && !filled && i < list.count; i++) {
        double number = 0;
        ok = number_at(&list, i, &number);
        if (ok && !(number >= 0 && number <= UINT32_MAX && number == floor(number))) {
            const dc_json item = dc_json_item(at, i);
            ok = dc_json_fail(&item, NULL, "must be a whole number from 0 to %u, not %.15g",
                              UINT32_MAX, number);
        }
        values[i] = ok ? (uint32_t)number : 0;
    }
    const bool whole = list.layout.type >= DC_BYTE && list.layout.type <= DC_UNSIGNED_INT;
    *stored_size = whole ? list.layout.stride : 0;
    free(list.file.data);
    if (!ok) {
        free(integers->data);
        *integers = (dc_bytes){0};
    }
    return ok;
}

static bool read_raw_words(dc_json_reader *reader, const dc_json *at, dc_bytes *words) {
    return dc_json_check_keys(at, DC_NAMES(DC_DATA_KEYS, "type")) &&
           dc_read_data(reader, at, words) &&
           (words->size % sizeof(uint32_t) == 0 ||
            dc_json_fail(at, NULL, "has %zu bytes, which is not a whole number of 32-bit values",
                         words->size));
}

static bool convert_words(dc_json_reader *reader, const dc_json *at, dc_scalar scalar,
                          dc_bytes *words) {
    const dc_type type = scalar == DC_SCALAR_FLOAT ? DC_FLOAT
                         : scalar == DC_SCALAR_INT ? DC_INT
                                                   : DC_UNSIGNED_INT;
    numbers list;
    bool filled = false;
    bool ok = open_numbers(reader, at, &list) && make_room(reader, &list, type, words, &filled);
    uint32_t *values = (uint32_t *)words->data;
    for (size_t i = 0; ok && !filled && i < list.count; i++) {
        const dc_json item = dc_json_item(at, i);
        double number;
        ok = list.file.data ? number_at(&list, i, &number) &&
                                  dc_json_word_of(&item, number, scalar, &values[i])
                            : dc_json_word(&item, scalar, &values[i]);
    }
    free(list.file.data);
    return ok;
}

bool dc_read_words(dc_json_reader *reader, const dc_json *at, dc_scalar scalar, dc_bytes *words) {
    *words = (dc_bytes){0};
    if (json_is_object(at->value) && !dc_json_has(at, "type")
            ? read_raw_words(reader, at, words)
            : convert_words(reader, at, scalar, words)) {
        return true;
    }
    free(words->data);
    *words = (dc_bytes){0};
    return false;
}

bool dc_read_word_buffer(dc_json_reader *reader, const dc_json *at, dc_scalar scalar,
                         uint32_t *buffer) {
    const uintptr_t key[] = {(uintptr_t)at->value, scalar};
    uint32_t number = dc_table_find(&reader->word_lists, key, sizeof key);
    if (number != DC_NO_KEY) {
        *buffer = reader->word_buffers[number];
        return true;
    }
    dc_bytes words;
    if (!dc_read_words(reader, at, scalar, &words) ||
        !dc_scene_adopt_buffer(reader->scene, words, buffer, reader->error) ||
        !DC_RESERVE(reader->word_buffers, reader->word_buffer_capacity,
                    reader->word_lists.count + 1, reader->error) ||
        !dc_table_add(&reader->word_lists, key, sizeof key, &number, reader->error)) {
        return false;
    }
    reader->word_buffers[number] = *buffer;
    return true;
}
