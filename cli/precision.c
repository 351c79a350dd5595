#include "cli/precision.h"

static bool parse_between(uint32_t least, uint32_t most, const char *text, uint32_t *number,
                          dc_error *error) {
    return (dc_parse_numbers(text, "", number, 1) && *number >= least && *number <= most) ||
           dc_fail(error, "\"%s\" is not a whole number from %u to %u", text, least, most);
}

bool dc_parse_subpixel_bits(const char *text, void *field, dc_error *error) {
    return parse_between(4, 24, text, field, error);
}

bool dc_parse_depth_bits(const char *text, void *field, dc_error *error) {
    return parse_between(16, 32, text, field, error);
}

bool dc_parse_float_bits(const char *text, void *field, dc_error *error) {
    return parse_between(8, 24, text, field, error);
}

bool dc_parse_samples(const char *text, void *field, dc_error *error) {
    return parse_between(1, 64, text, field, error);
}
