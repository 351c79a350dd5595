/* Programs, their inputs, and draw calls. */
#include "tests/capture/programs/frames.h"

#include <stdio.h>
#include <stdlib.h>

static const char tinted[] = "in vec4 tint; out vec4 color; void main() { color = tint; }";
static const float corners[] = {0, 0, 1, 0, 1, 1, 0, 1, 0.5F, 0, 1, 1, 0, 1};

static void clear(void) {
    glClearColor(0.1F, 0.2F, 0.3F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static void bind_corners(void) {
    bind_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

static void uniforms(int frame) {
    if (!frame) {
        use_program(
            covering_shader,
            "struct Light { vec3 color; bool on; float weights[3]; };\n"
            "uniform Light lights[2]; uniform mat3x2 warp[2]; uniform ivec2 steps; uniform uint "
            "top;\n"
            "in vec2 uv; out vec4 color;\n"
            "void main() { int i = int(uv.x > 0.5), j = int(uv.y * 2.99);\n"
            "  color = vec4(lights[i].on ? lights[i].color * lights[i].weights[j] : vec3(0), 1);\n"
            "  color.rg += warp[i] * vec3(uv, 1) / float(steps.y); color.b += float(top >> 30) / "
            "8.0; }");
    }
    for (int i = 0; i < 2; i++) {
        char name[32];
        snprintf(name, sizeof name, "lights[%d].color", i);
        glUniform3f(uniform(name), (float)i, 0.5F, (float)frame / 4);
        snprintf(name, sizeof name, "lights[%d].on", i);
        glUniform1i(uniform(name), 7);
        snprintf(name, sizeof name, "lights[%d].weights", i);
        glUniform1fv(uniform(name), 3, (float[]){0.2F, 0.9F - (float)i / 2, 0.6F});
    }
    glUniformMatrix3x2fv(uniform("warp"), 2, GL_FALSE, corners + 1);
    glUniform2i(uniform("steps"), 1, 4);
    glUniform1ui(uniform("top"), 0xC0000001U);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void every_call(int frame) {
    static const GLushort indices[] = {0, 1, 2, 0, 2, 3, 0xFFFF, 0, 1, 3};
    static const GLuint commands[] = {6, 2, 0, 0, 8, 3, 2, 0, 4, 10};
    if (!frame) {
        use_program(
            "layout(location = 0) in vec2 corner; layout(location = 1) in vec4 paint;\n"
            "layout(location = 2) in int cell; layout(location = 3) in vec2 size;\n"
            "layout(location = 4) in ivec2 grid; uniform float lift; out vec4 tint;\n"
            "void main() { tint = paint; gl_Position = vec4(\n"
            "  (vec2(cell % grid.x, cell / grid.y) + corner * size) / 2.0 - 1.0 + lift, 0, 1); }",
            tinted);
        bind_corners();
        uint8_t instances[16][8];
        for (int i = 0; i < 16 * 8; i++) {
            instances[i / 8][i % 8] = i % 8 == 6 ? (uint8_t)(i / 8) : noise()[i];
        }
        bind_buffer(GL_ARRAY_BUFFER, sizeof instances, instances);
        glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 8, NULL);
        glVertexAttribIPointer(2, 1, GL_UNSIGNED_BYTE, 8, (void *)6);
        for (GLuint i = 1; i < 3; i++) {
            glEnableVertexAttribArray(i);
            glVertexAttribDivisor(i, 1);
        }
        bind_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
        bind_buffer(GL_DRAW_INDIRECT_BUFFER, sizeof commands, commands);
        glVertexAttribI4i(4, 4, 4, 0, 0);
    }
    clear();
    glVertexAttrib2f(3, 0.75F, 0.75F);
    glUniform1f(uniform("lift"), 0);
    glDrawElementsInstanced(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, NULL, 4);
    glUniform1f(uniform("lift"), 0.0625F);
    glDrawElementsInstancedBaseVertexBaseInstance(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, NULL, 4, 4,
                                                  4);
    glVertexAttrib2f(3, 0.5F, 0.75F);
    glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, NULL, 2, 0);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glDrawElementsInstancedBaseInstance(GL_TRIANGLE_STRIP, 7, GL_UNSIGNED_SHORT, (void *)6, 1, 12);
    glDisable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glDrawArraysInstancedBaseInstance(GL_TRIANGLES_ADJACENCY, 0, 6, 2, 13);
}

static void blocks(int frame) {
    static GLuint buffer;
    if (!frame) {
        use_program(
            "#version 430\nlayout(location = 0) in vec2 corner; out vec4 tint;\n"
            "layout(shared, binding = 2) uniform Part { float width; vec3 paint[2]; } part;\n"
            "layout(std430, binding = 1) readonly buffer Rows { float rows[]; };\n"
            "uniform samplerBuffer columns; uniform int column;\n"
            "void main() { tint = vec4(part.paint[gl_InstanceID], 1); gl_Position = vec4(corner * "
            "part.width +\n"
            "  vec2(texelFetch(columns, column).r, rows[gl_InstanceID]), 0, 1); }",
            "#version 430\nin vec4 tint; out vec4 color; void main() { color = tint; }");
        bind_corners();
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1,
                         bind_buffer(GL_SHADER_STORAGE_BUFFER, 8, (float[]){-0.75F, 0.25F}));
        glTexBuffer(GL_TEXTURE_BUFFER, GL_R32F,
                    bind_buffer(GL_TEXTURE_BUFFER, 8, (float[]){-1, 0}));
        buffer = bind_buffer(GL_UNIFORM_BUFFER, 1024, NULL);
        glBindBufferRange(GL_UNIFORM_BUFFER, 2, buffer, 256, 256);
    }
    clear();
    for (int i = 0; i < 2; i++) {
        const float part[12] = {0.5F + (float)i / 4, 0, 0, 0, 1, (float)i, 0, 0, 0,
                                (float)frame / 2,    1};
        glBufferSubData(GL_UNIFORM_BUFFER, 256, sizeof part, part);
        glUniform1i(uniform("column"), i);
        glDrawArraysInstanced(GL_TRIANGLE_FAN, 0, 4, 2);
    }
}

static void computed(int frame) {
    static GLuint compute, draw;
    if (!frame) {
        compute = glCreateShaderProgramv(
            GL_COMPUTE_SHADER, 1,
            (const char *[]){"#version 430\nlayout(local_size_x = 3) in; layout(std430, binding = "
                             "0) buffer B { vec2 v[]; };\n"
                             "layout(rgba8, binding = 0) writeonly uniform image2D paint;\n"
                             "void main() { uint i = gl_LocalInvocationID.x; v[i] -= 0.25; "
                             "imageStore(paint, ivec2(i, 0), vec4(v[i], 1, 1)); }"});
        draw = use_program(
            "layout(location = 0) in vec2 corner; uniform sampler2D paint; out vec4 tint;\n"
            "void main() { tint = texelFetch(paint, ivec2(gl_VertexID, 0), 0); gl_Position = "
            "vec4(corner, 0, 1); }",
            tinted);
        bind_corners();
        GLint buffer;
        glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &buffer);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, (GLuint)buffer);
        const GLuint texture = bind_texture(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 3, 1);
        glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    }
    glUseProgram(compute);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glUseProgram(draw);
    clear();
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void pipeline(int frame) {
    if (!frame) {
        const char *texts[] = {
            "#version 410\nuniform float level; layout(location = 0) out vec2 a; out gl_PerVertex "
            "{ vec4 gl_Position; };\n"
            "void main() { a = vec2(gl_VertexID & 1, gl_VertexID >> 1); gl_Position = vec4(a * "
            "level - 1.0, 0, 1); }",
            "#version 410\nuniform float level; layout(location = 0) in vec2 b; out vec4 color;\n"
            "void main() { color = vec4(b, level, 1); }"};
        GLuint name;
        glGenProgramPipelines(1, &name);
        glBindProgramPipeline(name);
        for (int i = 0; i < 2; i++) {
            const GLuint program =
                glCreateShaderProgramv(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER, 1, &texts[i]);
            glUseProgramStages(name, i ? GL_FRAGMENT_SHADER_BIT : GL_VERTEX_SHADER_BIT, program);
            glProgramUniform1f(program, glGetUniformLocation(program, "level"), i ? 0.5F : 1.75F);
        }
    }
    clear();
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

/* Keeps a cache in the file $BINARY, as Qt does; and loads what it has just saved. */
static void binary(int frame) {
    static struct {
        GLenum format;
        GLsizei size;
        uint8_t bytes[1 << 16];
    } cache;
    const char *path = getenv("BINARY");
    FILE *file = frame || !path ? NULL : fopen(path, "rb");
    GLint linked = frame;
    if (file && fread(&cache, sizeof cache, 1, file)) {
        const GLuint program = glCreateProgram();
        glProgramBinary(program, cache.format, cache.bytes, cache.size);
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        glUseProgram(linked ? program : 0);
    }
    if (file) {
        fclose(file);
    }
    if (!linked) {
        const GLuint program = use_program(
            covering_shader, "in vec2 uv; out vec4 color; void main() { color = uv.xyxy; }");
        glGetProgramBinary(program, sizeof cache.bytes, &cache.size, &cache.format, cache.bytes);
        if (cache.size) {
            glProgramBinary(program, cache.format, cache.bytes, cache.size);
        }
        file = path ? fopen(path, "wb") : NULL;
        if (file) {
            fwrite(&cache, sizeof cache, 1, file);
            fclose(file);
        }
    }
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

/* A source that is replaced after compiling, and a program that is linked again in mid-frame. */
static void relinked(int frame) {
    const GLuint program =
        use_program(covering_shader, "out vec4 color; void main() { color = vec4(1, 0, 0, 1); }");
    glViewport(0, 0, SIDE, SIDE);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    const GLuint shader = compile_shader(
        GL_FRAGMENT_SHADER, "in vec2 uv; out vec4 color; void main() { color = uv.yxxy; }");
    glShaderSource(shader, 1, (const char *[]){"never compiled"}, NULL);
    glAttachShader(program, compile_shader(GL_VERTEX_SHADER, covering_shader));
    glAttachShader(program, shader);
    glLinkProgram(program);
    glViewport(frame, 0, SIDE / 2, SIDE / 2);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void built_ins(int frame) {
    static const float colors[] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 0, 1, 1, 1, 0, 1, 1};
    static const float strip[] = {0, 0, 0, 1, 0.5F, 0, 0.5F, 1, 1, 0, 1, 1};
    if (!frame) {
        use_program(
            "#version 110\nvoid main() {\n"
            "  gl_Position = gl_ModelViewProjectionMatrix * (gl_Vertex + gl_MultiTexCoord4);\n"
            "  float lit = max(0.0, dot(normalize(gl_NormalMatrix * gl_Normal), "
            "gl_LightSource[1].halfVector.xyz));\n"
            "  gl_FrontColor = gl_Color * lit * gl_FrontLightProduct[1].diffuse + "
            "gl_FrontLightModelProduct.sceneColor;\n"
            "  gl_TexCoord[0] = gl_TextureMatrix[2] * gl_MultiTexCoord1; }",
            "#version 110\nvoid main() { gl_FragColor = gl_Color + gl_Fog.color * gl_Fog.scale * "
            "gl_TexCoord[0].x; }");
        glMatrixMode(GL_PROJECTION);
        glOrtho(0, 4, 0, 4, -1, 1);
        glActiveTexture(GL_TEXTURE2);
        glMatrixMode(GL_TEXTURE);
        glScalef(2, 1, 1);
        glActiveTexture(GL_TEXTURE0);
        glMatrixMode(GL_MODELVIEW);
        glLightfv(GL_LIGHT1, GL_POSITION, (float[]){1, 1, 1, 0});
        glLightfv(GL_LIGHT1, GL_DIFFUSE, (float[]){1, 0.75F, 1, 1});
        glMaterialfv(GL_FRONT, GL_EMISSION, (float[]){0.125F, 0, 0, 1});
        glFogfv(GL_FOG_COLOR, (float[]){0, 0, 1, 1});
        glFogf(GL_FOG_END, 8);
        glScalef(1.5F, 1, 1);
        glEnableClientState(GL_VERTEX_ARRAY);
        glEnableClientState(GL_COLOR_ARRAY);
        glClientActiveTexture(GL_TEXTURE1);
        glEnableClientState(GL_TEXTURE_COORD_ARRAY);
        glTexCoordPointer(2, GL_FLOAT, 0, strip);
        glClientActiveTexture(GL_TEXTURE0);
        glColorPointer(3, GL_FLOAT, 0, colors);
        glNormal3f(1, 0, 1);
    }
    clear();
    for (int i = 0; i < 6; i++) {
        glShadeModel(i < 3 ? GL_FLAT : GL_SMOOTH);
        glMultiTexCoord4f(GL_TEXTURE4, i < 3 ? 0 : 1.25F, (float)(i % 3) * 1.25F, 0, 0);
        glVertexPointer(2, GL_FLOAT, 0, i % 3 == 1 ? strip : corners);
        glDrawArrays(GL_QUADS + (GLenum)i % 3, 0, i % 3 == 1 ? 6 : 4);
    }
}

static void no_fragment_shader(int frame) {
    if (!frame) {
        const GLuint program = glCreateProgram();
        glAttachShader(program, compile_shader(GL_VERTEX_SHADER,
                                               "#version 110\nvoid main() { gl_FrontColor = "
                                               "gl_Vertex; gl_Position = ftransform(); }"));
        glLinkProgram(program);
        glUseProgram(program);
        glVertexPointer(2, GL_FLOAT, 0, corners);
        glEnableClientState(GL_VERTEX_ARRAY);
    }
    clear();
    glDrawArrays(GL_TRIANGLE_FAN, 0, 4);
}

/* Of its seven calls, the reference can draw only the first. GL refuses the second. */
static void omitted(int frame) {
    static GLuint plain, with_geometry;
    if (!frame) {
        with_geometry = glCreateProgram();
        glAttachShader(with_geometry, compile_shader(GL_VERTEX_SHADER, "void main() {}"));
        glAttachShader(
            with_geometry,
            compile_shader(GL_GEOMETRY_SHADER,
                           "layout(points) in; layout(points, max_vertices = 1) out;\n"
                           "void main() { gl_Position = vec4(0, 0, 0, 1); EmitVertex(); }"));
        glLinkProgram(with_geometry);
        plain = use_program(covering_shader,
                            "in vec2 uv; out vec4 color; void main() { color = uv.xyxy; }");
        glVertexPointer(2, GL_FLOAT, 0, corners);
        glEnableClientState(GL_VERTEX_ARRAY);
    }
    glUseProgram(plain);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glUseProgram(with_geometry);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDrawArrays(GL_POINTS, 0, 1);
    glUseProgram(plain);
    glEnable(GL_COLOR_LOGIC_OP);
    glLogicOp(GL_INVERT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_COLOR_LOGIC_OP);
    glUseProgram(0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBegin(GL_POINTS);
    glVertex2f(0, 0);
    glEnd();
    glRectf(-1, -1, 0, 0);
}

const frame_way call_frames[] = {
    {"uniforms", STAGE_CORE, uniforms},
    {"es-uniforms", STAGE_ES, uniforms},
    {"every-call", STAGE_CORE, every_call},
    {"blocks", STAGE_CORE, blocks},
    {"computed", STAGE_CORE, computed},
    {"pipeline", STAGE_CORE, pipeline},
    {"binary", STAGE_CORE, binary},
    {"relinked", STAGE_CORE, relinked},
    {"built-ins", STAGE_COMPATIBILITY, built_ins},
    {"no-fragment-shader", STAGE_COMPATIBILITY, no_fragment_shader},
    {"omitted", STAGE_COMPATIBILITY, omitted},
    {0},
};
