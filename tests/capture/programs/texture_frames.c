/* Ways of filling and sampling textures. */
#include "tests/capture/programs/frames.h"

#include <stdio.h>

/* `color` is an expression of `uv` and the sampler `image`. */
static void use_lookup(const char *sampler, const char *color) {
    char source[512];
    snprintf(source, sizeof source,
             "uniform highp %s image; in vec2 uv; out vec4 color; void main() { color = %s; }",
             sampler, color);
    use_program(covering_shader, source);
}

/* Covers one cell of a grid of 2 by 2. */
static void draw_cell(int cell) {
    glViewport(cell % 2 * SIDE / 2, cell / 2 * SIDE / 2, SIDE / 2, SIDE / 2);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void set_unpacking(GLint alignment, GLint length, GLint height, GLint skipped) {
    glPixelStorei(GL_UNPACK_ALIGNMENT, alignment);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, length);
    glPixelStorei(GL_UNPACK_IMAGE_HEIGHT, height);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, skipped);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, skipped * 2);
    glPixelStorei(GL_UNPACK_SKIP_IMAGES, skipped);
}

static void unpacking(int frame) {
    static GLuint buffer;
    if (!frame) {
        use_lookup("sampler3D", "texture(image, vec3(uv, fract(uv.x * 8.0)))");
        bind_texture(GL_TEXTURE_3D);
        buffer = bind_buffer(GL_PIXEL_UNPACK_BUFFER, 4096, noise() + 100);
    }
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    set_unpacking(8, 11, 9, 1);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGB8, 4, 4, 2, 0, GL_RGB, GL_UNSIGNED_BYTE, noise());
    draw_cell(0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glTexSubImage3D(GL_TEXTURE_3D, 0, 1, 0, 1, 3, 2, 1, GL_RGB, GL_UNSIGNED_BYTE, (void *)40);
    draw_cell(1);
    set_unpacking(2, 0, 0, 0);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGB565, 8, 2, 2, 0, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, NULL);
    draw_cell(2);
    /* GL refuses this one. */
    glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, 9, 2, 2, GL_RGB, GL_UNSIGNED_SHORT_5_6_5,
                    (void *)64);
    glGetError();
    draw_cell(3);
}

static void compressed(int frame) {
    if (!frame) {
        use_lookup("sampler2D", "texture(image, uv)");
        bind_texture(GL_TEXTURE_2D);
    }
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB8_ETC2, 8, 8, 0, 32, noise());
    draw_cell(0);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 4, 0, 4, 8, GL_COMPRESSED_RGB8_ETC2, 16,
                              noise() + 64);
    draw_cell(1);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 8, 8, 0, 64,
                           noise());
    draw_cell(2);
    draw_cell(3);
}

static void driver_compressed(int frame) {
    if (!frame) {
        use_lookup("sampler2D", "texture(image, uv)");
        bind_texture(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 8, 8, 0, GL_RGB,
                     GL_UNSIGNED_BYTE, noise());
    }
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void samplers(int frame) {
    static GLuint sampler;
    if (!frame) {
        use_lookup("samplerCube", "textureLod(image, vec3(uv * 4.0 - vec2(2.0, 2.03), 0.99), 1.0)");
        GLuint texture;
        glCreateTextures(GL_TEXTURE_CUBE_MAP, 1, &texture);
        glTextureStorage2D(texture, 3, GL_SRGB8_ALPHA8, 4, 4);
        glTextureSubImage3D(texture, 0, 0, 0, 0, 4, 4, 6, GL_BGRA, GL_UNSIGNED_BYTE, noise());
        glGenerateTextureMipmap(texture);
        glTextureParameteri(texture, GL_TEXTURE_SWIZZLE_R, GL_ALPHA);
        glBindTextureUnit(5, texture);
        glUniform1i(uniform("image"), 5);
        glCreateSamplers(1, &sampler);
        glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    for (int cell = 0; cell < 4; cell++) {
        glBindSampler(5, cell % 3 ? sampler : 0);
        draw_cell(cell);
    }
}

/* Mipmaps that are missing, then made unasked; a default texture; and formats of old. */
static void old_textures(int frame) {
    if (!frame) {
        use_lookup("sampler2D", "texture(image, uv * 4.0) + 0.125");
    }
    glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_FALSE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE_ALPHA, 32, 32, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 noise());
    draw_cell(0);
    glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
    glTexImage2D(GL_TEXTURE_2D, 0, 3, 16, 16, 0, GL_RGB, GL_UNSIGNED_BYTE, noise());
    draw_cell(1);
    const GLuint texture = bind_texture(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, (float[]){0.5F, 0, 0, 1});
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, SIDE / 2 - 4, 0, 8, 8, 0);
    draw_cell(2);
    glClearTexImage(texture, 0, GL_RGB, GL_UNSIGNED_BYTE, noise() + frame);
    draw_cell(3);
    glDeleteTextures(1, &texture);
}

/* One more glyph in each frame. */
static void atlas(int frame) {
    if (!frame) {
        use_lookup("sampler2D", "texture(image, uv)");
        bind_texture(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, SIDE, SIDE);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, noise());
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, frame % 31, frame % 29, 32, 32, GL_RGBA, GL_UNSIGNED_BYTE,
                    noise() + frame);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

const frame_way texture_frames[] = {
    {"unpacking", STAGE_CORE, unpacking}, {"es-unpacking", STAGE_ES, unpacking},
    {"compressed", STAGE_ES, compressed}, {"driver-compressed", STAGE_CORE, driver_compressed},
    {"samplers", STAGE_CORE, samplers},   {"old-textures", STAGE_COMPATIBILITY, old_textures},
    {"atlas", STAGE_ES, atlas},           {0},
};
