/* The rest pose: morph targets at their default weights, then the skin, with every joint where
 * its node stands. The result is a new array of vertices. */
#include "base/memory.h"
#include "scene/element.h"
#include "scene/gltf/document.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each pass over the vertices counts as memory, which bounds the time that a file can ask for. */
static bool begin_pass(dc_gltf *gltf, uint32_t vertex_count) {
    return dc_source_spend(gltf->source, (uint64_t)vertex_count * sizeof(float[4]));
}

static bool add_target(dc_gltf *gltf, const dc_accessor *shifts, double weight, float *values,
                       uint32_t components, uint32_t count) {
    if (!begin_pass(gltf, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        float shift[4];
        dc_element_read(gltf->source->scene, &shifts->layout, (int64_t)i, shift);
        for (size_t axis = 0; axis < DC_MIN(components, shifts->width); axis++) {
            values[i * components + axis] += (float)(weight * shift[axis]);
        }
    }
    return true;
}

static bool morph(dc_gltf *gltf, const dc_json *weights, const dc_json *targets, const char *name,
                  uint32_t components, dc_draw *draw, dc_slot slot) {
    const size_t target_count =
        DC_MIN(json_array_size(weights->value), json_array_size(targets->value));
    float *values = NULL;
    uint32_t count = 0;
    bool ok = true;
    for (size_t i = 0; ok && draw->attributes[slot].enabled && i < target_count; i++) {
        const dc_json target = dc_json_item(targets, i);
        double weight = 0;
        dc_accessor shifts = {0};
        ok = dc_json_number_at(weights, i, &weight) &&
             (weight == 0 || dc_gltf_read_accessor(gltf, &target, name, 3, components, &shifts));
        if (ok && shifts.layout.enabled) {
            values = values ? values : dc_gltf_unpack(gltf, draw, slot, components, &count);
            ok = values && add_target(gltf, &shifts, weight, values, components, count);
        }
    }
    return ok;
}

static bool find_joint_matrices(dc_gltf *gltf, const dc_json *skin, const dc_json *joints,
                                dc_mat4 *matrices) {
    dc_accessor inverse_binds;
    if (!dc_gltf_read_accessor(gltf, skin, "inverseBindMatrices", 16, 16, &inverse_binds)) {
        return false;
    }
    for (size_t i = 0; i < json_array_size(joints->value); i++) {
        const dc_json joint = dc_json_item(joints, i);
        dc_json node;
        if (!dc_gltf_follow(gltf, &joint, NULL, DC_GLTF_NODES, &node)) {
            return false;
        }
        dc_mat4 inverse_bind = dc_mat4_identity();
        dc_attribute column = inverse_binds.layout;
        for (size_t first = 0; column.enabled && first < 16; first += 4) {
            if (!dc_element_read(gltf->source->scene, &column, (int64_t)i,
                                 &inverse_bind.m[first])) {
                return dc_json_fail(skin, "inverseBindMatrices", "has no matrix for joint %zu", i);
            }
            column.offset += dc_element_size(&column);
        }
        matrices[i] = dc_mat4_multiply(&gltf->nodes[node.index].world, &inverse_bind);
    }
    return true;
}

typedef struct skinning {
    const dc_mat4 *matrices;
    size_t joint_count;
    dc_attribute bound; /* the positions before the skin */
    float *posed;
    uint32_t vertex_count;
} skinning;

static bool add_influences(const dc_scene *scene, const skinning *skin, const dc_accessor *joints,
                           const dc_accessor *weights, dc_error *error) {
    for (uint32_t vertex = 0; vertex < skin->vertex_count; vertex++) {
        float position[4];
        float joint[4];
        float weight[4];
        dc_element_read(scene, &skin->bound, vertex, position);
        if (!dc_element_read(scene, &joints->layout, vertex, joint) ||
            !dc_element_read(scene, &weights->layout, vertex, weight)) {
            return dc_fail(error, "vertex %u has no joints or no weights", vertex);
        }
        for (int i = 0; i < 4; i++) {
            if (weight[i] == 0) {
                continue;
            }
            if (!(joint[i] >= 0 && joint[i] < (double)skin->joint_count)) {
                return dc_fail(error, "vertex %u uses joint %g, but the skin has %zu", vertex,
                               joint[i], skin->joint_count);
            }
            float moved[4];
            dc_mat4_apply(&skin->matrices[(size_t)joint[i]], position, moved);
            for (size_t axis = 0; axis < 3; axis++) {
                skin->posed[3 * (size_t)vertex + axis] += weight[i] * moved[axis];
            }
        }
    }
    return true;
}

static bool move_vertices(dc_gltf *gltf, const dc_json *attributes, skinning *skin, dc_draw *draw) {
    skin->bound = draw->attributes[DC_SLOT_POSITION];
    skin->posed = dc_gltf_unpack(gltf, draw, DC_SLOT_POSITION, 3, &skin->vertex_count);
    if (!skin->posed) {
        return false;
    }
    memset(skin->posed, 0, skin->vertex_count * sizeof(float[3]));
    for (uint32_t set = 0;; set++) {
        char names[2][32];
        snprintf(names[0], sizeof names[0], "JOINTS_%u", set);
        snprintf(names[1], sizeof names[1], "WEIGHTS_%u", set);
        if (!dc_json_has(attributes, names[0])) {
            return true;
        }
        dc_accessor joints;
        dc_accessor weights;
        if (!dc_json_require(attributes, names[1]) || !begin_pass(gltf, skin->vertex_count) ||
            !dc_gltf_read_accessor(gltf, attributes, names[0], 4, 4, &joints) ||
            !dc_gltf_read_accessor(gltf, attributes, names[1], 4, 4, &weights)) {
            return false;
        }
        if (!add_influences(gltf->source->scene, skin, &joints, &weights, gltf->error)) {
            return dc_json_blame(attributes, names[0]);
        }
    }
}

static bool apply_skin(dc_gltf *gltf, const dc_json *skin, const dc_json *primitive,
                       dc_draw *draw) {
    const dc_json attributes = dc_json_member(primitive, "attributes");
    dc_json joints;
    if (!dc_json_require(&attributes, "JOINTS_0") || !dc_json_list(skin, "joints", &joints)) {
        return false;
    }
    const size_t count = json_array_size(joints.value);
    dc_mat4 *matrices = dc_source_spend(gltf->source, count * sizeof *matrices)
                            ? dc_allocate(count, sizeof *matrices, gltf->error)
                            : NULL;
    const bool ok = matrices && find_joint_matrices(gltf, skin, &joints, matrices) &&
                    move_vertices(gltf, &attributes,
                                  &(skinning){.matrices = matrices, .joint_count = count}, draw);
    free(matrices);
    return ok;
}

bool dc_gltf_pose(dc_gltf *gltf, const dc_json *node, const dc_json *primitive, dc_draw *draw) {
    const dc_json *mesh = primitive->parent->parent;
    dc_json weights;
    dc_json targets;
    dc_json skin;
    return dc_json_list(dc_json_has(node, "weights") ? node : mesh, "weights", &weights) &&
           dc_json_list(primitive, "targets", &targets) &&
           morph(gltf, &weights, &targets, "POSITION", 3, draw, DC_SLOT_POSITION) &&
           morph(gltf, &weights, &targets, "COLOR_0", 4, draw, DC_SLOT_COLOR) &&
           dc_gltf_follow(gltf, node, "skin", DC_GLTF_SKINS, &skin) &&
           (!skin.value || apply_skin(gltf, &skin, primitive, draw));
}
