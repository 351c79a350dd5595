/* The inputs of a call with a program, by that program's names. */
#include "compare/manifest/shaded.h"

#include "base/memory.h"
#include "ref/isa.h"
#include "scene/roles.h"

#include <stdlib.h>
#include <string.h>

static uint32_t feeds_of(uint32_t stages, uint32_t affects) {
    return (affects & DC_AFFECTS_POSITION ? DC_FEEDS_POSITIONS : 0U) |
           (stages >> DC_STAGE_VERTEX & 1 && affects & DC_AFFECTS_FRAGMENTS ? DC_FEEDS_VARYINGS
                                                                            : 0U) |
           (stages >> DC_STAGE_FRAGMENT & 1 ? DC_FEEDS_FRAGMENTS : 0U);
}

static dc_value_form form_of(dc_scalar scalar) {
    return scalar == DC_SCALAR_FLOAT ? DC_VALUES_FLOAT : DC_VALUES_INT;
}

static void list_attributes(const dc_shaded_listing *shaded) {
    for (uint32_t i = 0; i < shaded->ir->input_count; i++) {
        const dc_shader_variable *input = &shaded->ir->inputs[i];
        dc_slot slots[DC_SLOT_COUNT] = {0};
        for (uint32_t column = 0; column < dc_input_columns(input); column++) {
            slots[column] = dc_slot_of_input(shaded->work->draw->shading, i, column);
        }
        dc_list_attribute(shaded->work, input->name, feeds_of(input->stages, input->affects), slots,
                          dc_input_columns(input), input->rows);
    }
}

static void list_uniforms(const dc_shaded_listing *shaded) {
    for (uint32_t i = 0; i < shaded->ir->uniform_count; i++) {
        const dc_shader_variable *uniform = &shaded->ir->uniforms[i];
        const dc_manifest_input input = {.kind = DC_CAUSE_UNIFORM,
                                         .feeds = feeds_of(uniform->stages, uniform->affects),
                                         .form = form_of(uniform->scalar),
                                         .width = uniform->rows * uniform->columns,
                                         .offset = DC_NO_OFFSET};
        if (shaded->program->untraced[i]) {
            dc_list_input(shaded->work, input, uniform->name,
                          shaded->bindings.uniforms + uniform->first,
                          sizeof(uint32_t) * input.width * uniform->length);
        }
    }
}

/* Whole buffers have their digests already, and a range of one is known by that. */
static uint64_t block_digest(const dc_shaded_listing *shaded, uint32_t index) {
    const dc_buffer_range *range = &shaded->work->draw->shading->blocks[index];
    const dc_bound_block block = shaded->bindings.blocks[index];
    return block.size <= DC_MOST_KEPT_BYTES
               ? dc_hash(0, block.bytes, block.size)
               : dc_mix(shaded->work->buffer_digests[range->buffer], range->offset);
}

static dc_manifest_input block_input(const dc_shaded_listing *shaded, uint32_t index) {
    const dc_listing *work = shaded->work;
    const dc_buffer_range *range = &work->draw->shading->blocks[index];
    char layout[64];
    snprintf(layout, sizeof layout, "offset=%llu\n", (unsigned long long)range->offset);
    return (dc_manifest_input){.source = range->buffer < work->scene->buffer_count
                                             ? work->buffer_digests[range->buffer]
                                             : 0,
                               .kind = DC_CAUSE_BUFFER,
                               .form = DC_VALUES_UNKNOWN,
                               .layout = dc_blobs_add_string(work->blobs, layout),
                               .offset = (uint32_t)range->offset};
}

static void list_blocks(const dc_shaded_listing *shaded) {
    const dc_ir *ir = shaded->ir;
    for (uint32_t i = 0; i < ir->block_count; i++) {
        if (shaded->program->untraced[ir->uniform_count + i]) {
            const dc_bound_block block = shaded->bindings.blocks[i];
            dc_manifest_input input = block_input(shaded, i);
            input.digest = block_digest(shaded, i);
            input.feeds = feeds_of(ir->blocks[i].stages, ir->blocks[i].affects);
            input.width = block.size % 16 ? 1 : 4;
            input.stride = 4 * input.width;
            dc_list_input(shaded->work, input, ir->blocks[i].name, block.bytes, block.size);
        }
    }
}

static dc_manifest_input texture_input(const dc_shaded_listing *shaded, uint32_t index) {
    dc_listing *work = shaded->work;
    const dc_sampling *sampling = &work->draw->shading->samplings[index];
    const dc_blob layout = dc_list_sampling(work, sampling);
    const dc_bytes settings = dc_blob_bytes(work->blobs, layout);
    const uint64_t source = dc_sampled_digest(work, sampling->surface);
    return (dc_manifest_input){.digest = dc_hash(source, settings.data, settings.size),
                               .source = source,
                               .kind = DC_CAUSE_TEXTURE,
                               .form = form_of(shaded->ir->samplers[index].scalar),
                               .layout = layout,
                               .offset = DC_NO_OFFSET};
}

/* The vertex shader is run on what the frame left in its textures. That is what a call read, unless
 * they were written after it. */
