/* A draw's instances: listed or generated, and which of them each part draws. */
#include "base/limits.h"
#include "base/memory.h"
#include "scene/json/reader.h"

#include <math.h>
#include <stdlib.h>

typedef struct instances {
    dc_json_reader *reader;
    const dc_json *at;
    dc_json random;
    dc_draw *draw;
    dc_generated *generated; /* NULL if the matrices are listed */
    size_t count;            /* of matrices */
    uint32_t divisor, color_divisor;
} instances;

static bool read_grid(instances *group, const dc_json *grid) {
    dc_placement *placement = &group->generated->placement;
    float counts[3] = {0};
    if (!dc_json_check_keys(grid, DC_NAMES("count", "spacing", "center")) ||
        !dc_json_require(grid, "count") ||
        !dc_read_vector(group->reader, grid, "count", 3, 3, counts) ||
        !dc_read_vector(group->reader, grid, "spacing", 3, 3, placement->spacing) ||
        !dc_read_vector(group->reader, grid, "center", 3, 3, placement->center)) {
        return false;
    }
    double total = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (!(counts[axis] >= 1 && counts[axis] == floorf(counts[axis]))) {
            return dc_json_fail(grid, "count", "must be three whole numbers from 1 up");
        }
        total *= counts[axis];
        placement->grid[axis] = (uint32_t)DC_MIN(counts[axis], (double)DC_MAX_INSTANCES);
    }
    if (total > DC_MAX_INSTANCES) {
        return dc_json_fail(grid, "count", "%.15g instances is past the limit of %u", total,
                            DC_MAX_INSTANCES);
    }
    group->count = (size_t)total;
    return true;
}

static bool read_scatter(instances *group, const dc_json *scatter) {
    dc_placement *placement = &group->generated->placement;
    for (size_t axis = 0; placement->ground.heights && axis < 2; axis++) {
        placement->high[2 * axis] = placement->ground.size[axis] / 2;
        placement->low[2 * axis] = -placement->high[2 * axis];
    }
    uint32_t count = 0;
    const bool ok = dc_json_check_keys(scatter, DC_NAMES("count", "min", "max")) &&
                    dc_json_require(scatter, "count") &&
                    dc_json_count(scatter, "count", 0, DC_MAX_INSTANCES, &count) &&
                    (placement->ground.heights ||
                     (dc_json_require(scatter, "min") && dc_json_require(scatter, "max"))) &&
                    dc_read_vector(group->reader, scatter, "min", 3, 3, placement->low) &&
                    dc_read_vector(group->reader, scatter, "max", 3, 3, placement->high);
    group->count = count;
    return ok;
}

static bool read_ground(instances *group) {
    const dc_json on = dc_json_member(group->at, "on");
    if (!on.value) {
        return true;
    }
    const dc_json_mesh *model =
        dc_json_expect(&on, JSON_STRING) ? dc_find_mesh(group->reader, &on) : NULL;
    if (!model) {
        return false;
    }
    group->generated->placement.ground = model->ground;
    return model->ground.heights ||
           dc_json_fail(&on, NULL, "must name a mesh whose shape is a terrain");
}

static bool read_variation(instances *group) {
    dc_json_reader *reader = group->reader;
    const dc_json *random = &group->random;
    dc_placement *placement = &group->generated->placement;
    float jitter[3] = {0};
    if (random->value &&
        (!dc_json_check_keys(random, DC_NAMES("jitter", "pitch", "yaw", "roll", "scale", "stretch",
                                              "colors", "weights")) ||
         !dc_read_vector(reader, random, "jitter", 3, 3, jitter) ||
         !dc_read_vector(reader, random, "pitch", 2, 2, placement->random_angles[0]) ||
         !dc_read_vector(reader, random, "yaw", 2, 2, placement->random_angles[1]) ||
         !dc_read_vector(reader, random, "roll", 2, 2, placement->random_angles[2]) ||
         !dc_read_vector(reader, random, "scale", 2, 2, placement->random_scale) ||
         !dc_read_vector(reader, random, "stretch", 2, 2, placement->random_stretch))) {
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        placement->low[axis] -= jitter[axis];
        placement->high[axis] += jitter[axis];
    }
    dc_floats stops;
    const bool ok = dc_read_floats(reader, random, "colors", 4, &stops);
    placement->random_colors = (dc_gradient){stops.values, stops.count};
    return ok && dc_read_vector(reader, random, "weights", 2, 2, placement->random_weights) &&
           dc_json_size(group->at, "seed", &placement->seed);
}

