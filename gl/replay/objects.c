/* What a replay lends to its parts: failure, features, memory and GL objects. */
#include "base/memory.h"
#include "gl/replay/frame.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void dc_replay_fail(dc_replay *replay, const char *format, ...) {
    if (!replay->failed) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(replay->error->message, sizeof replay->error->message, format, arguments);
        va_end(arguments);
    }
    replay->failed = true;
}

bool dc_replay_needs(dc_replay *replay, const char *feature, int desktop, int es,
                     const char *extension) {
    const int first = replay->gl->es ? es : desktop;
    const bool has = (first && replay->gl->version >= first) ||
                     (extension && dc_gl_has_extension(replay->gl, extension));
    if (!has) {
        dc_replay_fail(replay, "the driver lacks %s", feature);
    }
    return has;
}

bool dc_replay_needs_features(dc_replay *replay, uint64_t features) {
    dc_error reason;
    const bool has = dc_gl_require(replay->gl, features, &reason);
    if (!has) {
        dc_replay_fail(replay, "%s", reason.message);
    }
    return has;
}

bool dc_replay_needs_compatibility(dc_replay *replay, const char *feature) {
    return dc_replay_needs(replay, feature, replay->gl->compatibility, 0, NULL);
}

bool dc_replay_check(dc_replay *replay, const char *doing, const char *name) {
    dc_error reason;
    if (!dc_gl_check(replay->gl, doing, &reason)) {
        dc_replay_fail(replay, name ? "%s \"%s\"" : "%s", reason.message, name);
    }
    return !replay->failed;
}

static bool have_memory(dc_replay *replay, bool have) {
    if (!have) {
        dc_replay_fail(replay, "out of memory");
    }
    return have;
}

void *dc_replay_allocate(dc_replay *replay, size_t count, size_t item_size) {
    dc_error error;
    void *memory =
        dc_scene_keep(replay->memory, dc_allocate(count, item_size, &error), free, &error);
    have_memory(replay, memory);
    return memory;
}

GLuint dc_replay_make(dc_replay *replay, dc_object_kind kind) {
    const dc_gl *gl = replay->gl;
    if (!have_memory(replay, DC_RESERVE(replay->objects, replay->object_capacity,
                                        replay->object_count + 1, &(dc_error){0}))) {
        return 0;
    }
    void (*const generate[])(GLsizei, GLuint *) = {gl->GenBuffers,           gl->GenTextures,
                                                   gl->GenRenderbuffers,     gl->GenFramebuffers,
                                                   replay->more.GenSamplers, gl->GenVertexArrays};
    GLuint name = 0;
    if (kind == DC_OBJECT_PROGRAM) {
        name = gl->CreateProgram();
    } else {
        generate[kind](1, &name);
    }
    replay->objects[replay->object_count++] = (struct dc_replay_object){kind, name};
    return name;
}

void dc_replay_delete_objects(dc_replay *replay) {
    const dc_gl *gl = replay->gl;
    void (*const delete[])(GLsizei, const GLuint *) = {
        gl->DeleteBuffers,      gl->DeleteTextures,          gl->DeleteRenderbuffers,
        gl->DeleteFramebuffers, replay->more.DeleteSamplers, gl->DeleteVertexArrays};
    for (size_t i = 0; i < replay->object_count; i++) {
        const struct dc_replay_object *object = &replay->objects[i];
        if (object->kind == DC_OBJECT_PROGRAM) {
            gl->DeleteProgram(object->name);
        } else {
            delete[object->kind](1, &object->name);
        }
    }
}

bool dc_replay_cached(dc_replay *replay, dc_object_cache *cache, dc_object_kind kind,
                      const void *key, size_t size, GLuint *name) {
    const uint32_t count = cache->table.count;
    uint32_t number = 0;
    dc_error error;
    *name = 0;
    if (!have_memory(replay, DC_RESERVE(cache->names, cache->capacity, (size_t)count + 1, &error) &&
                                 dc_table_add(&cache->table, key, size, &number, &error))) {
        return false;
    }
    if (number == count) {
        cache->names[number] = dc_replay_make(replay, kind);
    }
    *name = cache->names[number];
    return number == count && *name;
}

GLuint dc_replay_upload(dc_replay *replay, GLenum target, const void *data, size_t size) {
    const GLuint name = dc_replay_make(replay, DC_OBJECT_BUFFER);
    replay->gl->BindBuffer(target, name);
    replay->gl->BufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    return name;
}
