#include "scene/place.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

/* A saved frame's draws are named as `run` numbers them: "draw 3", or "frame 1, draw 3". */
static bool is_numbered_by_run(const char *name) {
    int length = 0;
    sscanf(name, "frame %*[0-9], %n", &length);
    name += length;
    length = 0;
    sscanf(name, "draw %*[0-9]%n", &length);
    return length > 0 && !name[length];
}

dc_place_name dc_place_describe(const dc_scene *scene, dc_place place) {
    dc_place_name name = {"the scene"};
    if (place.draw == DC_ALL) {
        return name;
    }
    const dc_draw *draw = &scene->draws[place.draw];
    char *end = name.text;
    const size_t number_room = sizeof "instance 4294967295 of ";
    if (place.instance != DC_ALL) {
        end += snprintf(end, number_room, "instance %u of ", place.instance);
    }
    if (place.part != DC_ALL && draw->part_count > 1) {
        end += snprintf(end, number_room, "part %u of ", place.part);
    }
    const size_t room = sizeof name.text - (size_t)(end - name.text);
    snprintf(end, room, "draw %u", place.draw);
    if (!draw->name[0] || !strcmp(draw->name, end)) {
        return name;
    }
    if (is_numbered_by_run(draw->name)) {
        snprintf(end, room, "draw %u (the program's %s)", place.draw, draw->name);
    } else if (scene->draw_count > 1) {
        snprintf(end, room, "\"%s\" (draw %u)", draw->name, place.draw);
    } else {
        snprintf(end, room, "\"%s\"", draw->name);
    }
    /* A name from a file must not steer the terminal, or forge a line. */
    for (; *end; end++) {
        if ((unsigned char)*end < ' ' || *end == '\x7f') {
            *end = '?';
        }
    }
    return name;
}

bool dc_place_check(const dc_scene *scene, dc_place place, dc_error *error) {
    if (place.draw != DC_ALL && place.draw >= scene->draw_count) {
        return dc_fail(error, "there is no draw %u: the scene has %u, counted from 0", place.draw,
                       scene->draw_count);
    }
    uint32_t parts = 0;
    uint32_t instances = 0;
    for (uint32_t d = 0; d < scene->draw_count; d++) {
        for (uint32_t p = 0; p < scene->draws[d].part_count; p++) {
            if (place.draw == DC_ALL || place.draw == d) {
                parts = DC_MAX(parts, p + 1);
            }
            if (dc_place_includes(place, d, p)) {
                instances = DC_MAX(instances, scene->draws[d].parts[p].instance_count);
            }
        }
    }
    if (place.part != DC_ALL && place.part >= parts) {
        return dc_fail(error, "there is no part %u: there are %u, counted from 0", place.part,
                       parts);
    }
    if (place.instance != DC_ALL && place.instance >= instances) {
        return dc_fail(error, "there is no instance %u: there are %u, counted from 0",
                       place.instance, instances);
    }
    return true;
}

bool dc_same_geometry(const dc_part *a, const dc_part *b) {
    return a->index_offset == b->index_offset && a->count == b->count &&
           a->base_vertex == b->base_vertex && dc_mat4_equal(&a->transform, &b->transform);
}

size_t dc_part_count(const dc_scene *scene) {
    size_t count = 0;
    for (uint32_t d = 0; d < scene->draw_count; d++) {
        count += scene->draws[d].part_count;
    }
    return count;
}

uint32_t *dc_first_parts(const dc_scene *scene, dc_error *error) {
    uint32_t *first_parts = dc_allocate((size_t)scene->draw_count + 1, sizeof *first_parts, error);
    for (uint32_t d = 0; first_parts && d < scene->draw_count; d++) {
        first_parts[d + 1] = first_parts[d] + scene->draws[d].part_count;
    }
    return first_parts;
}

dc_place dc_place_of(const dc_scene *scene, const uint32_t *first_parts, uint32_t part,
                     uint32_t instance) {
    uint32_t low = 0;
    for (uint32_t high = scene->draw_count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        if (first_parts[middle] <= part) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return (dc_place){low, part - first_parts[low], instance};
}
