/* A second vertex stream of position, rotation, scale and colour, with no matrix. A fourth vector
 * turns the axes that the scale acts along, which is all that a shear needs. */
#include "gl/glsl.h"
#include "gl/repack/pose.h"
#include "gl/repack/repack.h"
#include "gl/repack/vertex.h"
#include "gl/techniques/techniques.h"

static const dc_shader_part POSE = {
    .matrix_inputs = {[DC_POSE_POSITION] = "a_instance_position",
                      [DC_POSE_ROTATION] = "a_instance_rotation",
                      [DC_POSE_SCALE] = "a_instance_scale",
                      [DC_POSE_SCALE_AXES] = "a_instance_scale_axes"},
    .source = "vec3 turn(vec4 q, vec3 v) {\n"
              "    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);\n"
              "}\n"
              "vec4 pose(vec3 axis) {\n"
              "    vec4 back = vec4(-a_instance_scale_axes.xyz, a_instance_scale_axes.w);\n"
              "    vec3 scaled = a_instance_scale.xyz * turn(back, axis);\n"
              "    return vec4(turn(a_instance_rotation, scaled), 0.0);\n"
              "}\n"
              "#define a_matrix mat4(pose(vec3(1, 0, 0)), pose(vec3(0, 1, 0)), "
              "pose(vec3(0, 0, 1)), a_instance_position)\n",
};

static bool to_pose(dc_gl_job *job, const dc_draw *draw, const dc_part *part,
                    float values[DC_SLOT_COUNT][4], dc_error *error) {
    (void)draw;
    (void)part;
    return dc_pose_from_columns(values + DC_SLOT_MATRIX) ||
           dc_skip(job, error, "an instance's matrix is not affine");
}

static bool refine(dc_gl_job *job, dc_batch *batch, dc_error *error) {
    const dc_record_options options = {.also = DC_MATRIX_SLOTS, .edit = to_pose};
    return dc_require_instance_matrix(job, &batch->draw, error) &&
           dc_pack_records(job, &batch->draw, &options, error);
}

const dc_technique dc_position_attribute_technique = {
    .name = "position-attribute",
    .summary = "a second stream of position, rotation, scale and colour, with no matrix",
    .apis = DC_MODERN_APIS,
    .shader_part = &POSE,
    .refine = refine,
    .draw = dc_glsl_draw_parts,
};
