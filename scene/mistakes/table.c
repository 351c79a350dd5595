/* The table of mistakes. Where several reproduce an image equally well, the earlier is listed
 * first. */
#include "base/memory.h"
#include "scene/mistakes/makers.h"

#define VALUES(...)                                                                                \
    .values = (const uint32_t[]){__VA_ARGS__},                                                     \
    .value_count = sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

#define PLAIN .name = "plain"
#define MESH_LAYOUTS (DC_LAYOUT_SHARED_MESHES | DC_LAYOUT_GLOBAL_INDICES)
#define VERTEX_SLOT(name) DC_SLOT_BIT(DC_SLOT_##name)

/* A set of columns: bit c stands for column c. */
#define SOME_COLUMNS 8, 14, 1, 2, 4, 12, 7, 3, 5, 6, 9, 10, 11, 13

#define DIVISOR_FIX "call glVertexAttribDivisor(location + c, 1) for each column c from 0 to 3"
#define COUNT_FIX "pass the number of indices, {count}, to {call}"

static const dc_mistake_kind kinds[] = {
    {"base-vertex-missing", dc_change_base_vertex, DC_LAYOUT_SHARED_MESHES, DC_ABOUT_PART,
     .needs = "a part with a base vertex, or two meshes",
     .predicate = "was drawn with {first}'s vertices: its indices are part-local, so pass base "
                  "vertex {base_vertex} to {call}",
     .fix = "pass base vertex {base_vertex} to {call}, or add it to the part's indices",
     .variants = {{PLAIN, .how = DC_BASE_NONE}}},
    {"base-vertex-wrong", dc_change_base_vertex, DC_LAYOUT_SHARED_MESHES, DC_ABOUT_PART,
     .needs = "a part with a base vertex, or two meshes",
     .predicate = "was drawn with base vertex {wrong_base_vertex} in place of {base_vertex}: {how}",
     .fix = "pass base vertex {base_vertex}, the number of vertices before the part, to {call}, "
            "and add it nowhere else",
     .variants = {{"index-count", .words = "the offset was advanced by index counts",
                   .how = DC_BASE_FIRST_INDEX},
                  {"times", .words = "the offset was applied {value} times",
                   .how = DC_BASE_TIMES_VALUE, VALUES(2, 3)},
                  {"not-summed", .words = "only the vertices of the part before it were counted",
                   .how = DC_BASE_NOT_SUMMED},
                  {"one-less", .words = "one too few", .how = DC_BASE_ONE_LESS},
                  {"one-more", .words = "one too many", .how = DC_BASE_ONE_MORE}}},
    {"first-index-missing", dc_drop_first_index, MESH_LAYOUTS, DC_ABOUT_PART,
     .needs = "a part that starts past index 0, or two meshes",
     .predicate = "was drawn from index 0, where {first} starts, and not from index {first_index}",
     .fix = "pass {first_index} * sizeof(index) as the offset to {call}", .variants = {{PLAIN}}},
    {"index-offset-in-elements", dc_scale_first_index, MESH_LAYOUTS | DC_LAYOUT_INDEX_WIDTHS,
     DC_ABOUT_PART, .needs = "a part that starts past index 0, or two meshes",
     .predicate = "was drawn from byte {wrong_offset} of its {bits}-bit indices, and its first "
                  "index, number {first_index}, is at byte {offset}",
     .fix = "the offset of {call} is in bytes: pass {first_index} * sizeof(index)",
     .variants = {{"bytes", VALUES(1, 2, 4)}}},
    {"index-type", dc_change_index_type, MESH_LAYOUTS | DC_LAYOUT_INDEX_WIDTHS, DC_ABOUT_DRAW,
     .needs = "indices",
     .predicate = "has {bits}-bit indices in its buffer, and was drawn as if they had {value} bits",
     .fix = "pass {type} to {call}",
     .variants = {{"bits", .how = DC_OFFSET_AS_DRAWN, VALUES(16, 8, 32)},
                  {"type-only", .how = DC_OFFSET_AS_STORED, VALUES(16, 8, 32)}}},
    {"index-overflow", dc_narrow_indices, MESH_LAYOUTS, DC_ABOUT_DRAW,
     .needs = "an index above 255",
     .predicate = "had its indices stored in {value} bits, so the higher ones wrapped round to "
                  "its first vertices",
     .fix = "store the indices in a wider type, or split the mesh and use base vertices",
     .variants = {{"bits", VALUES(16, 8)}}},
    {"restart-collision", dc_enable_restart, MESH_LAYOUTS, DC_ABOUT_DRAW,
     .needs = "an index of 255 or 65535",
     .predicate = "uses index {value} for a vertex, and primitive restart took it for a cut",
     .fix = "disable primitive restart for this draw, or use a wider index type; in OpenGL ES 3 "
            "and WebGL 2 it is always on",
     .variants = {{"index", VALUES(65535, 255)}}},
    {"count-in-triangles", dc_change_count, 0, DC_ABOUT_PART, .needs = "triangles or lines",
     .predicate = "was drawn with a count of {wrong_count}, which is its number of primitives",
     .fix = COUNT_FIX, .variants = {{PLAIN, .how = DC_COUNT_PRIMITIVES}}},
    {"count-from-vertices", dc_change_count, 0, DC_ABOUT_PART, .needs = "vertices",
     .predicate = "was drawn with a count of {wrong_count}, which is {how}", .fix = COUNT_FIX,
     .variants = {{"quads", .words = "6/4 of its vertices: right only for separate quads",
                   .how = DC_COUNT_QUADS},
                  {"vertices", .words = "its number of vertices", .how = DC_COUNT_VERTICES},
                  {"whole-quads", .words = "6 for every 4 vertices: right only for separate quads",
                   .how = DC_COUNT_WHOLE_QUADS},
                  {"fan", .words = "3 * (vertices - 2): right only for one polygon",
                   .how = DC_COUNT_FAN},
                  {"mesh-quads", .words = "6/4 of the whole mesh's vertices",
                   .how = DC_COUNT_MESH_QUADS},
                  {"mesh-vertices", .words = "the whole mesh's number of vertices",
                   .how = DC_COUNT_MESH_VERTICES}}},
    {"part-transform-missing", dc_drop_part_transform, 0, DC_ABOUT_PART,
     .needs = "a part with a transform", .predicate = "was drawn {how}",
     .fix = "set the part's bone or node matrix before each part's call, and use "
            "vp * instance * part * position",
     .variants = {{"identity", .words = "without its own matrix", .how = DC_KEEP_NO_TRANSFORM},
                  {"first", .words = "with the first part's matrix", .how = DC_KEEP_FIRST},
                  {"last", .words = "with the last part's matrix", .how = DC_KEEP_LAST}}},
    {"first-transform-repeated", dc_repeat_transform, 0, DC_ABOUT_DRAW,
     .needs = "two instances with different matrices",
     .predicate = "was drawn with the {how} instance's matrix for every instance",
     .fix = "write transforms[i] for each instance i when filling the buffer, and index a "
            "uniform array by gl_InstanceID",
     .variants = {{"first", .words = "first", .how = DC_KEEP_FIRST},
                  {"last", .words = "last", .how = DC_KEEP_LAST}}},
    {"instance-count", dc_change_instance_count, DC_LAYOUT_SHARED_INSTANCES, DC_ABOUT_DRAW,
     .needs = "instances",
     .predicate = "was drawn with an instance count of {wrong_instances} in place of {instances}",
     .fix = "pass {instances} as the instance count to {call}; if it is 0, draw nothing",
     .variants = {{"half", .how = DC_INSTANCES_HALF},
                  {"count", .how = DC_INSTANCES_VALUE, VALUES(1, 0), .inference = DC_INFER_COUNT},
                  {"one-fewer", .how = DC_INSTANCES_ONE_FEWER},
                  {"more", .how = DC_INSTANCES_MORE, VALUES(1, 2, 3)},
                  {"twice", .how = DC_INSTANCES_TWICE},
                  {"spare", .how = DC_INSTANCES_SPARE}}},
    {"instance-buffer-short", dc_shorten_instances,
     DC_LAYOUT_INTERLEAVED | DC_LAYOUT_SHARED_INSTANCES, DC_ABOUT_DRAW,
     .needs = "per-instance arrays",
     .predicate = "was drawn from a buffer too small for its {instances} instances: {how}",
     .fix = "size the buffer in bytes, as instances * sizeof(instance), and grow it with "
            "glBufferData when the count grows",
     .variants = {{"floats", .words = "it has 1/{value} of the bytes, as if sized in floats",
                   .how = DC_MATRIX_SLOTS | DC_TINT_SLOT, VALUES(4, 16), .strays = true},
                  {"matrix", .words = "the matrices have 1/{value} of their bytes",
                   .how = DC_MATRIX_SLOTS, VALUES(4, 16)},
                  {"color", .words = "the colours have 1/{value} of their bytes",
                   .how = DC_TINT_SLOT, VALUES(4)},
                  {"holds", .words = "it holds {value}", VALUES(1, 0), .inference = DC_INFER_COUNT,
                   .inferred_rarity = 3}}},
    {"base-instance-missing", dc_drop_base_instance, DC_LAYOUT_SHARED_INSTANCES, DC_ABOUT_DRAW,
     .rarity = 1, .needs = "two draws, or two instances", .predicate = "was drawn {how}",
     .fix = "pass each batch's first instance to glDrawElementsInstancedBaseVertexBaseInstance, "
            "or move the instance attributes' offsets to it",
     .variants = {{"shared", .words = "with the first instances of a shared buffer, not its own",
                   .how = DC_REPEAT_FIRST_DRAW},
                  {"previous", .words = "with the instances of the draw before it",
                   .how = DC_REPEAT_PREVIOUS_DRAW},
                  {"half", .words = "in two batches, and the second repeats the first's instances",
                   .how = DC_REPEAT_HALF, VALUES(0, 1)},
                  {"batch", .words = "in batches of {value} that all repeat the first's instances",
                   .how = DC_REPEAT_BATCH, .inference = DC_INFER_COUNT, .inferred_rarity = 3}}},
    {"divisor-missing", dc_set_divisors, DC_LAYOUT_SHARED_INSTANCES | DC_LAYOUT_SHARED_MESHES,
     DC_ABOUT_DRAW, .needs = "per-instance arrays",
     .predicate = "was drawn with divisor 0 on {how}, which so advanced with each vertex",
     .fix = DIVISOR_FIX ", and for the colour, while this draw's vertex array is bound",
     .variants = {{"matrix", .words = "its instance matrix", .how = DC_MATRIX_SLOTS},
                  {"all", .words = "its instance matrix and colour",
                   .how = DC_MATRIX_SLOTS | DC_TINT_SLOT},
                  {"color", .words = "its instance colour", .how = DC_TINT_SLOT}}},
    {"divisor-missing-column", dc_drop_column_divisors,
     DC_LAYOUT_SHARED_INSTANCES | DC_LAYOUT_SHARED_MESHES, DC_ABOUT_DRAW,
     .needs = "instance matrices",
     .predicate = "was drawn with divisor 0 on {columns} of its instance matrix",
     .fix = "a mat4 takes four locations: " DIVISOR_FIX,
     .variants = {{"columns", VALUES(SOME_COLUMNS)}}},
    {"divisor-wrong", dc_set_divisors, 0, DC_ABOUT_DRAW, .rarity = 1, .needs = "two instances",
     .predicate = "was drawn with divisor {value} on {how}, so {value} instances share each one",
     .fix = "the divisor counts instances for each element, not columns or bytes: " DIVISOR_FIX,
     .variants = {{"matrix", .words = "its instance matrix", .how = DC_MATRIX_SLOTS,
                   VALUES(2, 4, 3), .inference = DC_INFER_DIVISOR},
                  {"all", .words = "its instance matrix and colour",
                   .how = DC_MATRIX_SLOTS | DC_TINT_SLOT, VALUES(2, 4, 3),
                   .inference = DC_INFER_DIVISOR},
                  {"color", .words = "its instance colour", .how = DC_TINT_SLOT, VALUES(2, 4, 3)},
                  {"column3", .words = "the last column of its matrix",
                   .how = DC_SLOT_BIT(DC_SLOT_MATRIX + 3), VALUES(2, 4, 3)},
                  {"column0", .words = "the first column of its matrix",
                   .how = DC_SLOT_BIT(DC_SLOT_MATRIX), VALUES(2, 4)}}},
    {"divisor-leaked", dc_leak_divisor, DC_LAYOUT_SHARED_MESHES, DC_ABOUT_DRAW,
     .needs = "that per-vertex array",
     .predicate = "was drawn with divisor {value} on its {how}, which should advance per vertex",
     .fix = "divisors stay set until they are changed: call glVertexAttribDivisor(location, 0) "
            "after an instanced draw, or give each draw its own vertex array",
     .variants = {{"color", .words = "vertex colour", .how = VERTEX_SLOT(COLOR), VALUES(1, 2)},
                  {"uv", .words = "texture coordinates", .how = VERTEX_SLOT(UV), VALUES(1, 2)},
                  {"normal", .words = "normal", .how = VERTEX_SLOT(NORMAL), VALUES(1)},
                  {"position", .words = "position", .how = VERTEX_SLOT(POSITION), VALUES(1)},
                  {"shading", .words = "colour, normal and texture coordinates",
                   .how = VERTEX_SLOT(COLOR) | VERTEX_SLOT(UV) | VERTEX_SLOT(NORMAL), VALUES(1)}}},
    {"column-disabled", dc_disable_columns, 0, DC_ABOUT_DRAW, .needs = "instance matrices",
     .predicate = "was drawn with {columns} of its instance matrix read as (0, 0, 0, 1): the "
                  "array is not enabled",
     .fix = "a mat4 takes four locations: call glEnableVertexAttribArray(location + c) for each "
            "column c from 0 to 3",
     .variants = {{"columns", VALUES(SOME_COLUMNS, 15)}}},
    {"matrix-stride", dc_set_matrix_stride, DC_LAYOUT_INTERLEAVED | DC_LAYOUT_SHARED_INSTANCES,
     DC_ABOUT_DRAW, .needs = "two instances",
     .predicate = "was drawn with its instance matrices read {value} bytes apart, and they lie "
                  "{stride} bytes apart",
     .fix = "pass stride {stride} to glVertexAttribPointer for every column: 0 there means one "
            "vec4, and in glBindVertexBuffer it means no advance",
     .variants = {{"bytes", VALUES(16, 64, 0, 4, 20, 48)}}},
    {"matrix-offsets", dc_set_column_spacing, 0, DC_ABOUT_DRAW, .needs = "instance matrices",
     .predicate = "was drawn with the columns of its instance matrix {value} bytes apart, not 16",
     .fix = "offsets are in bytes: pass c * 4 * sizeof(float) to glVertexAttribPointer for "
            "column c",
     .variants = {{"bytes", VALUES(4, 0, 1, 64)}}},
    {"matrix-transposed", dc_transpose, 0, DC_ABOUT_DRAW, .needs = "a matrix that is not symmetric",
     .predicate = "was drawn with {how} transposed",
     .fix = "GL reads matrices by columns, with the translation in elements 12 to 14: transpose "
            "row-major data before uploading it",
     .variants = {{"instance", .words = "its instance matrices", .how = DC_TRANSPOSE_INSTANCE},
                  {"part", .words = "its parts' matrices", .how = DC_TRANSPOSE_PART},
                  {"model", .words = "its instance and part matrices",
                   .how = DC_TRANSPOSE_INSTANCE | DC_TRANSPOSE_PART},
                  {"camera", .words = "the camera's matrix", .how = DC_TRANSPOSE_CAMERA},
                  {"all", .words = "every matrix",
                   .how = DC_TRANSPOSE_INSTANCE | DC_TRANSPOSE_PART | DC_TRANSPOSE_CAMERA}}},
    {"multiply-order", dc_reorder, 0, DC_ABOUT_DRAW, .needs = "instance matrices",
     .predicate = "was drawn as {how} * position",
     .fix = "multiply as vp * instance * part * position",
     .variants = {{"instance-vp", .words = "instance * vp * part",
                   .how = DC_MULTIPLY_INSTANCE_FIRST},
                  {"part-instance", .words = "vp * part * instance", .how = DC_MULTIPLY_PART_FIRST},
                  {"model-vp", .words = "instance * part * vp", .how = DC_MULTIPLY_CAMERA_LAST},
                  {"reversed", .words = "part * instance * vp",
                   .how = DC_MULTIPLY_PART_FIRST | DC_MULTIPLY_CAMERA_LAST}}},
    {"normal-matrix", dc_skip_normal_matrix, 0, DC_ABOUT_DRAW, .needs = "a lit draw",
     .predicate = "was lit with normals turned by the model matrix, which bends them wherever the "
                  "scale is uneven",
     .fix = "use normalize(transpose(inverse(mat3(instance * part))) * normal)",
     .variants = {{PLAIN}}},
    {"winding-reversed", dc_reverse_winding, 0, DC_ABOUT_DRAW, .needs = "a draw that culls",
     .predicate = "was drawn with the wrong side of its triangles culled",
     .fix = "check glFrontFace and glCullFace: front faces run {winding}, and a mirroring matrix "
            "turns that round",
     .variants = {{PLAIN}}},
    {"depth-test-off", dc_disable_depth_test, 0, DC_ABOUT_DRAW, .needs = "a depth test",
     .predicate = "was drawn with no depth test, so later triangles cover nearer ones",
     .fix = "call glEnable(GL_DEPTH_TEST), and give the framebuffer a depth buffer",
     .variants = {{PLAIN}}},
    {"image-flipped", dc_flip_rows, 0, DC_ABOUT_IMAGE, .needs = "a draw",
     .predicate = "is upside down",
     .fix = "glReadPixels gives the bottom row first, and a PNG starts with the top row: reverse "
            "the rows before saving",
     .variants = {{PLAIN}}},
};

const char *dc_mistake_id_at(size_t index) {
    return index < DC_COUNT(kinds) ? kinds[index].id : NULL;
}

const dc_mistake_kind *dc_mistake_kind_at(size_t index) {
    return index < DC_COUNT(kinds) ? &kinds[index] : NULL;
}

const dc_variant *dc_variant_at(const dc_mistake_kind *kind, size_t index) {
    return index < DC_MOST_VARIANTS && kind->variants[index].name ? &kind->variants[index] : NULL;
}
