/* The inside of a job, which is what a technique works with. A job is made in three steps: the
 * technique plans batches from each draw, on the CPU; it may refine each batch; and its pipeline
 * makes their GL objects. A frame then binds and draws each batch in turn. */
#ifndef DC_GL_JOB_H
#define DC_GL_JOB_H

#include "base/matrix_stack.h"
#include "gl/render.h"
#include "gl/shader.h"

/* A technique that would copy or repack more than this skips the scene. */
#define DC_MAX_REPACKED_BYTES (UINT64_C(512) << 20)

#define DC_VECTOR_SIZE 16U /* of a vec4, in bytes */

/* Draw calls that share their arrays, shader and state. */
typedef struct dc_batch {
    dc_draw draw;          /* its parts and buffers belong to the job's scene */
    dc_slots unbound;      /* inputs that get no array, because the technique supplies them */
    dc_slots folded;       /* those of them that it multiplies into the part's matrix and colour */
    uint32_t vertex_count; /* of a part that was copied out */
    bool is_cut;           /* its parts are pieces of one, so an instance draws them all in turn */
    uint32_t commands;     /* the buffer of its indirect commands */

    dc_gl_shader *shader;
    bool is_flat; /* each call has one colour, apart from its textures */
    uint8_t locations[DC_SLOT_COUNT];
    dc_slots inputs, arrays; /* those with a location, and those of them with an array */
    GLuint vertex_array;
    int64_t vertex_shift, instance_shift; /* the elements by which the pointers are advanced */
} dc_batch;

/* What turns vertices into colours: GLSL, ARB programs or the fixed functions. */
typedef struct dc_gl_pipeline {
    bool (*prepare)(dc_gl_job *job, dc_batch *batch, dc_error *error);
    void (*bind)(dc_gl_job *job, dc_batch *batch);
    void (*unbind)(dc_gl_job *job); /* at the end of a frame */
} dc_gl_pipeline;

#define DC_API_BIT(api) (1U << (api))
#define DC_MODERN_APIS (DC_API_BIT(DC_GL_CORE) | DC_API_BIT(DC_GL_ES3))
#define DC_ALL_APIS (DC_API_BIT(DC_GL_API_COUNT) - 1)

struct dc_technique {
    const char *name, *summary;
    uint32_t apis;                  /* the first of these that the driver has is used */
    uint64_t needs;                 /* features */
    uint64_t forgoes;               /* features that it does not use even where they are */
    const dc_gl_pipeline *pipeline; /* NULL: GLSL */
    const dc_shader_part *shader_part;
    bool (*plan)(dc_gl_job *job, dc_draw *draw, dc_error *error);     /* NULL: dc_batch_adapted */
    bool (*refine)(dc_gl_job *job, dc_batch *batch, dc_error *error); /* may be NULL */
    bool (*upload)(dc_gl_job *job, dc_error *error); /* may be NULL; after all planning */
    void (*draw)(dc_gl_job *job, dc_batch *batch);
    /* What dc_draw_each_instance and dc_table_draw_pages call. */
    void (*draw_instance)(dc_gl_job *job, dc_batch *batch, const dc_part *part, uint32_t instance);
    void (*bind_page)(const dc_gl_job *job, GLuint buffer);
};

typedef struct dc_upload {
    GLuint name;
    const void *data;
    size_t size;
    bool refilled;
} dc_upload;

typedef struct dc_texture_object {
    GLuint name;
    dc_sampler sampler; /* as last set */
} dc_texture_object;

struct dc_gl_job {
    dc_gl gl; /* the context's, less the features that the technique forgoes */
    dc_gl_context *context;
    const dc_technique *technique;
    const dc_gl_pipeline *pipeline;
    dc_gl_options options;
    dc_scene *scene; /* derived from the caller's, so that it can gain repacked buffers */
    bool skipped;
    struct dc_replay *replay; /* for a scene with programs, in place of all but the context */
    uint64_t repacked_bytes;

    dc_batch *batches;
    size_t batch_count, batch_capacity;
    uint32_t records; /* the scene's buffer of instance records */
    size_t record_capacity;

    dc_upload *uploads;
    size_t upload_count, upload_capacity;
    uint32_t *upload_of;         /* for each of the scene's buffers; 0 for none, else 1 + index */
    dc_texture_object *textures; /* see gl/textures.c */
    float lights[2][DC_MAX_LIGHT_VECTORS][4]; /* unlit, lit */

    uint32_t table_vectors; /* see gl/table.h */
    GLuint table_texture;
    void *scratch; /* the vertex arrays of gl/fixed.h */
    size_t scratch_capacity;
    dc_matrix_stack matrices;

    /* GL's state during a frame, so that nothing is set twice. */
    const dc_draw *state;
    const dc_batch *bound; /* the one before, while a batch is bound and drawn */
    GLuint bound_textures[DC_TABLE_UNIT + 1];
    bool has_low_alpha; /* some pixel's may be below 1 */
    uint64_t draw_calls;
};

/* For `return dc_skip(job, error, "why")`, where the technique cannot express the scene. */
#define dc_skip(job, ...) ((job)->skipped = true, dc_fail(__VA_ARGS__))

/* Skips unless the job's context has all these features. */
bool dc_job_require(dc_gl_job *job, uint64_t features, dc_error *error);

/* Skips unless so many items more fit under DC_MAX_REPACKED_BYTES. */
bool dc_job_afford(dc_gl_job *job, uint64_t count, uint64_t item_size, dc_error *error);

/* Adds a zeroed buffer to the job's scene, if that can be afforded. */
void *dc_job_add_buffer(dc_gl_job *job, uint64_t count, uint64_t item_size, uint32_t *index,
                        dc_error *error);

/* The pointer holds until the next batch is added. */
dc_batch *dc_job_add_batch(dc_gl_job *job, const dc_draw *draw, dc_error *error);

/* A `draw` that calls draw_instance for each instance of each part, in drawing order. */
void dc_draw_each_instance(dc_gl_job *job, dc_batch *batch);

/* A new GL buffer with these bytes, left bound to `target`. They must last as long as the job. */
bool dc_job_upload(dc_gl_job *job, GLenum target, const void *data, size_t size,
                   bool is_instance_data, GLuint *name, dc_error *error);

/* The same for a buffer of the scene, unless it is uploaded already. */
bool dc_job_upload_buffer(dc_gl_job *job, GLenum target, uint32_t buffer, bool is_instance_data,
                          dc_error *error);

static inline GLuint dc_job_buffer_name(const dc_gl_job *job, uint32_t buffer) {
    return job->uploads[job->upload_of[buffer] - 1].name;
}

/* GL takes an offset into a buffer as a pointer. */
static inline const void *dc_gl_offset(uint64_t offset) {
    return (const void *)(uintptr_t)offset;
}

#endif
