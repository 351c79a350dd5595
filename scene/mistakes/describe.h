/* A mistake's message and fix, from the texts in its row of the table. */
#ifndef DC_SCENE_MISTAKES_DESCRIBE_H
#define DC_SCENE_MISTAKES_DESCRIBE_H

#include "scene/mistakes/mistake.h"

/* Fills in the id, the predicate and the fix. `part` is one that differs between the draws. */
void dc_mistake_describe(const dc_mistake *mistake, const dc_draw *was, const dc_draw *wrong,
                         uint32_t part, dc_finding *finding);

/* "column 3", or "columns 1, 2 and 3". Bit c of `columns` stands for column c. */
dc_place_name dc_columns_name(uint32_t columns);

/* "GL_UNSIGNED_SHORT" for 2. */
const char *dc_index_type_name(uint32_t index_size);

#endif