static bool read_list(const instances *group, const char *key, uint32_t components,
                      dc_per_instance *list) {
    dc_floats array;
    const bool ok = dc_read_floats(group->reader, group->at, key, components, &array);
    *list = (dc_per_instance){array.values, array.count};
    return ok;
}

static bool read_matching_list(const instances *group, const char *key, uint32_t components,
                               dc_per_instance *list) {
    return read_list(group, key, components, list) &&
           (!list->values || list->count == 1 || list->count == group->count ||
            dc_json_fail(group->at, key,
                         "has %zu elements of %u numbers, but needs %zu, or 1 for all", list->count,
                         components, group->count));
}

static bool read_placement(instances *group) {
    dc_json_reader *reader = group->reader;
    if (!DC_RESERVE(reader->generated, reader->generated_capacity, reader->generated_count + 1,
                    reader->error)) {
        return false;
    }
    group->generated = &reader->generated[reader->generated_count++];
    *group->generated = (dc_generated){.placement = dc_placement_create()};
    dc_placement *placement = &group->generated->placement;
    if (!read_list(group, "positions", 3, &placement->positions)) {
        return false;
    }
    group->count = placement->positions.values ? placement->positions.count : 1;
    const dc_json grid = dc_json_member(group->at, "grid");
    const dc_json scatter = dc_json_member(group->at, "scatter");
    return read_ground(group) && (!grid.value || read_grid(group, &grid)) &&
           (!scatter.value || read_scatter(group, &scatter)) && read_variation(group) &&
           read_matching_list(group, "rotations", 4, &placement->rotations) &&
           read_matching_list(group, "angles", 3, &placement->angles) &&
           read_matching_list(group, "scales", 3, &placement->scales);
}

static bool read_transforms(instances *group) {
    dc_floats transforms;
    if (!dc_read_floats(group->reader, group->at, "transforms", 16, &transforms)) {
        return false;
    }
    group->count = transforms.values ? transforms.count : 1;
    return dc_bind_array(group->reader, group->draw, DC_SLOT_MATRIX, &transforms, 16,
                         group->divisor);
}

/* A part with no count of its own draws every matrix from its base instance on. */
static bool give_parts_instances(const instances *group) {
    uint32_t count = DC_FROM_DRAW;
    uint32_t base = 0;
    if (!dc_json_count(group->at, "count", 0, DC_MAX_INSTANCES, &count) ||
        !dc_json_count(group->at, "base_instance", 0, INT32_MAX, &base)) {
        return false;
    }
    for (uint32_t i = 0; i < group->draw->part_count; i++) {
        dc_part *part = &group->draw->parts[i];
        part->base_instance = part->base_instance == DC_FROM_DRAW ? base : part->base_instance;
        const uint64_t left =
            (group->count - DC_MIN(part->base_instance, group->count)) * group->divisor;
        if (part->instance_count == DC_FROM_DRAW) {
            part->instance_count =
                count == DC_FROM_DRAW ? (uint32_t)DC_MIN(left, UINT32_MAX) : count;
        }
    }
    return dc_source_count_draw(group->reader->source, group->draw) ||
           dc_json_blame(group->at->parent, NULL);
}

static bool add_array(const instances *group, dc_slot slot, uint32_t components, uint32_t divisor,
                      float **values) {
    uint32_t buffer = 0;
    *values = (float *)dc_source_add_buffer(group->reader->source, NULL,
                                            group->count * components * sizeof(float), &buffer);
    dc_draw_bind_floats(group->draw, slot, buffer, components, divisor);
    return *values || dc_json_blame(group->at, NULL);
}

