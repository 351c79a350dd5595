/* What a case needs of its driver. */
#ifndef DC_CONFORM_CASES_NEEDS_H
#define DC_CONFORM_CASES_NEEDS_H

#include "conform/cases/picture.h"

/* The parameters that ask for something that the case's API never has; 0 if there are none. */
dc_parameters dc_beyond_api(const dc_case *test);

/* Fails, naming what the context lacks. */
bool dc_needs_are_met(const dc_gl *gl, const dc_passes *passes, const dc_picture *picture,
                      dc_error *error);

/* Whether it expects a draw with no indices to ignore GL_PRIMITIVE_RESTART, as only 4.5 says. */
bool dc_case_needs_gl_45(const dc_case *test);

#endif
