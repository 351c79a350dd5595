#include "capture/preload/checks.h"

#include <fnmatch.h>

/* The first that matches counts. glEnable and glTexParameter are left out: what they refuse is a
 * feature that the context lacks, and programs try those on purpose. */
static const dc_error_check checks[] = {
    {"glUseProgramStages*", "-i", DC_SUBJECT_PROGRAM},
    {"glUseProgram*", "", DC_SUBJECT_PROGRAM},
    {"glBindVertexArray*", "", DC_SUBJECT_ARRAY_IN_USE},

    {"glVertexAttrib*Pointer*", "i", DC_SUBJECT_ATTRIBUTE},
    {"glVertexAttrib*Format", "i", DC_SUBJECT_ATTRIBUTE},
    {"glVertexAttribDivisor*", "i", DC_SUBJECT_ATTRIBUTE},
    {"glVertexAttribBinding", "i", DC_SUBJECT_ATTRIBUTE},
    {"glEnableVertexAttribArray*", "i", DC_SUBJECT_ATTRIBUTE},
    {"glEnableVertexArrayAttrib*", "ni", DC_SUBJECT_ATTRIBUTE},
    {"glVertexArrayVertexAttrib*OffsetEXT", "n-i", DC_SUBJECT_ATTRIBUTE},
    {"glVertexArray*Attrib*Format*", "ni", DC_SUBJECT_ATTRIBUTE},
    {"glVertexArray*Attrib*", "ni", DC_SUBJECT_ATTRIBUTE},
    {"glBindVertexBuffer*", "i", DC_SUBJECT_VERTEX_BINDING},
    {"glVertexBindingDivisor", "i", DC_SUBJECT_VERTEX_BINDING},
    {"glVertexArray*VertexBuffer*", "ni", DC_SUBJECT_VERTEX_BINDING},
    {"glVertexArray*BindingDivisor*", "ni", DC_SUBJECT_VERTEX_BINDING},
    {"glVertexArrayElementBuffer", "n", DC_SUBJECT_VERTEX_BINDING},
    {"glVertexPointer*", "", DC_SUBJECT_VERTEX_BINDING},
    {"glNormalPointer*", "", DC_SUBJECT_VERTEX_BINDING},
    {"glColorPointer*", "", DC_SUBJECT_VERTEX_BINDING},
    {"glTexCoordPointer*", "", DC_SUBJECT_VERTEX_BINDING},

    {"glBufferData*", "tw", DC_SUBJECT_BUFFER},
    {"glBufferStorage*", "tw", DC_SUBJECT_BUFFER},
    {"glNamedBufferData*", "nw", DC_SUBJECT_BUFFER},
    {"glNamedBufferStorage*", "nw", DC_SUBJECT_BUFFER},
    {"glBufferSubData*", "ti", DC_SUBJECT_BUFFER},
    {"glNamedBufferSubData*", "ni", DC_SUBJECT_BUFFER},
    {"glCopyBufferSubData*", "-t-i", DC_SUBJECT_BUFFER},
    {"glCopyNamedBufferSubData", "-n-i", DC_SUBJECT_BUFFER},
    {"glMapBufferRange*", "ti", DC_SUBJECT_BUFFER},
    {"glMapNamedBufferRange*", "ni", DC_SUBJECT_BUFFER},
    {"glMapBuffer*", "t", DC_SUBJECT_BUFFER},
    {"glMapNamedBuffer*", "n", DC_SUBJECT_BUFFER},
    {"glFlushMappedBufferRange*", "ti", DC_SUBJECT_BUFFER},
    {"glFlushMappedNamedBufferRange*", "ni", DC_SUBJECT_BUFFER},
    {"glClearBuffer*Data", "t", DC_SUBJECT_BUFFER},
    {"glClearNamedBuffer*Data*", "n", DC_SUBJECT_BUFFER},
    {"glBindBuffer[BR]a*", "ti", DC_SUBJECT_BLOCK_BINDING},
    {"glBindBuffers*", "ti", DC_SUBJECT_BLOCK_BINDING},

    {"glUniform[1-4M]*", "i", DC_SUBJECT_UNIFORM},
    {"glProgramUniform*", "ni", DC_SUBJECT_UNIFORM},

    {"gl*TexImage[123]D*", "ti", DC_SUBJECT_TEXTURE},
    {"gl*TexSubImage[123]D*", "ti", DC_SUBJECT_TEXTURE},
    {"gl*TextureSubImage[123]D", "ni", DC_SUBJECT_TEXTURE},
    {"glTexStorage*", "tw", DC_SUBJECT_TEXTURE},
    {"glTextureStorage[123]D", "nw", DC_SUBJECT_TEXTURE},
    {"glTexBuffer*", "tw", DC_SUBJECT_TEXTURE},
    {"glTextureBuffer*", "nw", DC_SUBJECT_TEXTURE},

    {"glBindBuffer", "t", DC_SUBJECT_BINDING},
    {"glBindBufferARB", "t", DC_SUBJECT_BINDING},
    {"glBindFramebuffer*", "", DC_SUBJECT_BINDING},
    {"glBindProgramPipeline*", "", DC_SUBJECT_BINDING},
    {"glBindTexture", "t", DC_SUBJECT_BINDING},
    {"glBindTextureUnit", "i", DC_SUBJECT_BINDING},
    {"glBindSampler", "i", DC_SUBJECT_BINDING},
    {"glViewport*", "", DC_SUBJECT_SETTING},
    {"glScissor", "", DC_SUBJECT_SETTING},
    {"glCullFace", "", DC_SUBJECT_SETTING},
    {"glFrontFace", "", DC_SUBJECT_SETTING},
    {"glDepthFunc", "", DC_SUBJECT_SETTING},
    {"glBlendFunc*", "", DC_SUBJECT_SETTING},
    {"glBlendEquation*", "", DC_SUBJECT_SETTING},
    {"glDrawBuffers", "", DC_SUBJECT_SETTING},
    {"glClear", "", DC_SUBJECT_ACTION},
    {"glClearBuffer[fiu]*", "", DC_SUBJECT_ACTION},
    {"glBlit*Framebuffer*", "", DC_SUBJECT_ACTION},
    {"glGenerate*Mipmap*", "", DC_SUBJECT_ACTION},
    {"glDispatchCompute*", "", DC_SUBJECT_ACTION},
    {"glBeginTransformFeedback*", "", DC_SUBJECT_ACTION},
    {"*", "", DC_SUBJECT_NONE},
};

const dc_error_check *dc_check_for(const dc_hook *hook) {
    static const dc_error_check draw = {"", "", DC_SUBJECT_DRAW};
    if (hook->before == dc_on_draw || hook->before == dc_on_opaque_draw) {
        return &draw;
    }
    const dc_error_check *check = checks;
    while (fnmatch(check->pattern, hook->name, 0) != 0) {
        check++;
    }
    return check;
}
