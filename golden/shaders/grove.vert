#version 330 core
uniform mat4 view_projection;
uniform mat4 sun;
uniform mat4 part;
uniform vec4 part_color;

in vec3 position;
in vec3 normal;
in mat4 matrix;
in vec4 instance_color;

out vec3 surface_normal;
out vec3 color;
out vec3 in_shadow_map;

void main() {
    vec4 world = matrix * part * vec4(position, 1.0);
    surface_normal = mat3(matrix) * normal;
    color = part_color.rgb * instance_color.rgb;
    in_shadow_map = (sun * world).xyz * 0.5 + 0.5;
    gl_Position = view_projection * world;
}
