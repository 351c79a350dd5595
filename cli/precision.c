#include "cli/precision.h"

bool dc_parse_subpixel_bits(const char *text, void *field, dc_error *error) {
    return dc_parse_between(4, 24, text, field, error);
}

bool dc_parse_depth_bits(const char *text, void *field, dc_error *error) {
    return dc_parse_between(16, 32, text, field, error);
}

bool dc_parse_float_bits(const char *text, void *field, dc_error *error) {
    return dc_parse_between(8, 24, text, field, error);
}

bool dc_parse_samples(const char *text, void *field, dc_error *error) {
    return dc_parse_between(1, 64, text, field, error);
}
