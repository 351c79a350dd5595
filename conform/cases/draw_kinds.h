/* GL's draw entry points and primitive modes. New rows go last: see case.h. */
#ifndef DC_CONFORM_CASES_DRAW_KINDS_H
#define DC_CONFORM_CASES_DRAW_KINDS_H

#include "conform/script/script.h"
#include "gl/functions.h"

/* What an entry point takes. */
enum {
    DC_TAKES_INDICES = 1,
    DC_TAKES_RANGE = 2,
    DC_TAKES_INSTANCES = 4,
    DC_TAKES_BASE_VERTEX = 8,
    DC_TAKES_BASE_INSTANCE = 16,
    DC_TAKES_MANY = 32,     /* draws in one call */
    DC_TAKES_COMMANDS = 64, /* from a buffer */
    DC_TAKES_DRAW_COUNT = 128
};

typedef struct dc_entry_point {
    const char *word;
    dc_call_id call;
    dc_gl_feature feature;
    uint32_t takes;
} dc_entry_point;

enum {
    DC_ENTRY_ARRAYS,
    DC_ENTRY_ELEMENTS
};

/* NULL past the last. */
const dc_entry_point *dc_entry_at(int64_t index);

/* A mode is drawn by the reference as `shown_as`, from those of its vertices that show. */
typedef struct dc_mode_kind {
    const char *word, *gl_name;
    GLenum gl_mode;
    dc_gl_feature feature;
    dc_mode shown_as;
    uint32_t first, step; /* vertices in the first primitive, and in each further one */
    uint32_t pieces;      /* of `shown_as` in each primitive */
    /* The place in the draw of the nth vertex of `shown_as`; NULL if it is n. */
    uint32_t (*entry_of)(uint32_t n);
} dc_mode_kind;

/* NULL past the last. */
const dc_mode_kind *dc_mode_kind_at(int64_t index);

static inline uint32_t dc_mode_entry(const dc_mode_kind *mode, uint32_t n) {
    return mode->entry_of ? mode->entry_of(n) : n;
}

#endif
