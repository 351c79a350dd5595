/* The state of making a manifest, and the steps of that. */
#ifndef DC_COMPARE_MANIFEST_LISTING_H
#define DC_COMPARE_MANIFEST_LISTING_H

#include "compare/manifest/manifest.h"
#include "compare/manifest/program.h"
#include "scene/fields.h"

/* Of what a call has no values per instance for: more than this is kept as a digest alone. */
#define DC_MOST_KEPT_BYTES 16384U

/* A surface, at some point in the frame. */
typedef struct dc_listed_surface {
    uint64_t digest; /* of what it holds, until it is drawn into */
    /* Surfaces' numbers and names come from GL. So one that is drawn into is known by its size and
     * by how many of that size were drawn into before it. */
    uint32_t ordinal;
    uint32_t version;    /* goes up where order begins to matter */
    uint32_t last_write; /* the action after the last that writes it */
    bool drawn, read, has_draws, ever_read;
} dc_listed_surface;

typedef struct dc_mesh_vertex {
    int64_t number;
    uint64_t digest; /* of its attributes' values */
    uint32_t uses;
    float weights[4]; /* times its uses */
} dc_mesh_vertex;

/* The vertices of one part, each once. */
typedef struct dc_listed_mesh {
    dc_mesh_vertex *vertices;
    float (*values)[4]; /* for each vertex, those of each of `slots` */
    size_t vertex_capacity, value_capacity;
    uint32_t vertex_count, slot_count;
    dc_slot slots[DC_SLOT_COUNT];
    double uses, weight; /* what a plain sum and a weighted one are divided by */
    int64_t range[2];
    uint64_t digest, order;
    uint32_t primitive_count;
} dc_listed_mesh;

typedef struct dc_listing {
    const dc_scene *scene;
    dc_renderer *renderer;
    dc_blobs *blobs;
    dc_manifest *manifest;
    dc_error *error;

    uint64_t *buffer_digests, *texture_digests;
    dc_listed_surface *surfaces;
    dc_table sizes;
    uint32_t *size_counts;
    dc_text actions;
    dc_table settings_keys; /* so that equal settings are written once */
    dc_blob *settings;
    size_t settings_capacity;
    dc_listed_programs programs;

    /* The call at hand. */
    uint32_t action, target_size[2], samples;
    uint32_t color_targets; /* a bit for each that is attached */
    dc_blob target, attachments;
    const dc_draw *draw;
    const dc_part *part;
    dc_manifest_call *call;
    dc_manifest_instance *instances;
    dc_listed_mesh mesh;
    dc_blob *inputs;
    uint32_t *words; /* scratch */
    size_t input_count, input_capacity, word_capacity;
} dc_listing;

static inline uint64_t dc_mix(uint64_t hash, uint64_t number) {
    return dc_hash(hash, &number, sizeof number);
}

/* settings.c */
void dc_print_float(dc_text *text, float value);
void dc_print_fields(dc_text *text, const dc_field *fields, const void *values);
dc_blob dc_list_state(dc_listing *work);
dc_blob dc_list_layout(dc_listing *work, const dc_attribute *attribute);
dc_blob dc_list_sampling(dc_listing *work, const dc_sampling *sampling);

/* surfaces.c */
uint64_t dc_surface_digest(const dc_surface *surface);
bool dc_list_surfaces(dc_listing *work);
void dc_list_action(dc_listing *work, const dc_action *action);
uint64_t dc_sampled_digest(dc_listing *work, uint32_t surface);

/* mesh.c */
bool dc_list_mesh(dc_listing *work);
uint32_t dc_mesh_slots(const dc_draw *draw);

/* inputs.c. An input with no digest gets that of its values. */
void dc_list_input(dc_listing *work, dc_manifest_input input, const char *name, const void *values,
                   size_t size);
void dc_list_setting(dc_listing *work, dc_cause_kind kind, uint32_t feeds, const char *name,
                     int64_t value);
void dc_list_attribute(dc_listing *work, const char *name, uint32_t feeds, const dc_slot *slots,
                       uint32_t columns, uint32_t rows);
void dc_list_arguments(dc_listing *work);

/* Room for so many words, or NULL. */
uint32_t *dc_listing_words(dc_listing *work, size_t count);

/* material.c and shaded.c: the inputs and the instances of the call at hand. */
bool dc_list_material_call(dc_listing *work);
bool dc_list_shaded_call(dc_listing *work);

#endif
