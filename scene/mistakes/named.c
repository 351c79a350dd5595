/* Mistakes as the command line names them. */
#include "base/nearest.h"
#include "scene/mistakes/mistake.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct request {
    const dc_mistake_kind *kind;
    const dc_variant *variant; /* NULL for any */
    bool has_value;
    uint32_t value;
} request;

static bool find_kind(const char *id, request *wanted, dc_error *error) {
    dc_nearest nearest = {.word = id};
    for (size_t i = 0; (wanted->kind = dc_mistake_kind_at(i)); i++) {
        if (dc_nearest_offer(&nearest, wanted->kind->id)) {
            return true;
        }
    }
    return dc_fail(error,
                   "\"%s\" is not a mistake; the nearest is \"%s\", and docs/mistakes.md "
                   "lists them all",
                   id, nearest.name);
}

static bool find_variant(const char *name, request *wanted, dc_error *error) {
    dc_error_set(error, "%s has no variant \"%s\"; it has", wanted->kind->id, name);
    for (size_t i = 0; (wanted->variant = dc_variant_at(wanted->kind, i)); i++) {
        if (!strcmp(wanted->variant->name, name)) {
            return true;
        }
        dc_error_append(error, "%s %s", i ? "," : "", wanted->variant->name);
    }
    return false;
}

static bool read_value(const char *text, request *wanted, dc_error *error) {
    char *end;
    const unsigned long long value = strtoull(text, &end, 10);
    wanted->has_value = true;
    wanted->value = (uint32_t)value;
    return (isdigit((unsigned char)*text) && !*end && value <= INT32_MAX) ||
           dc_fail(error, "\"%s\" is not a whole number from 0 to %d", text, INT32_MAX);
}

static bool read_request(const char *text, request *wanted, dc_error *error) {
    char *copy = dc_format(error, "%s", text);
    char *value = copy;
    char *variant = strsep(&value, "=");
    const char *id = strsep(&variant, ":");
    const bool ok = id && find_kind(id, wanted, error) &&
                    (!variant || find_variant(variant, wanted, error)) &&
                    (!value || read_value(value, wanted, error));
    free(copy);
    return ok;
}

static bool takes_value(const dc_variant *variant) {
    return variant->value_count || variant->inference;
}

static bool try_variant(const dc_scene *scene, const request *wanted, dc_mistake mistake,
                        dc_mistaken *mistaken, dc_error *error) {
    const dc_variant *variant = mistake.variant;
    const bool listed = !wanted->has_value && variant->value_count;
    for (uint32_t i = 0; i < (listed ? variant->value_count : 1) && !mistaken->scene; i++) {
        mistake.value = listed ? variant->values[i] : wanted->value;
        do {
            if (!dc_mistake_make(scene, &mistake, mistaken, error)) {
                return false;
            }
        } while (!mistaken->scene && dc_layout_next(mistake.kind->layouts, &mistake.layout));
    }
    return true;
}

bool dc_mistake_make_named(const dc_scene *scene, const char *text, dc_scope scope,
                           dc_mistaken *mistaken, dc_error *error) {
    *mistaken = (dc_mistaken){0};
    request wanted = {0};
    if (!read_request(text, &wanted, error) ||
        !dc_place_check(scene, (dc_place){scope.draw, scope.part, DC_ALL}, error)) {
        return false;
    }
    if (wanted.kind->extent == DC_ABOUT_IMAGE && (scope.draw != DC_ALL || scope.part != DC_ALL)) {
        return dc_fail(error, "%s is about the whole image, not one draw or part", text);
    }
    dc_mistake mistake = {.kind = wanted.kind, .scope = scope};
    bool tried = false;
    for (size_t i = 0; !mistaken->scene && (mistake.variant = dc_variant_at(wanted.kind, i)); i++) {
        if ((!wanted.variant || wanted.variant == mistake.variant) &&
            (!wanted.has_value || takes_value(mistake.variant))) {
            tried = true;
            if (!try_variant(scene, &wanted, mistake, mistaken, error)) {
                return false;
            }
        }
    }
    if (!tried) {
        return dc_fail(error, "%s: this mistake takes no value", text);
    }
    return mistaken->scene ||
           dc_fail(error, "%s would change nothing in %s: it needs %s%s", text,
                   dc_place_describe(scene, (dc_place){scope.draw, scope.part, DC_ALL}).text,
                   wanted.kind->needs,
                   scene->passes ? ". With a scene's own shaders, a mistake can be made only in "
                                   "calls, state, and arrays whose \"role\" is known"
                                 : "");
}
