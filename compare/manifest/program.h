/* What a manifest needs to know of a program's code. */
#ifndef DC_COMPARE_MANIFEST_PROGRAM_H
#define DC_COMPARE_MANIFEST_PROGRAM_H

#include "compare/manifest/blobs.h"
#include "ref/routine.h"
#include "shader/ir.h"

/* A stage's code with no regard to names, the order of statements, or where constants come from. */
typedef struct dc_fingerprint {
    uint64_t code, literals;
    /* In the order in which the outputs come to need them: */
    dc_value *leaves;   /* each use of a word that a whole call shares, and each other read */
    uint32_t *varyings; /* of the fragment stage: each one's place in that order */
    uint32_t leaf_count;
} dc_fingerprint;

/* The vertex stage takes its varyings in the order that `fragments` gives. That is NULL for the
 * fragment stage itself. */
bool dc_fingerprint_create(dc_fingerprint *print, const dc_ir *ir, const dc_fingerprint *fragments,
                           dc_error *error);
void dc_fingerprint_free(dc_fingerprint *print);

/* Whether it reads a uniform or a block at a place that the code alone fixes. */
bool dc_is_fixed_read(const dc_stage_code *code, dc_value value);

/* Of such a read, or the fixed part of another's: in words for a uniform, and in bytes for a
 * block. */
uint32_t dc_fixed_address(const dc_stage_code *code, dc_value value);

/* A word of a block, a uniform array or a texture that is the same for all of an instance. */
typedef struct dc_traced_read {
    uint32_t stage, operation;
    uint32_t resource; /* the number of the block, uniform or sampler */
    uint32_t base;     /* equal for reads that go by one index */
    uint32_t address;  /* the fixed part */
    dc_value value;
    uint32_t feeds;
    bool per_instance;
} dc_traced_read;

typedef struct dc_listed_program {
    dc_fingerprint prints[DC_STAGE_COUNT];
    dc_routine routines[2]; /* positions, and varyings */
    dc_traced_read *reads;  /* sorted, in the order of their fields */
    size_t read_count, read_capacity;
    /* For each uniform, then block, then sampler: whether some read of it is not among those. */
    bool *untraced;
    uint32_t *values; /* for a trace */
    float *magnitudes;
    dc_row *rows[2];
    uint32_t *constants[2];
    dc_blob shaders[DC_STAGE_COUNT]; /* their inputs, once they are listed */
} dc_listed_program;

/* Starts as zeros. */
typedef struct dc_listed_programs {
    dc_table keys;
    dc_listed_program *items;
    size_t capacity;
} dc_listed_programs;

/* Of a draw that has these slots per vertex. The pointer holds until the next call. */
dc_listed_program *dc_listed_programs_find(dc_listed_programs *programs, const dc_shading *shading,
                                           uint32_t per_vertex_slots, dc_error *error);
void dc_listed_programs_free(dc_listed_programs *programs);

#endif
