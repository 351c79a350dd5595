// The fixed shader of scene/draw_list.h, for GLSL 1.20, 3.30 and later, and ES 1.00, 3.00 and later.
// gl/shader_source.c puts before it the version, the stage, the feature flags and the inputs a_*,
// each of which is an attribute or a read from the technique's table.

#if VARYING_COLOR
VARYING vec4 v_color;
#endif
#if TEXTURE
VARYING vec2 v_uv;
#endif
#if OVERLAY
VARYING vec2 v_overlay_uv;
#endif

#if VERTEX_STAGE

uniform mat4 u_view_projection;
uniform mat4 u_part;
uniform vec4 u_tint;
uniform vec4 u_point_size;

#if LIT
// The ambient colour, with w = 1 to clamp the result; then each light's position, colour and
// attenuation.
uniform vec4 u_lights[1 + 3 * LIGHTS];

vec3 world_normal(mat4 model, vec3 normal) {
    vec3 x = model[0].xyz, y = model[1].xyz, z = model[2].xyz;
#if NORMALS_BY_MODEL
    vec3 n = mat3(x, y, z) * normal;
#else
    // The cofactors are the inverse transpose times the determinant, of which only the sign counts.
    vec3 n = mat3(cross(y, z), cross(z, x), cross(x, y)) * normal;
    n = dot(x, cross(y, z)) < 0.0 ? -n : n;
#endif
    // Scaled first, so that a tiny model's normal does not underflow when it is squared.
    float largest = max(abs(n.x), max(abs(n.y), abs(n.z)));
    return largest > 0.0 ? normalize(n / largest) : vec3(0.0);
}

vec4 light(vec4 color, vec3 world, vec3 normal) {
    vec3 sum = u_lights[0].rgb;
#if LIGHTS > 0
    for (int i = 0; i < LIGHTS; i++) {
        vec4 position = u_lights[1 + 3 * i];
        vec3 towards = position.xyz - world * position.w;
        float span = length(towards);
        float attenuation = dot(u_lights[3 + 3 * i].xyz, vec3(1.0, span, span * span));
        float facing = dot(normal, towards);
        sum += u_lights[2 + 3 * i].rgb * (facing > 0.0 ? facing / span / attenuation : 0.0);
    }
#endif
    color.rgb *= sum;
    return u_lights[0].w > 0.0 ? clamp(color, 0.0, 1.0) : color;
}
#endif

void main() {
    vec4 position = a_position;
#if MORPH_TARGETS > 0
    position.xyz += MORPH_POSITION;
#endif

    // A missing matrix is the number 1, which costs nothing.
#if INSTANCE_MATRIX
    mat4 instance = a_matrix;
#else
    const float instance = 1.0;
#endif
#if PART_MATRIX
    mat4 part = u_part;
#else
    const float part = 1.0;
#endif
#if ORDER_INSTANCE_VP_PART
    gl_Position = instance * (u_view_projection * (part * position));
#elif ORDER_VP_PART_INSTANCE
    gl_Position = u_view_projection * (part * (instance * position));
#else
    gl_Position = u_view_projection * (instance * (part * position));
#endif

#if VARYING_COLOR
    vec4 color = u_tint;
#if VERTEX_COLOR
    color *= a_color;
#endif
#if INSTANCE_COLOR
    color *= a_instance_color;
#endif
#if LIT
#if ORDER_VP_PART_INSTANCE
    mat4 model = mat4(part * instance);
#else
    mat4 model = mat4(instance * part);
#endif
    vec3 normal = a_normal.xyz;
#if MORPH_TARGETS > 0
    normal += MORPH_NORMAL;
#endif
    color = light(color, (model * position).xyz, world_normal(model, normal));
#endif
    v_color = color;
#endif

#if TEXTURE
    v_uv = a_uv.xy;
#endif
#if OVERLAY
    v_overlay_uv = a_overlay_uv.xy;
#endif
#if POINT_SIZE
    gl_PointSize = u_point_size.x;
#endif
}

#else

uniform vec4 u_flat_color;
uniform vec4 u_output; // x: the alpha cutoff; y: the least alpha written; z: 1 for the flat colour
uniform sampler2D u_texture;
uniform sampler2D u_overlay;

void main() {
    // A flat colour must not be interpolated, which would round it. Mesa moves a choice made by
    // uniforms alone into the vertex shader; gl_FragCoord.x, which is positive, keeps it here.
#if FLAT_COLOR && VARYING_COLOR
    vec4 color = gl_FragCoord.x * u_output.z > 0.0 ? u_flat_color : v_color;
#elif FLAT_COLOR
    vec4 color = u_flat_color;
#else
    vec4 color = v_color;
#endif

    vec4 texel = vec4(1.0);
#if TEXTURE
    texel = SAMPLE(u_texture, v_uv);
#endif
#if OVERLAY
    vec4 overlay = SAMPLE(u_overlay, v_overlay_uv);
    texel.rgb = mix(texel.rgb, overlay.rgb, overlay.a);
#endif
    color *= texel;

#if CUTOFF
    if (color.a < u_output.x) {
        discard;
    }
#endif
#if OPAQUE
    color.a = max(color.a, u_output.y);
#endif
    OUT_COLOR = color;
}

#endif
