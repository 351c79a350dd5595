/* The options that say what is known of whoever drew an image. */
#ifndef DC_CLI_PRECISION_H
#define DC_CLI_PRECISION_H

#include "cli/options.h"
#include "compare/verdict.h"

/* All into a uint32_t. */
dc_option_parser dc_parse_subpixel_bits, dc_parse_depth_bits, dc_parse_float_bits, dc_parse_samples;

/* Rows for a table of options, whose settings have a dc_verdict_options named `verdict`. */
// clang-format off
#define DC_PRECISION_OPTIONS \
    {"subpixel-bits", "N", dc_parse_subpixel_bits, DC_FIELD(verdict.precision.subpixel_bits), \
     "the driver's GL_SUBPIXEL_BITS (default: 4, the least that GL allows)"}, \
    {"subtexel-bits", "N", dc_parse_subpixel_bits, DC_FIELD(verdict.precision.subtexel_bits), \
     "of a place within a texel (default: 4, the least that Khronos's tests accept)"}, \
    {"depth-bits", "N", dc_parse_depth_bits, DC_FIELD(verdict.precision.depth_bits), \
     "of its depth buffer (default: 24; an image that needs fewer is not judged)"}, \
    {"vertex-bits", "N", dc_parse_float_bits, DC_FIELD(verdict.precision.vertex_float_bits), \
     "significant bits of vertex shader arithmetic: 16 for ES 2's highp"}, \
    {"fragment-bits", "N", dc_parse_float_bits, DC_FIELD(verdict.precision.fragment_float_bits), \
     "likewise for fragment shaders: 10 for mediump"}, \
    {"samples", "N", dc_parse_samples, DC_FIELD(verdict.precision.samples), \
     "the image was resolved from N samples a pixel"}, \
    {"srgb", NULL, dc_parse_flag, DC_FIELD(verdict.precision.srgb), \
     "the framebuffer encoded its colours as sRGB"}, \
    {"coverage", NULL, dc_parse_flag, DC_FIELD(verdict.coverage_only), \
     "judge only where geometry is, for a program with its own shading"}
// clang-format on

#endif
