/* What the files of the glTF reader share. Only what the drawn scene uses is read, once. */
#ifndef DC_SCENE_GLTF_DOCUMENT_H
#define DC_SCENE_GLTF_DOCUMENT_H

#include "scene/gltf/read.h"

#define DC_GLTF_NONE UINT32_MAX

typedef enum dc_gltf_list {
    DC_GLTF_ACCESSORS,
    DC_GLTF_BUFFERS,
    DC_GLTF_VIEWS,
    DC_GLTF_CAMERAS,
    DC_GLTF_IMAGES,
    DC_GLTF_MATERIALS,
    DC_GLTF_MESHES,
    DC_GLTF_NODES,
    DC_GLTF_SAMPLERS,
    DC_GLTF_SCENES,
    DC_GLTF_SKINS,
    DC_GLTF_TEXTURES,
    DC_GLTF_LIST_COUNT
} dc_gltf_list;

/* An accessor, in one of the scene's buffers. It keeps its type, stride and interleaving. */
typedef struct dc_accessor {
    dc_attribute layout; /* not enabled if absent; of a matrix, its first column */
    uint32_t count;
    uint32_t width; /* numbers in an element */
} dc_accessor;

/* The bytes of a buffer view that were last made a buffer, for interleaved accessors to share. */
typedef struct dc_view_slice {
    uint64_t start, end;
    uint32_t buffer;
} dc_view_slice;

typedef struct dc_gltf_node {
    dc_mat4 world;
    uint32_t parent;
    uint32_t first, end; /* in the document's `order`: itself, then all below it */
    bool hidden, in_scene;
} dc_gltf_node;

typedef struct dc_gltf {
    dc_source *source;
    dc_error *error;
    const dc_json *root;
    dc_byte_view binary;
    dc_json lists[DC_GLTF_LIST_COUNT];

    /* Each has an item for every entry of its list, zeroed until that is read. */
    dc_bytes *buffers;
    dc_view_slice *slices;
    dc_accessor *accessors;
    uint32_t (*textures)[2]; /* of each image, plus one: without mipmaps, and with */
    dc_draw **primitives;    /* of each mesh */
    dc_gltf_node *nodes;
    uint32_t *order;
} dc_gltf;

/* document.c */
bool dc_gltf_open(dc_gltf *gltf, dc_source *source, const dc_json *root, dc_byte_view binary);
void dc_gltf_close(dc_gltf *gltf);
size_t dc_gltf_count(const dc_gltf *gltf, dc_gltf_list list);
/* Follows the index at a key, or in `at` itself. An absent one gives a target with no value. */
bool dc_gltf_follow(const dc_gltf *gltf, const dc_json *at, const char *key, dc_gltf_list list,
                    dc_json *target);
/* `holder` keeps the object's "extensions", which the result's place refers to. */
dc_json dc_gltf_extension(const dc_json *object, const char *name, dc_json *holder);
/* For an object that has nothing to draw from but its extensions: fails, and names the first. */
bool dc_gltf_refuse_extensions(const dc_json *object);

/* buffer.c */
bool dc_gltf_read_uri(dc_gltf *gltf, const dc_json *object, dc_bytes *bytes);
bool dc_gltf_read_view(dc_gltf *gltf, const dc_json *view, dc_byte_view *span);

/* accessor.c: its elements must have from `least` to `most` numbers. */
bool dc_gltf_read_accessor(dc_gltf *gltf, const dc_json *object, const char *key, uint32_t least,
                           uint32_t most, dc_accessor *accessor);
/* Replaces an attribute by a copy in floats, which the caller may change. */
float *dc_gltf_unpack(dc_gltf *gltf, dc_draw *draw, dc_slot slot, uint32_t components,
                      uint32_t *count);

/* material.c: the state and colour of a draw of one part, and its texture coordinates. */
typedef struct dc_uv_mapping {
    uint32_t set;
    bool transformed;
    float offset[2], scale[2], rotation;
} dc_uv_mapping;

bool dc_gltf_read_material(dc_gltf *gltf, const dc_json *primitive, dc_draw *draw,
                           dc_uv_mapping *mapping);

/* primitive.c: a draw for each primitive. One with no positions has no part. */
const dc_draw *dc_gltf_read_mesh(dc_gltf *gltf, const dc_json *mesh);

/* pose.c: applies the node's morph weights and skin to a draw's vertices. */
bool dc_gltf_pose(dc_gltf *gltf, const dc_json *node, const dc_json *primitive, dc_draw *draw);

/* tree.c: fills `nodes` and `order`. */
bool dc_gltf_read_tree(dc_gltf *gltf);

/* node.c: adds the draws of a node's mesh: either those that blend, or the others. */
bool dc_gltf_draw_node(dc_gltf *gltf, const dc_json *node, bool blended);

/* camera.c */
bool dc_gltf_read_aspect(const dc_json *camera, double *aspect);
bool dc_gltf_read_camera(const dc_json *camera, const dc_mat4 *world, double aspect,
                         dc_mat4 *view_projection);

#endif
