#version 330 core
uniform vec3 to_light;

in vec3 surface_normal;
in vec3 color;

out vec4 result;

void main() {
    vec3 normal = normalize(surface_normal);
    float diffuse = max(dot(normal, normalize(to_light)), 0.0);
    result = vec4(color * (0.35 + 0.1 * normal.y + 0.7 * diffuse), 1.0);
}