static void list_textures(const dc_shaded_listing *shaded) {
    const dc_ir *ir = shaded->ir;
    dc_listing *work = shaded->work;
    for (uint32_t i = 0; i < ir->sampler_count; i++) {
        const uint32_t surface = work->draw->shading->samplings[i].surface;
        dc_manifest_input input = texture_input(shaded, i);
        input.feeds = feeds_of(ir->samplers[i].stages, ir->samplers[i].affects);
        char role[96] = "no texture";
        if (surface != DC_NO_SURFACE) {
            const dc_surface *own = &work->scene->passes->surfaces[surface];
            snprintf(role, sizeof role, "a %ux%u %s %s", own->levels[0].width,
                     own->levels[0].height, own->format->name,
                     work->surfaces[surface].drawn ? "image that the frame draws" : "texture");
        }
        input.form = DC_VALUES_TEXT;
        if (shaded->program->untraced[ir->uniform_count + ir->block_count + i] ||
            (surface != DC_NO_SURFACE && work->surfaces[surface].last_write > work->action)) {
            dc_list_input(work, input, ir->samplers[i].name, role, strlen(role));
        }
    }
}

static const char *member_of(const dc_shaded_listing *shaded, size_t index, dc_scalar *scalar) {
    const dc_traced_read *read = &shaded->program->reads[index];
    return read->operation == DC_OP_BLOCK
               ? dc_block_member(shaded->ir, read->resource, shaded->read_addresses[index], scalar)
               : "";
}

/* The end of the reads that make one input with this one. */
static size_t end_of_input(const dc_shaded_listing *shaded, size_t first) {
    const dc_traced_read *reads = shaded->program->reads;
    dc_scalar scalar;
    const char *member = member_of(shaded, first, &scalar);
    size_t end = first + 1;
    while (end < shaded->program->read_count &&
           !memcmp(&reads[first], &reads[end], offsetof(dc_traced_read, address)) &&
           !strcmp(member, member_of(shaded, end, &scalar))) {
        end++;
    }
    return end;
}

/* `scale` turns an address into bytes. */
static void find_offsets(const dc_shaded_listing *shaded, size_t read, uint32_t count,
                         uint32_t scale, dc_manifest_input *input) {
    const size_t step = shaded->program->read_count;
    uint32_t *offsets = dc_listing_words(shaded->work, count);
    bool regular = true;
    for (uint32_t i = 0; offsets && i < count; i++) {
        offsets[i] = input->offset + scale * shaded->read_addresses[i * step + read];
        regular &= i < 2 || offsets[i] - offsets[i - 1] == offsets[1] - offsets[0];
    }
    if (offsets) {
        input->offset = offsets[0];
        input->stride = count > 1 ? offsets[1] - offsets[0] : 0;
        input->offsets =
            regular ? 0 : dc_blobs_add(shaded->work->blobs, offsets, sizeof *offsets * count);
    }
}

static void list_reads(const dc_shaded_listing *shaded, size_t first, size_t end) {
    dc_listing *work = shaded->work;
    const dc_ir *ir = shaded->ir;
    const dc_traced_read *read = &shaded->program->reads[first];
    const uint32_t count = read->per_instance ? work->call->instance_count : 1;
    dc_manifest_input input = {.kind = DC_CAUSE_UNIFORM, .offset = DC_NO_OFFSET};
    const char *name;
    if (read->operation == DC_OP_BLOCK) {
        dc_scalar scalar = DC_SCALAR_FLOAT;
        name = ir->blocks[read->resource].name;
        input = block_input(shaded, read->resource);
        input.member = dc_blobs_add_string(work->blobs, member_of(shaded, first, &scalar));
        input.form = form_of(scalar);
        find_offsets(shaded, first, count, 1, &input);
    } else if (read->operation == DC_OP_TEXEL) {
        const uint32_t surface = work->draw->shading->samplings[read->resource].surface;
        name = ir->samplers[read->resource].name;
        input = texture_input(shaded, read->resource);
        input.digest = 0;
        if (ir->samplers[read->resource].kind == DC_SURFACE_BUFFER && surface != DC_NO_SURFACE) {
            input.offset = 0;
            find_offsets(shaded, first, count,
                         work->scene->passes->surfaces[surface].format->block_bytes, &input);
        }
    } else {
        name = ir->uniforms[read->resource].name;
        input.form = form_of(ir->uniforms[read->resource].scalar);
    }
    input.scope = read->per_instance ? DC_SCOPE_INSTANCE : DC_SCOPE_CALL;
    input.width = (uint32_t)(end - first);
    for (size_t i = first; i < end; i++) {
        input.feeds |= shaded->program->reads[i].feeds;
    }
    uint32_t *words = dc_listing_words(work, (size_t)count * input.width);
    for (size_t i = 0; words && i < count; i++) {
        memcpy(words + i * input.width,
               shaded->read_words + i * shaded->program->read_count + first,
               input.width * sizeof *words);
    }
    dc_list_input(work, input, name, words, words ? sizeof *words * count * input.width : 0);
}

