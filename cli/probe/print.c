#include "cli/probe/print.h"

#include "base/json.h"
#include "base/text.h"
#include "scene/assembly.h"
#include "scene/roles.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const struct {
    const char *name, *reason;
} fates[] = {
    [DC_FATE_WINS] = {"wins", "it is the last to pass the depth test"},
    [DC_FATE_BLENDED] = {"blended", "later fragments are blended over it"},
    [DC_FATE_HIDDEN] = {"hidden", "it loses the depth test to a nearer fragment"},
    [DC_FATE_TIED] = {"tied", "it loses the depth test by so little that a driver may show it"},
    [DC_FATE_OVERDRAWN] = {"overdrawn", "a later fragment replaces it, with no regard to depth"},
    [DC_FATE_CULLED] = {"culled", "its triangle faces the culled way"},
    [DC_FATE_DISCARDED] = {"discarded", "its alpha is below the cutoff"},
    [DC_FATE_MISSES] = {"misses", "it misses the pixel's centre by so little that a driver may "
                                  "draw it"},
};

static const char *const primitive_names[] = {"point", "line", "triangle"};

static bool is_fetched(const dc_draw *draw, dc_slot slot, bool per_instance) {
    const dc_attribute *attribute = &draw->attributes[slot];
    return attribute->enabled && dc_draw_reads(draw, slot) &&
           (attribute->divisor != 0) == per_instance;
}

static dc_place place_in_file(const dc_probe_listing *listing, const dc_fragment *fragment) {
    return dc_place_of(listing->original, listing->first_parts, fragment->id.part,
                       fragment->id.instance);
}

static double depth_of(const dc_fragment *fragment) {
    return ((double)fragment->depth_low + fragment->depth_high) / 2;
}

static int level_of(const dc_fragment *fragment, int channel) {
    return (int)lroundf((fragment->color_low[channel] + fragment->color_high[channel]) * 127.5F);
}

static double component_of(const dc_attribute *attribute, const dc_fetch *fetch, int i) {
    int32_t integer;
    memcpy(&integer, &fetch->value[i], sizeof integer);
    return !attribute->integer                  ? (double)fetch->value[i]
           : attribute->type == DC_UNSIGNED_INT ? (double)(uint32_t)integer
                                                : (double)integer;
}

static void print_fetches(const dc_draw *draw, const dc_probed_corner *corner, bool per_instance) {
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        if (!is_fetched(draw, slot, per_instance)) {
            continue;
        }
        const dc_fetch *fetch = &corner->fetches[slot];
        printf("      %-14s element %" PRId64 " at byte %" PRId64 " of buffer %u:",
               dc_name_input(draw, slot).text, fetch->element, fetch->byte_offset,
               draw->attributes[slot].buffer);
        for (int i = 0; fetch->in_range && i < draw->attributes[slot].components; i++) {
            printf(draw->attributes[slot].integer ? " %.0f" : " %g",
                   component_of(&draw->attributes[slot], fetch, i));
        }
        puts(fetch->in_range ? "" : " out of range");
    }
}

static void print_corners(const dc_scene *scene, const dc_draw *draw, const dc_part *part,
                          const dc_probed_corner corners[3]) {
    for (const dc_probed_corner *corner = corners; corner < corners + dc_corner_count(draw->mode);
         corner++) {
        if (draw->index_size) {
            printf("    index %u at byte %" PRIu64 " + base vertex %d = vertex %" PRId64,
                   corner->index, corner->index_offset, part->base_vertex, corner->vertex);
        } else {
            printf("    vertex %" PRId64, corner->vertex);
        }
        if (!scene->passes) {
            printf(", clip %g %g %g %g", corner->clip[0], corner->clip[1], corner->clip[2],
                   corner->clip[3]);
        }
        putchar('\n');
        print_fetches(draw, corner, false);
    }
    printf("    per instance, with base instance %u\n", part->base_instance);
    print_fetches(draw, corners, true);
}

void dc_probe_print(const dc_probe_listing *listing) {
    const dc_probe *probe = &listing->probe;
    const bool drawn = probe->count && probe->fragments[0].fate == DC_FATE_WINS;
    printf("pixel %u,%u is %u %u %u %u%s; %zu fragment%s\n", listing->pixel.x, listing->pixel.y,
           probe->color[0], probe->color[1], probe->color[2], probe->color[3],
           drawn ? "" : ", the background", probe->count, dc_plural(probe->count));
    for (size_t i = 0; i < probe->count; i++) {
        const dc_probed_fragment *fragment = &probe->fragments[i];
        const dc_fragment *bounds = &fragment->bounds;
        const dc_draw *draw = &listing->scene->draws[fragment->place.draw];
        const dc_place place = place_in_file(listing, bounds);
        const dc_place whole = {place.draw, DC_ALL, DC_ALL};
        printf("%s: draw %u, part %u, instance %u, %s %u of %s\n", fates[fragment->fate].name,
               place.draw, place.part, place.instance,
               primitive_names[dc_corner_count(draw->mode) - 1], bounds->id.primitive,
               dc_place_describe(listing->original, whole).text);
        printf(listing->scene->passes
                   ? "    %s; with a scene's own shaders, other fragments are not listed"
                   : "    %s; depth %.6f",
               fates[fragment->fate].reason, depth_of(bounds));
        if (!listing->scene->passes && bounds->discarded != DC_ALWAYS) {
            printf(", colour %d %d %d %d", level_of(bounds, 0), level_of(bounds, 1),
                   level_of(bounds, 2), level_of(bounds, 3));
        }
        putchar('\n');
        if (i < listing->detailed) {
            print_corners(listing->scene, draw, &draw->parts[fragment->place.part],
                          listing->corners[i]);
        }
    }
}

