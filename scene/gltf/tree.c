/* The node trees, walked without recursion, so that any depth is safe. */
#include "base/matrix_stack.h"
#include "base/memory.h"
#include "scene/gltf/document.h"

#include <stdlib.h>

static bool find_parents(dc_gltf *gltf) {
    const size_t count = dc_gltf_count(gltf, DC_GLTF_NODES);
    for (size_t i = 0; i < count; i++) {
        gltf->nodes[i].parent = DC_GLTF_NONE;
    }
    for (uint32_t i = 0; i < count; i++) {
        const dc_json node = dc_json_item(&gltf->lists[DC_GLTF_NODES], i);
        dc_json children;
        if (!dc_json_expect(&node, JSON_OBJECT) || !dc_json_list(&node, "children", &children)) {
            return false;
        }
        for (size_t j = 0; j < json_array_size(children.value); j++) {
            const dc_json reference = dc_json_item(&children, j);
            dc_json child;
            if (!dc_gltf_follow(gltf, &reference, NULL, DC_GLTF_NODES, &child)) {
                return false;
            }
            uint32_t *parent = &gltf->nodes[child.index].parent;
            if (*parent != DC_GLTF_NONE) {
                return dc_json_fail(&child, NULL,
                                    "is a child of nodes[%u] and of nodes[%u], but nodes "
                                    "must form trees, with no cycle",
                                    *parent, i);
            }
            *parent = i;
        }
    }
    return true;
}

static bool read_local_matrix(const dc_json *node, dc_mat4 *local) {
    float translation[3] = {0};
    float rotation[4] = {0, 0, 0, 1};
    float scale[3] = {1, 1, 1};
    if (!dc_json_floats(node, "translation", 3, translation) ||
        !dc_json_floats(node, "rotation", 4, rotation) ||
        !dc_json_floats(node, "scale", 3, scale)) {
        return false;
    }
    *local = dc_mat4_compose(translation, rotation, scale);
    return dc_json_floats(node, "matrix", 16, local->m);
}

typedef struct walk {
    dc_matrix_stack matrices;
    uint32_t *children_done; /* of each node */
    uint32_t visited;
} walk;

static bool enter(dc_gltf *gltf, walk *state, uint32_t index) {
    const dc_json at = dc_json_item(&gltf->lists[DC_GLTF_NODES], index);
    dc_json holder;
    const dc_json visibility = dc_gltf_extension(&at, "KHR_node_visibility", &holder);
    dc_mat4 local;
    bool visible = true;
    if (!read_local_matrix(&at, &local) || !dc_json_flag(&visibility, "visible", &visible) ||
        !dc_matrix_stack_push(&state->matrices, gltf->error)) {
        return false;
    }
    dc_matrix_stack_multiply(&state->matrices, &local);
    dc_gltf_node *node = &gltf->nodes[index];
    node->world = state->matrices.top;
    node->hidden = !visible || (node->parent != DC_GLTF_NONE && gltf->nodes[node->parent].hidden);
    node->first = state->visited;
    gltf->order[state->visited++] = index;
    return true;
}

static bool walk_tree(dc_gltf *gltf, walk *state, uint32_t root) {
    bool ok = enter(gltf, state, root);
    for (uint32_t index = root; ok && index != DC_GLTF_NONE;) {
        const dc_json node = dc_json_item(&gltf->lists[DC_GLTF_NODES], index);
        const json_t *child =
            json_array_get(dc_json_member(&node, "children").value, state->children_done[index]++);
        if (child) {
            index = (uint32_t)json_real_value(child);
            ok = enter(gltf, state, index);
        } else {
            dc_matrix_stack_pop(&state->matrices);
            gltf->nodes[index].end = state->visited;
            index = gltf->nodes[index].parent;
        }
    }
    return ok;
}

bool dc_gltf_read_tree(dc_gltf *gltf) {
    const size_t count = dc_gltf_count(gltf, DC_GLTF_NODES);
    walk state = {dc_matrix_stack_create(), dc_allocate(count, sizeof(uint32_t), gltf->error), 0};
    bool ok = state.children_done && find_parents(gltf);
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = gltf->nodes[i].parent != DC_GLTF_NONE || walk_tree(gltf, &state, i);
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        const dc_json node = dc_json_item(&gltf->lists[DC_GLTF_NODES], i);
        ok = gltf->nodes[i].end > 0 ||
             dc_json_fail(&node, NULL, "has no root above it: the nodes form a cycle");
    }
    dc_matrix_stack_free(&state.matrices);
    free(state.children_done);
    return ok;
}
