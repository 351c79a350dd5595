/* A draw's instances: listed or generated, and which of them each part draws. */
#include "base/limits.h"
#include "base/memory.h"
#include "scene/generate/shapes.h"
#include "scene/json/reader.h"

#include <math.h>
#include <stdlib.h>

typedef struct instances {
    dc_reader *reader;
    const dc_json *at;
    dc_json random;
    dc_draw *draw;
    dc_placement placement;
    dc_floats positions, rotations, angles, scales;
    bool generated; /* the matrices come from `placement` */
    size_t count;   /* of matrices */
    uint32_t divisor;
} instances;

static bool read_grid(instances *group, const dc_json *grid) {
    dc_placement *placement = &group->placement;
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
    dc_placement *placement = &group->placement;
    for (size_t axis = 0; placement->ground && axis < 2; axis++) {
        placement->high[2 * axis] = placement->ground->size[axis] / 2;
        placement->low[2 * axis] = -placement->high[2 * axis];
    }
    uint32_t count = 0;
    const bool ok = dc_json_check_keys(scatter, DC_NAMES("count", "min", "max")) &&
                    dc_json_require(scatter, "count") &&
                    dc_json_count(scatter, "count", 0, DC_MAX_INSTANCES, &count) &&
                    (placement->ground ||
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
    const dc_model *model =
        dc_json_expect(&on, JSON_STRING) ? dc_find_model(group->reader, &on) : NULL;
    if (!model) {
        return false;
    }
    group->placement.ground = &model->ground;
    return model->ground.heights ||
           dc_json_fail(&on, NULL, "must name a mesh whose shape is a terrain");
}

static bool read_variation(instances *group) {
    dc_reader *reader = group->reader;
    const dc_json *random = &group->random;
    dc_placement *placement = &group->placement;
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
    return dc_json_size(group->at, "seed", &placement->seed);
}

static bool read_list(const instances *group, const char *key, uint32_t components,
                      dc_floats *array, dc_per_instance *list) {
    if (!dc_read_floats(group->reader, group->at, key, components, array)) {
        return false;
    }
    *list = (dc_per_instance){array->values, array->count};
    return !array->values || array->count == 1 || array->count == group->count ||
           dc_json_fail(group->at, key,
                        "has %zu elements of %u numbers, but needs %zu, or 1 for all", array->count,
                        components, group->count);
}

static bool read_placement(instances *group) {
    const dc_json grid = dc_json_member(group->at, "grid");
    const dc_json scatter = dc_json_member(group->at, "scatter");
    dc_placement *placement = &group->placement;
    if (!dc_read_floats(group->reader, group->at, "positions", 3, &group->positions)) {
        return false;
    }
    placement->positions = (dc_per_instance){group->positions.values, group->positions.count};
    group->count = group->positions.values ? group->positions.count : 1;
    return read_ground(group) && (!grid.value || read_grid(group, &grid)) &&
           (!scatter.value || read_scatter(group, &scatter)) && read_variation(group) &&
           read_list(group, "rotations", 4, &group->rotations, &placement->rotations) &&
           read_list(group, "angles", 3, &group->angles, &placement->angles) &&
           read_list(group, "scales", 3, &group->scales, &placement->scales);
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

static float *add_array(const instances *group, dc_slot slot, uint32_t components,
                        uint32_t divisor) {
    dc_bytes bytes;
    if (!dc_source_allocate(group->reader->source, group->count * components * sizeof(float),
                            &bytes)) {
        dc_json_locate(group->at, NULL);
        return NULL;
    }
    const dc_floats array = {(float *)bytes.data, group->count};
    return dc_bind_array(group->reader, group->draw, slot, &array, components, divisor)
               ? array.values
               : NULL;
}

static bool make_matrices(const instances *group) {
    float *matrices = add_array(group, DC_SLOT_MATRIX, 16, group->divisor);
    if (matrices) {
        dc_place(&group->placement, (dc_mat4 *)matrices, group->count);
    }
    return matrices != NULL;
}

static bool read_colors(const instances *group) {
    uint32_t divisor = group->divisor;
    dc_floats listed;
    dc_floats stops = {0};
    bool ok =
        dc_json_count(group->at, "color_divisor", 1, UINT32_MAX, &divisor) &&
        dc_read_floats(group->reader, group->at, "colors", 4, &listed) &&
        dc_bind_array(group->reader, group->draw, DC_SLOT_INSTANCE_COLOR, &listed, 4, divisor) &&
        dc_read_floats(group->reader, &group->random, "colors", 4, &stops);
    if (ok && stops.count > 0) {
        float *colors = add_array(group, DC_SLOT_INSTANCE_COLOR, 4, divisor);
        dc_random random = dc_placement_random(group->placement.seed, DC_VARIED_COLOR);
        for (size_t i = 0; colors && i < group->count; i++) {
            dc_gradient_at(&(dc_gradient){stops.values, stops.count},
                           dc_random_between(&random, 0, 1), colors + 4 * i);
        }
        ok = colors != NULL;
    }
    free(stops.values);
    return ok;
}

static bool read_weights(const instances *group) {
    const uint32_t targets = group->draw->morph_targets;
    const bool varied = dc_json_has(&group->random, "weights");
    if (!varied && !dc_json_has(group->at, "weights")) {
        return true;
    }
    if (targets == 0) {
        return dc_json_fail(varied ? &group->random : group->at, "weights",
                            "the mesh has no \"morph_targets\"");
    }
    if (!varied) {
        dc_floats listed;
        return dc_read_floats(group->reader, group->at, "weights", targets, &listed) &&
               dc_bind_array(group->reader, group->draw, DC_SLOT_MORPH_WEIGHTS, &listed, targets,
                             group->divisor);
    }
    float range[2] = {0};
    float *weights = dc_read_vector(group->reader, &group->random, "weights", 2, 2, range)
                         ? add_array(group, DC_SLOT_MORPH_WEIGHTS, targets, group->divisor)
                         : NULL;
    dc_random random = dc_placement_random(group->placement.seed, DC_VARIED_WEIGHTS);
    for (size_t i = 0; weights && i < group->count * targets; i++) {
        weights[i] = (float)dc_random_between(&random, range[0], range[1]);
    }
    return weights != NULL;
}

static bool check_keys(instances *group) {
    static const char *const PLACEMENT_KEYS[] = {
        "positions", "rotations", "angles", "scales", "grid", "scatter", "on", "random", NULL};
    const dc_json *at = group->at;
    for (const char *const *key = PLACEMENT_KEYS; *key; key++) {
        group->generated |= dc_json_has(at, *key);
    }
    static const char *const VARIED_KEYS[] = {"colors", "weights"};
    for (size_t i = 0; i < DC_COUNT(VARIED_KEYS); i++) {
        if (dc_json_has(at, VARIED_KEYS[i]) && dc_json_has(&group->random, VARIED_KEYS[i])) {
            return dc_json_fail(at, VARIED_KEYS[i], "is also in \"random\": keep one of the two");
        }
    }
    return !at->value ||
           (dc_json_check_keys(at, DC_NAMES("transforms", "colors", "positions", "rotations",
                                            "angles", "scales", "grid", "scatter", "on", "random",
                                            "seed", "weights", "count", "base_instance", "divisor",
                                            "color_divisor")) &&
            dc_json_exclude(at, "transforms", PLACEMENT_KEYS) &&
            dc_json_exclude(at, "positions", DC_NAMES("grid", "scatter")) &&
            dc_json_exclude(at, "grid", DC_NAMES("scatter")));
}

bool dc_read_instances(dc_reader *reader, const dc_json *at, dc_draw *draw) {
    instances group = {.reader = reader,
                       .at = at,
                       .random = dc_json_member(at, "random"),
                       .draw = draw,
                       .placement = dc_placement_create(),
                       .divisor = 1};
    /* The parts are counted first: a frame past the limits is refused before any is generated. */
    const bool ok = check_keys(&group) &&
                    dc_json_count(at, "divisor", 1, UINT32_MAX, &group.divisor) &&
                    (group.generated ? read_placement(&group) : read_transforms(&group)) &&
                    give_parts_instances(&group) && (!group.generated || make_matrices(&group)) &&
                    read_colors(&group) && read_weights(&group);
    free(group.positions.values);
    free(group.rotations.values);
    free(group.angles.values);
    free(group.scales.values);
    return ok;
}
