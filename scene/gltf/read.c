/* Chooses the scene and its camera, and draws its nodes: all that is opaque, then all that blends.
 */
#include "base/memory.h"
#include "scene/gltf/document.h"
#include "scene/source/framing.h"
#include "scene/validate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Neither black nor white, so that models of both show. */
static const float BACKGROUND[4] = {0.2F, 0.24F, 0.32F, 1};

#define WIDEST_ASPECT 8.0

typedef struct selection {
    uint32_t *nodes; /* depth first */
    size_t count;
} selection;

static void select_tree(dc_gltf *gltf, size_t root, selection *chosen) {
    dc_gltf_node *top = &gltf->nodes[root];
    for (uint32_t at = top->first; !top->in_scene && at < top->end; at++) {
        if (!gltf->nodes[gltf->order[at]].hidden) {
            chosen->nodes[chosen->count++] = gltf->order[at];
        }
    }
    top->in_scene = true;
}

/* The default scene, or else the first, or else every node. */
static bool select_nodes(dc_gltf *gltf, selection *chosen) {
    dc_json scene;
    dc_json roots;
    if (!dc_gltf_follow(gltf, gltf->root, "scene", DC_GLTF_SCENES, &scene)) {
        return false;
    }
    scene = scene.value ? scene : dc_json_item(&gltf->lists[DC_GLTF_SCENES], 0);
    for (size_t i = 0; !scene.value && i < dc_gltf_count(gltf, DC_GLTF_NODES); i++) {
        if (gltf->nodes[i].parent == DC_GLTF_NONE) {
            select_tree(gltf, i, chosen);
        }
    }
    if (!dc_json_list(&scene, "nodes", &roots)) {
        return false;
    }
    for (size_t i = 0; i < json_array_size(roots.value); i++) {
        const dc_json reference = dc_json_item(&roots, i);
        dc_json root;
        if (!dc_gltf_follow(gltf, &reference, NULL, DC_GLTF_NODES, &root)) {
            return false;
        }
        if (gltf->nodes[root.index].parent != DC_GLTF_NONE) {
            return dc_json_fail(&reference, NULL,
                                "nodes[%zu] is not a root: it is a child of nodes[%u]", root.index,
                                gltf->nodes[root.index].parent);
        }
        select_tree(gltf, root.index, chosen);
    }
    return true;
}

static bool find_camera(const dc_gltf *gltf, const selection *chosen, dc_json *camera,
                        dc_mat4 *world) {
    for (size_t i = 0; !camera->value && i < chosen->count; i++) {
        const dc_json node = dc_json_item(&gltf->lists[DC_GLTF_NODES], chosen->nodes[i]);
        *world = gltf->nodes[node.index].world;
        if (!dc_gltf_follow(gltf, &node, "camera", DC_GLTF_CAMERAS, camera)) {
            return false;
        }
    }
    return true;
}

static bool create_scene(dc_gltf *gltf, const dc_json *camera) {
    double aspect = 1;
    if (camera->value && !dc_gltf_read_aspect(camera, &aspect)) {
        return false;
    }
    aspect = DC_MAX(DC_MIN(aspect, WIDEST_ASPECT), 1 / WIDEST_ASPECT);
    if (!dc_source_create_scene(gltf->source, (uint32_t)lround(DC_DEFAULT_SIDE * aspect),
                                DC_DEFAULT_SIDE)) {
        return false;
    }
    memcpy(gltf->source->scene->background, BACKGROUND, sizeof BACKGROUND);
    return true;
}

static bool draw_nodes(dc_gltf *gltf, const selection *chosen, bool blended) {
    bool ok = true;
    for (size_t i = 0; ok && i < chosen->count; i++) {
        const dc_json node = dc_json_item(&gltf->lists[DC_GLTF_NODES], chosen->nodes[i]);
        ok = dc_gltf_draw_node(gltf, &node, blended);
    }
    return ok;
}

static bool draw_scene(dc_gltf *gltf, const selection *chosen) {
    dc_json camera = {0};
    dc_mat4 camera_world;
    if (!find_camera(gltf, chosen, &camera, &camera_world) || !create_scene(gltf, &camera) ||
        !draw_nodes(gltf, chosen, false) || !draw_nodes(gltf, chosen, true)) {
        return false;
    }
    dc_scene *scene = gltf->source->scene;
    if (scene->draw_count == 0) {
        return dc_fail(gltf->error, "there is nothing to draw: no node of the scene has a mesh");
    }
    dc_mat4 view_projection;
    const bool ok =
        dc_scene_validate(scene, gltf->error) &&
        (camera.value ? dc_gltf_read_camera(&camera, &camera_world,
                                            (double)scene->width / scene->height, &view_projection)
                      : dc_fit_camera(scene, &view_projection, gltf->error));
    for (uint32_t i = 0; ok && i < scene->draw_count; i++) {
        scene->draws[i].view_projection = view_projection;
    }
    return ok;
}

bool dc_read_gltf(dc_source *source, const dc_json *root, dc_byte_view binary) {
    dc_gltf gltf;
    selection chosen = {0};
    if (dc_gltf_open(&gltf, source, root, binary) && dc_gltf_read_tree(&gltf)) {
        chosen.nodes =
            dc_allocate(dc_gltf_count(&gltf, DC_GLTF_NODES), sizeof(uint32_t), source->error);
    }
    const bool ok = chosen.nodes && select_nodes(&gltf, &chosen) && draw_scene(&gltf, &chosen);
    free(chosen.nodes);
    dc_gltf_close(&gltf);
    return ok;
}
