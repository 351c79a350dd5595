#include "scene/passes.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

dc_target dc_target_create(void) {
    const dc_attachment none = {.surface = DC_NO_SURFACE};
    dc_target target = {.depth = none, .stencil = none};
    for (size_t i = 0; i < DC_COUNT(target.colors); i++) {
        target.colors[i] = none;
    }
    return target;
}

static void limit_size(const dc_scene *scene, dc_attachment attachment, uint32_t size[2]) {
    if (attachment.surface != DC_NO_SURFACE) {
        const dc_surface_level *level =
            &scene->passes->surfaces[attachment.surface].levels[attachment.level];
        size[0] = DC_MIN(size[0], level->width);
        size[1] = DC_MIN(size[1], level->height);
    }
}

void dc_target_size(const dc_scene *scene, const dc_target *target, uint32_t size[2]) {
    size[0] = size[1] = UINT32_MAX;
    for (size_t i = 0; i < DC_COUNT(target->colors); i++) {
        limit_size(scene, target->colors[i], size);
    }
    limit_size(scene, target->depth, size);
    limit_size(scene, target->stencil, size);
    if (size[0] == UINT32_MAX) {
        size[0] = size[1] = 0;
    }
}

static void release_passes(void *memory) {
    dc_frame_passes *passes = memory;
    free(passes->surfaces);
    free(passes->actions);
    free(passes->omissions);
    free(passes);
}

static dc_frame_passes *passes_of(dc_scene *scene, dc_error *error) {
    if (!scene->passes) {
        scene->passes = dc_scene_keep(scene, dc_allocate(1, sizeof *scene->passes, error),
                                      release_passes, error);
    }
    return scene->passes;
}

dc_surface *dc_scene_add_surface(dc_scene *scene, uint32_t *index, dc_error *error) {
    dc_frame_passes *passes = passes_of(scene, error);
    if (!passes ||
        !DC_RESERVE(passes->surfaces, passes->surface_capacity, passes->surface_count + 1, error)) {
        return NULL;
    }
    *index = passes->surface_count++;
    passes->surfaces[*index] = (dc_surface){.name = "", .kind = DC_SURFACE_2D, .samples = 1};
    return &passes->surfaces[*index];
}

dc_action *dc_scene_add_action(dc_scene *scene, dc_action_kind kind, dc_error *error) {
    dc_frame_passes *passes = passes_of(scene, error);
    if (!passes ||
        !DC_RESERVE(passes->actions, passes->action_capacity, passes->action_count + 1, error)) {
        return NULL;
    }
    dc_action *action = memset(&passes->actions[passes->action_count++], 0, sizeof *action);
    action->kind = kind;
    return action;
}

bool dc_scene_add_omission(dc_scene *scene, dc_omission omission, dc_error *error) {
    dc_frame_passes *passes = passes_of(scene, error);
    if (!passes || !DC_RESERVE(passes->omissions, passes->omission_capacity,
                               passes->omission_count + 1, error)) {
        return false;
    }
    passes->omissions[passes->omission_count++] = omission;
    return true;
}

dc_frame_passes *dc_scene_own_actions(dc_scene *derived, dc_error *error) {
    const dc_frame_passes *shared = derived->passes;
    dc_frame_passes *own =
        dc_scene_keep(derived, dc_duplicate(shared, 1, sizeof *own, error), free, error);
    dc_action *actions = own ? dc_scene_keep(derived,
                                             dc_duplicate(shared->actions, shared->action_count,
                                                          sizeof *actions, error),
                                             free, error)
                             : NULL;
    if (!actions) {
        return NULL;
    }
    own->actions = actions;
    return derived->passes = own;
}
