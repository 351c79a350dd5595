/* The draw list whose picture a case must give: a draw for each part of each pass. The reference
 * applies the divisor, the base vertex and the base instance itself. Built-ins become arrays. */
#ifndef DC_CONFORM_CASES_EXPECTED_H
#define DC_CONFORM_CASES_EXPECTED_H

#include "conform/cases/setup.h"

dc_scene *dc_expected_scene(const dc_setup *setup, dc_error *error);

#endif
