#include "cli/regions.h"

#include "cli/options.h"

bool dc_parse_region(const char *text, void *field, dc_error *error) {
    dc_regions *regions = field;
    uint32_t numbers[4];
    if (!dc_parse_numbers(text, ",xX", numbers, 4) || !numbers[2] || !numbers[3]) {
        return dc_fail(error, "\"%s\" is not a region like 10,20,300,40 (X,Y,WIDTH,HEIGHT)", text);
    }
    if (regions->count == DC_MOST_REGIONS) {
        return dc_fail(error, "the limit is %u regions", DC_MOST_REGIONS);
    }
    regions->items[regions->count++] = (dc_region){numbers[0], numbers[1], numbers[2], numbers[3]};
    return true;
}
