/* What a report records of the driver. */
#ifndef DC_CONFORM_FACTS_H
#define DC_CONFORM_FACTS_H

#include "gl/context.h"

#include <jansson.h>

/* Sets "driver", "vendor", "renderer", "version" and "limits", from its default context. */
bool dc_driver_facts(dc_gl_driver *driver, json_t *facts, dc_error *error);

#endif
