/* The GL functions that a script can call, as X(name, arguments). A letter is an argument's type:
 * U is GLuint or GLenum, I is GLint, B is GLboolean, S is GLintptr or GLsizeiptr, P a pointer. */
#ifndef DC_CONFORM_SCRIPT_CALLS_H
#define DC_CONFORM_SCRIPT_CALLS_H

/* clang-format off */
#define DC_SCRIPT_CALLS(X) \
    X(BindBuffer, (U(0), U(1))) \
    X(BindBufferBase, (U(0), U(1), U(2))) \
    X(BindBufferRange, (U(0), U(1), U(2), S(3), S(4))) \
    X(BindTexture, (U(0), U(1))) \
    X(BindVertexArray, (U(0))) \
    X(BindVertexBuffer, (U(0), U(1), S(2), I(3))) \
    X(BindVertexBuffers, (U(0), I(1), P(2), P(3), P(4))) \
    X(BufferData, (U(0), S(1), P(2), U(3))) \
    X(BufferStorage, (U(0), S(1), P(2), U(3))) \
    X(BufferSubData, (U(0), S(1), S(2), P(3))) \
    X(Clear, (U(0))) \
    X(ColorPointer, (I(0), U(1), I(2), P(3))) \
    X(CopyBufferSubData, (U(0), U(1), S(2), S(3), S(4))) \
    X(DeleteBuffers, (I(0), P(1))) \
    X(DeleteTextures, (I(0), P(1))) \
    X(DeleteVertexArrays, (I(0), P(1))) \
    X(Disable, (U(0))) \
    X(DisableClientState, (U(0))) \
    X(DisableVertexArrayAttrib, (U(0), U(1))) \
    X(DisableVertexAttribArray, (U(0))) \
    X(DrawArrays, (U(0), I(1), I(2))) \
    X(DrawArraysIndirect, (U(0), P(1))) \
    X(DrawArraysInstanced, (U(0), I(1), I(2), I(3))) \
    X(DrawArraysInstancedBaseInstance, (U(0), I(1), I(2), I(3), U(4))) \
    X(DrawElements, (U(0), I(1), U(2), P(3))) \
    X(DrawElementsBaseVertex, (U(0), I(1), U(2), P(3), I(4))) \
    X(DrawElementsIndirect, (U(0), U(1), P(2))) \
    X(DrawElementsInstanced, (U(0), I(1), U(2), P(3), I(4))) \
    X(DrawElementsInstancedBaseInstance, (U(0), I(1), U(2), P(3), I(4), U(5))) \
    X(DrawElementsInstancedBaseVertex, (U(0), I(1), U(2), P(3), I(4), I(5))) \
    X(DrawElementsInstancedBaseVertexBaseInstance, (U(0), I(1), U(2), P(3), I(4), I(5), U(6))) \
    X(DrawRangeElements, (U(0), U(1), U(2), I(3), U(4), P(5))) \
    X(DrawRangeElementsBaseVertex, (U(0), U(1), U(2), I(3), U(4), P(5), I(6))) \
    X(Enable, (U(0))) \
    X(EnableClientState, (U(0))) \
    X(EnableVertexArrayAttrib, (U(0), U(1))) \
    X(EnableVertexAttribArray, (U(0))) \
    X(Finish, ()) \
    X(Flush, ()) \
    X(FlushMappedBufferRange, (U(0), S(1), S(2))) \
    X(GenBuffers, (I(0), P(1))) \
    X(GenTextures, (I(0), P(1))) \
    X(GenVertexArrays, (I(0), P(1))) \
    X(LoadMatrixf, (P(0))) \
    X(MultiDrawArrays, (U(0), P(1), P(2), I(3))) \
    X(MultiDrawArraysIndirect, (U(0), P(1), I(2), I(3))) \
    X(MultiDrawArraysIndirectCount, (U(0), P(1), S(2), I(3), I(4))) \
    X(MultiDrawElements, (U(0), P(1), U(2), P(3), I(4))) \
    X(MultiDrawElementsBaseVertex, (U(0), P(1), U(2), P(3), I(4), P(5))) \
    X(MultiDrawElementsIndirect, (U(0), U(1), P(2), I(3), I(4))) \
    X(MultiDrawElementsIndirectCount, (U(0), U(1), P(2), S(3), I(4), I(5))) \
    X(PrimitiveRestartIndex, (U(0))) \
    X(ReadPixels, (I(0), I(1), I(2), I(3), U(4), U(5), P(6))) \
    X(TexBuffer, (U(0), U(1), U(2))) \
    X(TexBufferRange, (U(0), U(1), U(2), S(3), S(4))) \
    X(TexImage2D, (U(0), I(1), I(2), I(3), I(4), I(5), U(6), U(7), P(8))) \
    X(TexParameteri, (U(0), U(1), I(2))) \
    X(Uniform4fv, (I(0), I(1), P(2))) \
    X(UnmapBuffer, (U(0))) \
    X(UseProgram, (U(0))) \
    X(VertexArrayAttribBinding, (U(0), U(1), U(2))) \
    X(VertexArrayAttribFormat, (U(0), U(1), I(2), U(3), B(4), U(5))) \
    X(VertexArrayAttribIFormat, (U(0), U(1), I(2), U(3), U(4))) \
    X(VertexArrayBindingDivisor, (U(0), U(1), U(2))) \
    X(VertexArrayVertexBuffer, (U(0), U(1), U(2), S(3), I(4))) \
    X(VertexAttrib4fv, (U(0), P(1))) \
    X(VertexAttribBinding, (U(0), U(1))) \
    X(VertexAttribDivisor, (U(0), U(1))) \
    X(VertexAttribFormat, (U(0), I(1), U(2), B(3), U(4))) \
    X(VertexAttribIFormat, (U(0), I(1), U(2), U(3))) \
    X(VertexAttribIPointer, (U(0), I(1), U(2), I(3), P(4))) \
    X(VertexAttribLPointer, (U(0), I(1), U(2), I(3), P(4))) \
    X(VertexAttribPointer, (U(0), I(1), U(2), B(3), I(4), P(5))) \
    X(VertexBindingDivisor, (U(0), U(1))) \
    X(VertexPointer, (I(0), U(1), I(2), P(3)))
/* clang-format on */

typedef enum dc_call_id {
#define DC_CALL_ID(name, arguments) DC_CALL_##name,
    DC_SCRIPT_CALLS(DC_CALL_ID)
#undef DC_CALL_ID
    /* Before glMapBufferRange's own arguments comes the variable that gets its result. */
    DC_CALL_MapBufferRange,
    DC_CALL_memcpy,
    DC_CALL_COUNT
} dc_call_id;

#endif
