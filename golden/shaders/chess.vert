#version 450 core
#extension GL_ARB_shader_draw_parameters : require

struct Kind {
    vec4 colors[2]; // of each side
    vec4 scale;
};

layout(std430, binding = 0) readonly buffer Kinds { Kind kinds[]; };
// The file, the rank, the height and the side of each instance of every draw.
layout(std430, binding = 1) readonly buffer Squares { vec4 squares[]; };

uniform mat4 view_projection;

in vec3 position;
in vec3 normal;

out vec3 surface_normal;
out vec3 color;

void main() {
    Kind kind = kinds[gl_DrawIDARB];
    vec4 square = squares[gl_BaseInstanceARB + gl_InstanceID];
    surface_normal = normal / kind.scale.xyz;
    color = kind.colors[int(square.w)].rgb;
    vec3 place = vec3(square.x - 3.5, square.z, 3.5 - square.y);
    gl_Position = view_projection * vec4(place + position * kind.scale.xyz, 1.0);
}