/* JSON has no NaN or infinity. */
static json_t *real_json(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *vector_json(double x, double y, double z, double w) {
    return json_pack("[oooo]", real_json(x), real_json(y), real_json(z), real_json(w));
}

static json_t *fetches_json(const dc_draw *draw, const dc_probed_corner *corner,
                            bool per_instance) {
    json_t *object = json_object();
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        const dc_fetch *fetch = &corner->fetches[slot];
        const dc_attribute *array = &draw->attributes[slot];
        if (is_fetched(draw, slot, per_instance)) {
            object = dc_json_with(
                object, dc_name_input(draw, slot).text,
                json_pack("{sI sI sI sb so}", "buffer", (json_int_t)array->buffer, "element",
                          (json_int_t)fetch->element, "byte_offset", (json_int_t)fetch->byte_offset,
                          "in_range", fetch->in_range, "value",
                          vector_json(component_of(array, fetch, 0), component_of(array, fetch, 1),
                                      component_of(array, fetch, 2),
                                      component_of(array, fetch, 3))));
        }
    }
    return object;
}

static json_t *add_corners(json_t *object, const dc_scene *scene, const dc_draw *draw,
                           const dc_probed_corner corners[3]) {
    json_t *indices = json_array();
    json_t *vertices = json_array();
    json_t *details = json_array();
    for (const dc_probed_corner *corner = corners; corner < corners + dc_corner_count(draw->mode);
         corner++) {
        const double *clip = corner->clip;
        indices = dc_json_append(indices, json_integer(corner->index));
        vertices = dc_json_append(vertices, json_integer(corner->vertex));
        details = dc_json_append(
            details,
            json_pack("{so so so}", "index_byte_offset",
                      draw->index_size ? json_integer((json_int_t)corner->index_offset)
                                       : json_null(),
                      "clip",
                      scene->passes ? json_null() : vector_json(clip[0], clip[1], clip[2], clip[3]),
                      "attributes", fetches_json(draw, corner, false)));
    }
    object = dc_json_with(object, "indices", indices);
    object = dc_json_with(object, "vertices", vertices);
    object = dc_json_with(object, "corners", details);
    return dc_json_with(object, "instance_attributes", fetches_json(draw, corners, true));
}

static json_t *fragment_json(const dc_probe_listing *listing, size_t index) {
    const dc_probed_fragment *fragment = &listing->probe.fragments[index];
    const dc_fragment *bounds = &fragment->bounds;
    const dc_draw *draw = &listing->scene->draws[fragment->place.draw];
    const dc_place place = place_in_file(listing, bounds);
    json_t *object =
        json_pack("{sI sI sI sI ss ss sb so s[iiii] si}", "draw", (json_int_t)place.draw, "part",
                  (json_int_t)place.part, "instance", (json_int_t)place.instance, "triangle",
                  (json_int_t)bounds->id.primitive, "fate", fates[fragment->fate].name, "reason",
                  fates[fragment->fate].reason, "may_show", bounds->may_show, "depth",
                  real_json(depth_of(bounds)), "color", level_of(bounds, 0), level_of(bounds, 1),
                  level_of(bounds, 2), level_of(bounds, 3), "base_vertex",
                  draw->parts[fragment->place.part].base_vertex);
    if (listing->scene->passes) {
        object = dc_json_with(dc_json_with(object, "depth", json_null()), "color", json_null());
    }
    return index < listing->detailed
               ? add_corners(object, listing->scene, draw, listing->corners[index])
               : object;
}

json_t *dc_probe_json(const dc_probe_listing *listing) {
    const dc_probe *probe = &listing->probe;
    json_t *fragments = json_array();
    for (size_t i = 0; i < probe->count; i++) {
        fragments = dc_json_append(fragments, fragment_json(listing, i));
    }
    return json_pack("{si si s[iiii] sb so}", "x", listing->pixel.x, "y", listing->pixel.y, "color",
                     probe->color[0], probe->color[1], probe->color[2], probe->color[3],
                     "background_may_show", probe->background_may_show, "fragments", fragments);
}
