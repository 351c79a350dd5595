/* From a case to the GL calls that draw it. */
#ifndef DC_CONFORM_COMPOSE_COMPOSE_H
#define DC_CONFORM_COMPOSE_COMPOSE_H

#include "conform/cases/setup.h"

/* The script is to be freed even on failure. */
bool dc_compose(const dc_setup *setup, dc_script *script, dc_error *error);

#endif
