/* The option that leaves parts of a picture out. */
#ifndef DC_CLI_REGIONS_H
#define DC_CLI_REGIONS_H

#include "cli/command.h"
#include "compare/diff.h"

dc_option_parser dc_parse_region; /* dc_regions: the option may be repeated */

#endif
