#version 330 core
const int BONES = 4;

uniform mat4 view_projection;
uniform mat4 bones[3 * BONES];

in vec3 position;
in vec3 normal;
in uvec2 joints;
in float weight; // of the second joint
in mat4 matrix;
in vec4 instance_color;
in int pose;

out vec3 surface_normal;
out vec3 color;

void main() {
    int first = pose * BONES;
    mat4 skin = bones[first + int(joints.x)] * (1.0 - weight) + bones[first + int(joints.y)] * weight;
    mat4 model = matrix * skin;
    surface_normal = mat3(model) * normal;
    color = mix(vec3(0.05, 0.3, 0.35), instance_color.rgb, position.y / 4.0);
    gl_Position = view_projection * model * vec4(position, 1.0);
}
