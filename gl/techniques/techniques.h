/* The techniques, each defined in the file of its name and listed in gl/technique.c. */
#ifndef DC_GL_TECHNIQUES_TECHNIQUES_H
#define DC_GL_TECHNIQUES_TECHNIQUES_H

#include "gl/job.h"

extern const dc_technique dc_attribute_technique;
extern const dc_technique dc_position_attribute_technique;
extern const dc_technique dc_uniform_technique;
extern const dc_technique dc_uniform_array_technique;
extern const dc_technique dc_uniform_block_technique;
extern const dc_technique dc_texture_buffer_technique;
extern const dc_technique dc_storage_buffer_technique;
extern const dc_technique dc_indirect_technique;
extern const dc_technique dc_split_parts_technique;
extern const dc_technique dc_pseudo_technique;
extern const dc_technique dc_merged_technique;
extern const dc_technique dc_fixed_function_technique;
extern const dc_technique dc_es2_technique;
extern const dc_technique dc_es3_technique;

#endif
