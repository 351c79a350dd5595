/* `drivers`: each driver found, and the techniques that it can run. */
#include "base/json.h"
#include "cli/options.h"
#include "cli/results.h"
#include "gl/framebuffer.h"
#include "gl/render.h"

#include <stdio.h>
#include <string.h>

typedef struct drivers_settings {
    const char *driver;
    bool json;
} drivers_settings;

static json_t *describe_context(const dc_gl_context *context) {
    const dc_precision *precision = &context->precision;
    return json_pack(
        "{s:s, s:o, s:o, s:o, s:i, s:i, s:i, s:i, s:i}", "api", dc_gl_api_name(context->api),
        "vendor", dc_json_printable(context->vendor), "renderer",
        dc_json_printable(context->renderer), "version", dc_json_printable(context->version),
        "largest_side", dc_gl_framebuffer_limit(&context->gl), "subpixel_bits",
        precision->subpixel_bits, "depth_bits", precision->depth_bits, "vertex_float_bits",
        precision->vertex_float_bits, "fragment_float_bits", precision->fragment_float_bits);
}

/* NULL, like each of the describing functions, if memory ran out. */
static json_t *describe_driver(dc_gl_driver *driver, bool is_default) {
    dc_error reason;
    json_t *contexts = json_array();
    for (dc_gl_api api = 0; api < DC_GL_API_COUNT; api++) {
        const dc_gl_context *context = dc_gl_driver_context(driver, api, &reason);
        contexts = context ? dc_json_append(contexts, describe_context(context)) : contexts;
    }
    json_t *techniques = json_array();
    json_t *skipped = json_array();
    for (size_t i = 0; dc_technique_at(i); i++) {
        const char *name = dc_technique_name(dc_technique_at(i));
        if (dc_technique_context(dc_technique_at(i), driver, &reason)) {
            techniques = dc_json_append(techniques, json_string(name));
        } else {
            skipped = dc_json_append(skipped, json_pack("{s:s, s:o}", "technique", name, "reason",
                                                        dc_json_printable(reason.message)));
        }
    }
    return json_pack("{s:s, s:b, s:b, s:o, s:o, s:o}", "name", dc_gl_driver_name(driver),
                     "available", true, "default", is_default, "contexts", contexts, "techniques",
                     techniques, "skipped", skipped);
}

static json_t *describe_name(const char *name, const char *best) {
    dc_error reason;
    dc_gl_driver *driver = dc_gl_driver_open(name, &reason);
    json_t *entry = driver
                        ? describe_driver(driver, strcmp(name, best) == 0)
                        : json_pack("{s:o, s:b, s:o}", "name", dc_json_printable(name), "available",
                                    false, "reason", dc_json_printable(reason.message));
    dc_gl_driver_close(driver);
    return entry;
}

static const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static int number_at(const json_t *object, const char *key) {
    return (int)json_integer_value(json_object_get(object, key));
}

static void print_driver(const json_t *driver) {
    const json_t *contexts = json_object_get(driver, "contexts");
    if (!contexts) {
        printf("%s: not available\n  %s\n", text_at(driver, "name"), text_at(driver, "reason"));
        return;
    }
    printf("%s%s: %s\n", text_at(driver, "name"),
           json_is_true(json_object_get(driver, "default")) ? " (default)" : "",
           text_at(json_array_get(contexts, 0), "renderer"));
    size_t i;
    const json_t *item;
    json_array_foreach(contexts, i, item) {
        printf("  %-14s %s; %d subpixel bits, %d depth bits, images up to %d\n",
               text_at(item, "api"), text_at(item, "version"), number_at(item, "subpixel_bits"),
               number_at(item, "depth_bits"), number_at(item, "largest_side"));
    }
    printf("  %-14s", "runs");
    json_array_foreach(json_object_get(driver, "techniques"), i, item) {
        printf(" %s", json_string_value(item));
    }
    putchar('\n');
    json_array_foreach(json_object_get(driver, "skipped"), i, item) {
        printf("  %-14s %s: %s\n", "skips", text_at(item, "technique"), text_at(item, "reason"));
    }
}

static void print_techniques(void) {
    puts("techniques");
    for (size_t i = 0; dc_technique_at(i); i++) {
        printf("  %-19s %s\n", dc_technique_name(dc_technique_at(i)),
               dc_technique_summary(dc_technique_at(i)));
    }
}

static int run(const void *options, const dc_words *operands, dc_error *error) {
    (void)operands;
    const drivers_settings *settings = options;
    /* With no driver at all, the list still says why each is missing. */
    dc_error reason;
    dc_gl_driver *first = dc_gl_driver_open(settings->driver, &reason);
    char best[DC_GL_NAME_SIZE] = "";
    snprintf(best, sizeof best, "%s", first ? dc_gl_driver_name(first) : "");
    dc_gl_driver_close(first);

    char names[DC_GL_MAX_DRIVERS][DC_GL_NAME_SIZE];
    const size_t count = settings->driver ? 1 : dc_gl_driver_names(names);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        list = dc_json_append(list, settings->driver ? describe_name(settings->driver, "")
                                                     : describe_name(names[i], best));
    }
    if (!list) {
        dc_error_set(error, "out of memory");
        return DC_EXIT_TROUBLE;
    }
    for (size_t i = 0; !settings->json && i < count; i++) {
        print_driver(json_array_get(list, i));
        putchar('\n');
    }
    if (!settings->json) {
        print_techniques();
        json_decref(list);
    } else if (!dc_print_json(list, error)) {
        return DC_EXIT_TROUBLE;
    }
    if (!*best) {
        *error = reason;
    }
    return *best ? DC_EXIT_RIGHT : DC_EXIT_TROUBLE;
}

static const dc_option OPTIONS[] = {
    {"driver", "NAME", dc_parse_text, offsetof(drivers_settings, driver),
     "only this one: osmesa, egl or egl:N", 0},
    {"json", NULL, dc_parse_flag, offsetof(drivers_settings, json), "print the list as JSON", 0},
    {0},
};

const dc_command dc_drivers_command = {
    .name = "drivers",
    .operands = "",
    .summary = "each GL driver found, and the techniques that it can run",
    .details =
        "The default driver is the first that opens of: a GPU, OSMesa, EGL.\n"
        "DRAWCHECK_DRIVER names another default. DRAWCHECK_EGL_LIBRARY names a file to\n"
        "open in place of libEGL.so.1, such as ANGLE's. With no driver the exit status is 2.",
    .examples = "drawcheck drivers\n"
                "GALLIUM_DRIVER=softpipe drawcheck drivers --driver egl --json",
    .options = OPTIONS,
    .settings_size = sizeof(drivers_settings),
    .run = run,
};
