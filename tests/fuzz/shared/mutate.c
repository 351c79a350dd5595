/* Random bytes are seldom JSON, so where an input is JSON, these hooks of libFuzzer's mostly change
 * its values and move its members about. Any other input is mutated as bytes. */
#include "base/memory.h"
#include "base/random.h"

#include <jansson.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t room, unsigned seed);

static const double EDGES[] = {0,          1,          -1,          2,     3,     4,
                               0.5,        255,        256,         65535, 65536, 1e-30,
                               2147483647, 4294967295, -2147483648, 1e30,  1e300};

/* A member of an object, or an item of a list. */
typedef struct spot {
    json_t *parent, *value;
    const char *key;
    size_t index;
} spot;

static json_t *parse(const uint8_t *data, size_t size) {
    return json_loadb((const char *)data, size, JSON_DECODE_INT_AS_REAL, NULL);
}

/* Walks down at random, and mostly to a leaf. */
static spot pick(json_t *root, dc_random *random) {
    spot found = {.value = root};
    for (;;) {
        const size_t count = json_array_size(found.value) + json_object_size(found.value);
        if (count == 0 || (found.parent && dc_random_below(random, 5) == 0)) {
            return found;
        }
        found = (spot){.parent = found.value, .index = dc_random_below(random, (uint32_t)count)};
        void *entry = json_object_iter(found.parent);
        for (size_t i = 0; entry && i < found.index; i++) {
            entry = json_object_iter_next(found.parent, entry);
        }
        found.key = json_object_iter_key(entry);
        found.value =
            entry ? json_object_iter_value(entry) : json_array_get(found.parent, found.index);
    }
}

/* NULL removes what is there. */
static void put(const spot *at, json_t *value) {
    if (at->key) {
        (void)(value ? json_object_set_new(at->parent, at->key, value)
                     : json_object_del(at->parent, at->key));
    } else {
        (void)(value ? json_array_set_new(at->parent, at->index, value)
                     : json_array_remove(at->parent, at->index));
    }
}

static json_t *changed(json_t *root, const json_t *old, dc_random *random) {
    switch (dc_random_below(random, 6)) {
    case 0:
        return NULL;
    case 1:
        return json_deep_copy(pick(root, random).value);
    case 2:
    case 3:
        return json_real(json_number_value(old) + dc_random_below(random, 9) - 4);
    default:
        return json_real(EDGES[dc_random_below(random, DC_COUNT(EDGES))]);
    }
}

/* Frees the value. 0 if it does not fit. */
static size_t dump(json_t *root, uint8_t *out, size_t room) {
    const size_t size = json_dumpb(root, (char *)out, room, JSON_COMPACT | JSON_REAL_PRECISION(11));
    json_decref(root);
    return size <= room ? size : 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    dc_random random = {seed};
    json_t *root = dc_random_below(&random, 8) ? parse(data, size) : NULL;
    if (!root) {
        return LLVMFuzzerMutate(data, size, room);
    }
    const spot at = pick(root, &random);
    put(&at, changed(root, at.value, &random));
    return dump(root, data, room);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t room, unsigned seed) {
    json_t *root = parse(data, size);
    json_t *donor = parse(other, other_size);
    dc_random random = {seed};
    const spot from = pick(donor, &random);
    /* A member fits best in an object that shares a key with the one that it came from. */
    for (int tries = 0; from.key && tries < 32; tries++) {
        const spot to = pick(root, &random);
        if (to.key && json_object_get(from.parent, to.key)) {
            json_object_set(to.parent, from.key, from.value);
            break;
        }
    }
    json_decref(donor);
    return dump(root, out, room);
}
