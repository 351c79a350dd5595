#include "scene/generate/placement.h"

#include "base/random.h"

#include <string.h>

/* Each property has a sequence of its own, so that varying one leaves the others as they were. */
typedef enum varied {
    VARIED_POSITION,
    VARIED_ANGLES,
    VARIED_SCALE,
    VARIED_COLOR,
    VARIED_WEIGHTS
} varied;

static dc_random sequence(uint64_t seed, varied property) {
    dc_random mixer = {seed ^ (uint64_t)property << 56};
    return (dc_random){dc_random_next(&mixer)};
}

dc_placement dc_placement_create(void) {
    return (dc_placement){.spacing = {1, 1, 1}, .random_scale = {1, 1}, .random_stretch = {1, 1}};
}

/* Leaves `value` alone if nothing is listed. */
static void listed(const dc_per_instance *list, size_t instance, size_t width, float *value) {
    if (list->count > 0) {
        memcpy(value, list->values + (list->count > 1 ? instance * width : 0),
               width * sizeof(float));
    }
}

static void find_position(const dc_placement *placement, size_t instance, dc_random *random,
                          float position[3]) {
    static const int GRID_ORDER[3] = {0, 2, 1};
    listed(&placement->positions, instance, 3, position);
    for (int i = 0; placement->grid[0] && i < 3; i++) {
        const int axis = GRID_ORDER[i];
        const uint32_t along = placement->grid[axis];
        const double steps = (double)(instance % along) - (along - 1) / 2.0;
        position[axis] = (float)(placement->center[axis] + steps * placement->spacing[axis]);
        instance /= along;
    }
    for (int axis = 0; axis < 3; axis++) {
        position[axis] +=
            (float)dc_random_between(random, placement->low[axis], placement->high[axis]);
    }
    if (placement->ground.heights) {
        position[1] += (float)dc_height_field_at(&placement->ground, position[0], position[2]);
    }
}

/* rotation = rotation * (a turn about one axis) */
static void turn(float rotation[4], int axis, double degrees) {
    double sine;
    double cosine;
    dc_sin_cos_degrees(degrees / 2, &sine, &cosine);
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    const double old[4] = {rotation[0], rotation[1], rotation[2], rotation[3]};
    rotation[axis] = (float)(old[axis] * cosine + old[3] * sine);
    rotation[u] = (float)(old[u] * cosine + old[v] * sine);
    rotation[v] = (float)(old[v] * cosine - old[u] * sine);
    rotation[3] = (float)(old[3] * cosine - old[axis] * sine);
}

static void find_rotation(const dc_placement *placement, size_t instance, dc_random *random,
                          float rotation[4]) {
    static const int OUTERMOST_FIRST[3] = {1, 0, 2};
    float angles[3] = {0};
    listed(&placement->rotations, instance, 4, rotation);
    listed(&placement->angles, instance, 3, angles);
    for (int i = 0; i < 3; i++) {
        const int axis = OUTERMOST_FIRST[i];
        const float *range = placement->random_angles[axis];
        const double degrees = angles[axis] + dc_random_between(random, range[0], range[1]);
        if (degrees != 0) {
            turn(rotation, axis, degrees);
        }
    }
}

static void find_scale(const dc_placement *placement, size_t instance, dc_random *random,
                       float scale[3]) {
    listed(&placement->scales, instance, 3, scale);
    const double size =
        dc_random_between(random, placement->random_scale[0], placement->random_scale[1]);
    const double stretch =
        dc_random_between(random, placement->random_stretch[0], placement->random_stretch[1]);
    for (int axis = 0; axis < 3; axis++) {
        scale[axis] = (float)(scale[axis] * size * (axis == 1 ? stretch : 1));
    }
}

void dc_place(const dc_placement *placement, dc_mat4 *matrices, size_t count) {
    dc_random positions = sequence(placement->seed, VARIED_POSITION);
    dc_random angles = sequence(placement->seed, VARIED_ANGLES);
    dc_random scales = sequence(placement->seed, VARIED_SCALE);
    for (size_t instance = 0; instance < count; instance++) {
        float position[3] = {0};
        float rotation[4] = {0, 0, 0, 1};
        float scale[3] = {1, 1, 1};
        find_position(placement, instance, &positions, position);
        find_rotation(placement, instance, &angles, rotation);
        find_scale(placement, instance, &scales, scale);
        matrices[instance] = dc_mat4_compose(position, rotation, scale);
    }
}

void dc_pick_colors(const dc_placement *placement, float *colors, size_t count) {
    dc_random random = sequence(placement->seed, VARIED_COLOR);
    for (size_t i = 0; i < count; i++) {
        dc_gradient_at(&placement->random_colors, dc_random_between(&random, 0, 1), colors + 4 * i);
    }
}

void dc_pick_weights(const dc_placement *placement, float *weights, size_t count) {
    dc_random random = sequence(placement->seed, VARIED_WEIGHTS);
    for (size_t i = 0; i < count; i++) {
        weights[i] = (float)dc_random_between(&random, placement->random_weights[0],
                                              placement->random_weights[1]);
    }
}