static bool add_generated_arrays(const instances *group) {
    dc_generated *made = group->generated;
    const uint32_t targets = group->draw->morph_targets;
    made->count = group->count;
    made->weight_count = dc_json_has(&group->random, "weights") ? group->count * targets : 0;
    return add_array(group, DC_SLOT_MATRIX, 16, group->divisor, &made->matrices) &&
           (!made->placement.random_colors.count ||
            add_array(group, DC_SLOT_INSTANCE_COLOR, 4, group->color_divisor, &made->colors)) &&
           (!made->weight_count ||
            add_array(group, DC_SLOT_MORPH_WEIGHTS, targets, group->divisor, &made->weights));
}

static bool read_array(const instances *group, const char *key, dc_slot slot, uint32_t components,
                       uint32_t divisor) {
    const bool varied = dc_json_has(&group->random, key);
    if (varied && dc_json_has(group->at, key)) {
        return dc_json_fail(group->at, key, "is also in \"random\": keep one of the two");
    }
    if (components == 0) {
        return (!varied && !dc_json_has(group->at, key)) ||
               dc_json_fail(varied ? &group->random : group->at, key,
                            "the mesh has no \"morph_targets\"");
    }
    dc_floats array;
    return dc_read_floats(group->reader, group->at, key, components, &array) &&
           dc_bind_array(group->reader, group->draw, slot, &array, components, divisor);
}

static bool read_matrices(instances *group) {
    static const char *const PLACEMENT_KEYS[] = {
        "positions", "rotations", "angles", "scales", "grid", "scatter", "on", "random", NULL};
    const dc_json *at = group->at;
    for (const char *const *key = PLACEMENT_KEYS; *key; key++) {
        if (dc_json_has(at, *key)) {
            return dc_json_exclude(at, "transforms", PLACEMENT_KEYS) &&
                   dc_json_exclude(at, "positions", DC_NAMES("grid", "scatter")) &&
                   dc_json_exclude(at, "grid", DC_NAMES("scatter")) && read_placement(group);
        }
    }
    return read_transforms(group);
}

bool dc_read_instances(dc_json_reader *reader, const dc_json *at, dc_draw *draw) {
    instances group = {.reader = reader,
                       .at = at,
                       .random = dc_json_member(at, "random"),
                       .draw = draw,
                       .divisor = 1};
    if ((at->value &&
         !dc_json_check_keys(at, DC_NAMES("transforms", "colors", "positions", "rotations",
                                          "angles", "scales", "grid", "scatter", "on", "random",
                                          "seed", "weights", "count", "base_instance", "divisor",
                                          "color_divisor"))) ||
        !dc_json_count(at, "divisor", 1, UINT32_MAX, &group.divisor)) {
        return false;
    }
    group.color_divisor = group.divisor;
    return dc_json_count(at, "color_divisor", 1, UINT32_MAX, &group.color_divisor) &&
           read_matrices(&group) && give_parts_instances(&group) &&
           read_array(&group, "colors", DC_SLOT_INSTANCE_COLOR, 4, group.color_divisor) &&
           read_array(&group, "weights", DC_SLOT_MORPH_WEIGHTS, draw->morph_targets,
                      group.divisor) &&
           (!group.generated || add_generated_arrays(&group));
}

void dc_generate_instances(const dc_json_reader *reader) {
    for (size_t i = 0; i < reader->generated_count; i++) {
        const dc_generated *made = &reader->generated[i];
        dc_place(&made->placement, (dc_mat4 *)made->matrices, made->count);
        dc_pick_colors(&made->placement, made->colors, made->colors ? made->count : 0);
        dc_pick_weights(&made->placement, made->weights, made->weight_count);
    }
}

void dc_free_generated(dc_json_reader *reader) {
    for (size_t i = 0; i < reader->generated_count; i++) {
        const dc_placement *placement = &reader->generated[i].placement;
        free((void *)placement->positions.values);
        free((void *)placement->rotations.values);
        free((void *)placement->angles.values);
        free((void *)placement->scales.values);
        free((void *)placement->random_colors.colors);
    }
    free(reader->generated);
}
