#version 330 core
uniform sampler2DShadow shadow_map;
uniform vec3 to_sun;

in vec3 surface_normal;
in vec3 color;
in vec3 in_shadow_map;

out vec4 result;

void main() {
    float lit = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 offset = (vec2(i & 1, i >> 1) - 0.5) / vec2(textureSize(shadow_map, 0));
        lit += 0.25 * texture(shadow_map, in_shadow_map + vec3(offset, 0.0));
    }
    float diffuse = max(dot(normalize(surface_normal), normalize(to_sun)), 0.0);
    result = vec4(color * (vec3(0.3, 0.36, 0.5) + vec3(1.1, 0.95, 0.7) * lit * diffuse), 1.0);
}