static void list_shader(const dc_shaded_listing *shaded, dc_stage stage) {
    dc_listing *work = shaded->work;
    dc_blob *listed = &shaded->program->shaders[stage];
    if (*listed &&
        DC_RESERVE(work->inputs, work->input_capacity, work->input_count + 1, work->error)) {
        work->inputs[work->input_count++] = *listed;
        return;
    }
    const dc_program_text *program = &shaded->ir->text;
    const char *name = "no shader";
    dc_text text = {0};
    for (uint32_t i = 0; i < program->shader_count; i++) {
        if (program->shaders[i].stage == stage) {
            name = text.size ? name : program->shaders[i].name;
            dc_text_append(&text, program->shaders[i].text, strlen(program->shaders[i].text));
        }
    }
    const dc_manifest_input input = {.kind = DC_CAUSE_SHADER,
                                     .feeds = stage == DC_STAGE_VERTEX ? DC_FEEDS_VERTICES
                                                                       : DC_FEEDS_FRAGMENTS,
                                     .form = DC_VALUES_TEXT};
    dc_list_input(work, input, name, text.data, text.size);
    work->blobs->failed |= text.failed;
    *listed = work->blobs->failed ? 0 : work->inputs[work->input_count - 1];
    free(text.data);
}

static uint64_t fragment_digest(const dc_shaded_listing *shaded) {
    const dc_fingerprint *print = &shaded->program->prints[DC_STAGE_FRAGMENT];
    const dc_ir *ir = shaded->ir;
    const dc_stage_code *code = &ir->code->stages[DC_STAGE_FRAGMENT];
    uint64_t digest =
        dc_mix(print->code, dc_hash(0, code->table, code->table_size * sizeof(uint32_t)));
    bool indexes_uniforms = false;
    for (const dc_value *leaf = print->leaves; leaf < print->leaves + print->leaf_count; leaf++) {
        const dc_instruction *read = &code->instructions[*leaf];
        if (read->operation == DC_OP_LITERAL || dc_is_fixed_read(code, *leaf)) {
            digest = dc_mix(digest, dc_fixed_word(shaded, DC_STAGE_FRAGMENT, *leaf));
        } else if (dc_is_lookup(read->operation)) {
            digest = dc_mix(digest,
                            texture_input(shaded, code->lookups[read->immediate].sampler).digest);
        } else if (read->operation == DC_OP_UNIFORM) {
            digest = dc_mix(digest, read->immediate);
            indexes_uniforms = true;
        } else {
            digest = dc_mix(digest, block_digest(shaded, read->immediate));
        }
    }
    for (uint32_t i = 0; indexes_uniforms && i < ir->uniform_count; i++) {
        const dc_shader_variable *uniform = &ir->uniforms[i];
        if (uniform->stages >> DC_STAGE_FRAGMENT & 1) {
            digest = dc_hash(digest, shaded->bindings.uniforms + uniform->first,
                             sizeof(uint32_t) * uniform->rows * uniform->columns * uniform->length);
        }
    }
    return digest;
}

static void list_inputs(const dc_shaded_listing *shaded) {
    list_attributes(shaded);
    for (size_t first = 0, end; first < shaded->program->read_count; first = end) {
        end = end_of_input(shaded, first);
        list_reads(shaded, first, end);
    }
    list_uniforms(shaded);
    list_blocks(shaded);
    list_textures(shaded);
    dc_manifest_call *call = shaded->work->call;
    for (dc_stage stage = 0; stage < DC_STAGE_COUNT; stage++) {
        list_shader(shaded, stage);
        call->code[stage] = shaded->program->prints[stage].code;
        call->literals[stage] = shaded->program->prints[stage].literals;
    }
    call->fragments = fragment_digest(shaded);
}

bool dc_list_shaded_call(dc_listing *work) {
    const dc_shading *shading = work->draw->shading;
    const dc_ir *ir = shading->ir;
    dc_shaded_listing shaded = {.work = work,
                                .ir = ir,
                                .program = dc_listed_programs_find(&work->programs, shading,
                                                                   dc_mesh_slots(work->draw),
                                                                   work->error)};
    if (!shaded.program) {
        return false;
    }
    const size_t reads = work->call->instance_count * shaded.program->read_count;
    dc_bound_block *blocks = dc_allocate(ir->block_count + 1, sizeof *blocks, work->error);
    dc_texture_view *views = dc_allocate(ir->sampler_count + 1, sizeof *views, work->error);
    shaded.read_words = dc_allocate(2 * reads + 1, sizeof(uint32_t), work->error);
    bool ok = blocks && views && shaded.read_words;
    if (ok) {
        shaded.read_addresses = shaded.read_words + reads;
        shaded.bindings =
            dc_bind_draw(work->scene, dc_renderer_storages(work->renderer), shading, blocks, views);
        shaded.bindings.target_height = work->target_size[1];
        shaded.bindings.samples = work->samples;
        dc_bind_part(&shaded.bindings, work->draw, work->part);
        ok = dc_shade_instances(&shaded);
    }
    if (ok) {
        list_inputs(&shaded);
    }
    free(blocks);
    free(views);
    free(shaded.read_words);
    return ok;
}
