/* The options that say what is known of whoever drew an image. */
#ifndef DC_CLI_PRECISION_H
#define DC_CLI_PRECISION_H

#include "cli/options.h"
#include "compare/verdict.h"

/* All into a uint32_t. */
dc_option_parser dc_parse_subpixel_bits, dc_parse_depth_bits, dc_parse_float_bits, dc_parse_samples;

/* Rows for a table of options, whose settings have a dc_verdict_options named `verdict`. */
// clang-format off
#define DC_PRECISION_OPTIONS(settings) \
    {"subpixel-bits", "N", dc_parse_subpixel_bits, \
     offsetof(settings, verdict.precision.subpixel_bits), \
     "the driver's GL_SUBPIXEL_BITS (default: 4, the least that GL allows)", 0}, \
    {"depth-bits", "N", dc_parse_depth_bits, offsetof(settings, verdict.precision.depth_bits), \
     "of its depth buffer (default: 16)", 0}, \
    {"vertex-bits", "N", dc_parse_float_bits, \
     offsetof(settings, verdict.precision.vertex_float_bits), \
     "significant bits of vertex shader arithmetic: 16 for ES 2's highp", 0}, \
    {"fragment-bits", "N", dc_parse_float_bits, \
     offsetof(settings, verdict.precision.fragment_float_bits), \
     "likewise for fragment shaders: 10 for mediump", 0}, \
    {"samples", "N", dc_parse_samples, offsetof(settings, verdict.precision.samples), \
     "the image was resolved from N samples a pixel", 0}, \
    {"srgb", NULL, dc_parse_flag, offsetof(settings, verdict.precision.srgb), \
     "the framebuffer encoded its colours as sRGB", 0}, \
    {"coverage", NULL, dc_parse_flag, offsetof(settings, verdict.coverage_only), \
     "judge only where geometry is, for a program with its own shading", 0}
// clang-format on

#endif
