#include "conform/cases/draw_kinds.h"

#include "base/memory.h"

enum {
    INDEXED = DC_TAKES_INDICES,
    OFFSET = INDEXED | DC_TAKES_BASE_VERTEX,
    INSTANCED = DC_TAKES_INSTANCES,
    BASED = INSTANCED | DC_TAKES_BASE_INSTANCE,
    INDIRECT = BASED | DC_TAKES_COMMANDS,
    MANY = DC_TAKES_MANY,
    COUNTED = INDIRECT | MANY | DC_TAKES_DRAW_COUNT
};

#define ENTRY(word, call, feature, takes)                                                          \
    { word, DC_CALL_##call, DC_GL_##feature, takes }

static const dc_entry_point ENTRIES[] = {
    [DC_ENTRY_ARRAYS] = ENTRY("arrays", DrawArrays, BASIC, 0),
    [DC_ENTRY_ELEMENTS] = ENTRY("elements", DrawElements, BASIC, INDEXED),
    ENTRY("arrays-instanced", DrawArraysInstanced, INSTANCED_ARRAYS, INSTANCED),
    ENTRY("elements-instanced", DrawElementsInstanced, INSTANCED_ARRAYS, INDEXED | INSTANCED),
    ENTRY("elements-base-vertex", DrawElementsBaseVertex, BASE_VERTEX, OFFSET),
    ENTRY("elements-instanced-base-vertex", DrawElementsInstancedBaseVertex, BASE_VERTEX,
          OFFSET | INSTANCED),
    ENTRY("arrays-instanced-base-instance", DrawArraysInstancedBaseInstance, BASE_INSTANCE, BASED),
    ENTRY("elements-instanced-base-instance", DrawElementsInstancedBaseInstance, BASE_INSTANCE,
          INDEXED | BASED),
    ENTRY("elements-instanced-both-bases", DrawElementsInstancedBaseVertexBaseInstance,
          BASE_INSTANCE, OFFSET | BASED),
    ENTRY("range", DrawRangeElements, DRAW_RANGE, INDEXED | DC_TAKES_RANGE),
    ENTRY("range-base-vertex", DrawRangeElementsBaseVertex, BASE_VERTEX, OFFSET | DC_TAKES_RANGE),
    ENTRY("multi-arrays", MultiDrawArrays, MULTI_DRAW, MANY),
    ENTRY("multi-elements", MultiDrawElements, MULTI_DRAW, INDEXED | MANY),
    ENTRY("multi-elements-base-vertex", MultiDrawElementsBaseVertex, MULTI_DRAW_BASE_VERTEX,
          OFFSET | MANY),
    ENTRY("arrays-indirect", DrawArraysIndirect, INDIRECT, INDIRECT),
    ENTRY("elements-indirect", DrawElementsIndirect, INDIRECT, OFFSET | INDIRECT),
    ENTRY("multi-arrays-indirect", MultiDrawArraysIndirect, MULTI_INDIRECT, INDIRECT | MANY),
    ENTRY("multi-elements-indirect", MultiDrawElementsIndirect, MULTI_INDIRECT,
          OFFSET | INDIRECT | MANY),
    ENTRY("multi-arrays-indirect-count", MultiDrawArraysIndirectCount, INDIRECT_COUNT, COUNTED),
    ENTRY("multi-elements-indirect-count", MultiDrawElementsIndirectCount, INDIRECT_COUNT,
          OFFSET | COUNTED),
};

const dc_entry_point *dc_entry_at(int64_t index) {
    return (size_t)index < DC_COUNT(ENTRIES) ? &ENTRIES[index] : NULL;
}

static uint32_t inner_two_of_four(uint32_t n) {
    return n / 2 * 4 + 1 + n % 2;
}

static uint32_t all_but_the_first(uint32_t n) {
    return n + 1;
}

static uint32_t every_other(uint32_t n) {
    return 2 * n;
}

static uint32_t halves_of_a_quad(uint32_t n) {
    static const uint8_t corners[] = {0, 1, 3, 3, 1, 2};
    return n / 6 * 4 + corners[n % 6];
}

#define MODE(word, name, feature, shown_as, first, step, pieces, entry_of)                         \
    { word, #name, name, DC_GL_##feature, DC_##shown_as, first, step, pieces, entry_of }

static const dc_mode_kind MODES[] = {
    MODE("triangles", GL_TRIANGLES, BASIC, TRIANGLES, 3, 3, 1, NULL),
    MODE("points", GL_POINTS, BASIC, POINTS, 1, 1, 1, NULL),
    MODE("lines", GL_LINES, BASIC, LINES, 2, 2, 1, NULL),
    MODE("triangle-strip", GL_TRIANGLE_STRIP, BASIC, TRIANGLE_STRIP, 3, 1, 1, NULL),
    MODE("triangle-fan", GL_TRIANGLE_FAN, BASIC, TRIANGLE_FAN, 3, 1, 1, NULL),
    MODE("line-strip", GL_LINE_STRIP, BASIC, LINE_STRIP, 2, 1, 1, NULL),
    /* A loop of two vertices would draw one line twice. */
    MODE("line-loop", GL_LINE_LOOP, BASIC, LINE_LOOP, 3, 1, 1, NULL),
    MODE("quads", GL_QUADS, FIXED_FUNCTION, TRIANGLES, 4, 4, 2, halves_of_a_quad),
    MODE("quad-strip", GL_QUAD_STRIP, FIXED_FUNCTION, TRIANGLE_STRIP, 4, 2, 2, NULL),
    MODE("polygon", GL_POLYGON, FIXED_FUNCTION, TRIANGLE_FAN, 3, 1, 1, NULL),
    MODE("lines-adjacency", GL_LINES_ADJACENCY, ADJACENCY, LINES, 4, 4, 1, inner_two_of_four),
    MODE("line-strip-adjacency", GL_LINE_STRIP_ADJACENCY, ADJACENCY, LINE_STRIP, 4, 1, 1,
         all_but_the_first),
    MODE("triangles-adjacency", GL_TRIANGLES_ADJACENCY, ADJACENCY, TRIANGLES, 6, 6, 1, every_other),
    MODE("triangle-strip-adjacency", GL_TRIANGLE_STRIP_ADJACENCY, ADJACENCY, TRIANGLE_STRIP, 6, 2,
         1, every_other),
};

const dc_mode_kind *dc_mode_kind_at(int64_t index) {
    return (size_t)index < DC_COUNT(MODES) ? &MODES[index] : NULL;
}
