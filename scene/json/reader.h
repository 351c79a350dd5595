/* What the files of the JSON reader share. Like the cursor's getters, a function that takes an
 * object and a key does nothing if the key is absent. */
#ifndef DC_SCENE_JSON_READER_H
#define DC_SCENE_JSON_READER_H

#include "scene/generate/mesh.h"
#include "scene/generate/placement.h"
#include "scene/json/read.h"

/* In a mesh's part: the instance count or base instance that the draw will give. */
#define DC_FROM_DRAW UINT32_MAX

/* A mesh as read, which any number of draws may use. */
typedef struct dc_json_mesh {
    dc_draw draw; /* its attributes, indices and parts */
    bool raw;     /* it gave its own layouts, so nothing is filled in */
    dc_height_field ground;
} dc_json_mesh;

/* A draw's generated instances. They are filled in last, so that a scene whose draws together
 * pass a limit is refused before any is made. */
typedef struct dc_generated {
    dc_placement placement; /* owns its lists and its gradient */
    size_t count, weight_count;
    float *matrices, *colors, *weights; /* in the scene's buffers; NULL where not wanted */
} dc_generated;

typedef struct dc_json_reader {
    dc_source *source;
    dc_scene *scene;
    dc_error *error;
    uint32_t raw_buffers; /* the scene's first so many are the file's "buffers" */
    bool has_light;
    dc_json_mesh *meshes;
    size_t mesh_count, mesh_capacity;
    dc_generated *generated;
    size_t generated_count, generated_capacity;
    json_t *mesh_numbers;       /* by name */
    json_t *texture_numbers[2]; /* by file name: without mipmaps, and with */
} dc_json_reader;

/* array.c: lists of numbers, in the scene or in binary files. */

typedef struct dc_floats {
    float *values; /* NULL if absent; for free(), and padded as a dc_bytes */
    size_t count;  /* of elements */
} dc_floats;

bool dc_read_type(const dc_json *object, dc_type *type);
bool dc_read_floats(dc_json_reader *reader, const dc_json *object, const char *key,
                    uint32_t components, dc_floats *array);
/* From `least` to `most` numbers. */
bool dc_read_vector(dc_json_reader *reader, const dc_json *object, const char *key, size_t least,
                    size_t most, float *values);
/* Makes the array a buffer, which the draw reads. The buffer takes over its memory. */
bool dc_bind_array(dc_json_reader *reader, dc_draw *draw, dc_slot slot, const dc_floats *array,
                   uint32_t components, uint32_t divisor);
/* Whole numbers, as uint32_t. `stored_size` is that of a file's integers, else 0. */
bool dc_read_integers(dc_json_reader *reader, const dc_json *at, dc_bytes *integers,
                      uint32_t *stored_size);

/* indices.c */
bool dc_read_indices(dc_json_reader *reader, const dc_json *mesh, dc_draw *draw);
bool dc_read_index_size(const dc_json *mesh, uint32_t *index_size);
/* Takes over 32-bit indices, and stores them in the draw's index size, or wider if need be. */
bool dc_bind_indices(dc_json_reader *reader, dc_draw *draw, dc_bytes indices);

/* layout.c: raw buffers, and attributes that say where they lie in them. */
bool dc_read_buffers(dc_json_reader *reader, const dc_json *root);
bool dc_read_buffer_number(const dc_json_reader *reader, const dc_json *object, const char *key,
                           uint32_t *buffer);
bool dc_read_layouts(dc_json_reader *reader, const dc_json *mesh, dc_draw *draw);

/* model.c */
bool dc_read_meshes(dc_json_reader *reader, const dc_json *root);
/* A mesh's name, or a mesh in place. The result holds until a mesh in place is next read. */
const dc_json_mesh *dc_find_mesh(dc_json_reader *reader, const dc_json *at);
void dc_free_meshes(dc_json_reader *reader);

/* shape.c */
bool dc_read_shape(dc_json_reader *reader, const dc_json *shape, dc_mesh *mesh,
                   dc_height_field *ground);

/* refine.c: remakes the model from its shapes, subdivision, roughness and computed normals. */
bool dc_refine_mesh(dc_json_reader *reader, const dc_json *mesh, dc_json_mesh *model);

/* instances.c: gives the draw its instance arrays, and its parts their instances. */
bool dc_read_instances(dc_json_reader *reader, const dc_json *at, dc_draw *draw);
void dc_generate_instances(const dc_json_reader *reader);
void dc_free_generated(dc_json_reader *reader);

/* state.c: textures, and a draw's other settings. */
bool dc_read_state(dc_json_reader *reader, const dc_json *at, dc_draw *draw);

/* view.c */
bool dc_read_camera(dc_json_reader *reader, const dc_json *object, dc_mat4 *view_projection);
bool dc_read_lights(dc_json_reader *reader, const dc_json *root);

#endif
