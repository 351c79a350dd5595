#version 300 es
precision highp float;
uniform highp sampler2DArray labels;

in vec3 coordinates;
in float light;

out vec4 result;

void main() {
    result = vec4(texture(labels, coordinates).rgb * light, 1.0);
}
