#version 300 es
uniform mat4 view_projection;

in vec3 position;
in vec3 normal;
in vec2 uv;
in mat4 matrix;
in float layer;

out vec3 coordinates;
out float light;

void main() {
    coordinates = vec3(uv, layer);
    light = 0.55 + 0.5 * max(dot(normalize(mat3(matrix) * normal), vec3(0.36, 0.8, 0.48)), 0.0);
    gl_Position = view_projection * matrix * vec4(position, 1.0);
}
