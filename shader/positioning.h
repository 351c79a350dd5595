/* How a vertex shader places its vertices: what gl_Position depends on, and in which way. */
#ifndef DC_SHADER_POSITIONING_H
#define DC_SHADER_POSITIONING_H

#include "base/table.h"
#include "shader/addresses.h"

/* One word that the shader reads. */
typedef struct dc_word_use {
    bool moves_position;
    bool first_added;   /* the first thing that the position does with it is no product */
    dc_value first_use; /* by the position */
    /* The position's derivative by it, with the words at two made-up vertices. Branches count
     * alike, and what is not arithmetic counts as a constant. */
    double value, slope[4], other_slope[4];
    double share_of_divisor; /* of the first that has the word: value * derivative / divisor */
} dc_word_use;

typedef struct dc_positioning {
    bool by_instance_id;  /* the position depends on gl_InstanceID */
    bool reads_vertex_id; /* anything does */
    bool relaxed;         /* the position has mediump or lowp arithmetic */
    bool approximate;     /* it has sines, powers and the like, or filters a texture */
    bool tests_instance;  /* see dc_find_addresses */
    dc_table addresses;
    dc_word_use *words; /* of each address */
} dc_positioning;

bool dc_positioning_create(dc_positioning *positioning, const dc_ir *ir, dc_error *error);
void dc_positioning_free(dc_positioning *positioning);

/* Of the word so far past this address. All zeros if the shader does not read it. */
dc_word_use dc_positioning_word(const dc_positioning *positioning, dc_word_address address,
                                uint32_t offset);

/* The step of a read by gl_InstanceID that instance 0 makes among `count` words from `first`, whose
 * own step is ignored. 0 if there is none, or if the shader may guard it. */
uint32_t dc_positioning_instance_step(const dc_positioning *positioning, dc_word_address first,
                                      uint32_t count);

#endif
