/* The functions that the recorder follows, as in capture/preload/hook_list.h. The letters are:
 *
 *   surfaces  t target, n name, l level, L number of levels, f internal format, S samples,
 *             x y z offset, w h d size, F T format and type, p pixels, s their size in bytes,
 *             X Y corner in the framebuffer; N names, c their number
 *   clears    a mask or buffer, i draw buffer, p values, v stencil value, n framebuffer
 *   blits     r, n framebuffers to read and draw; X the first of eight coordinates; a mask, f
 * filter programs  n name, t stage, N sources, c their number, p binary, s its size */
#ifndef DC_CAPTURE_RECORDER_HOOK_LIST_H
#define DC_CAPTURE_RECORDER_HOOK_LIST_H

#include "capture/preload/hook_list.h"

/* clang-format off */
#define DC_IMAGE NULL, dc_record_image
#define DC_SUB_IMAGE NULL, dc_record_sub_image
#define DC_STORAGE NULL, dc_record_storage
#define DC_UPLOAD_HOOKS(X, d, size, offset) \
    X(glTexImage##d, DC_IMAGE, "tlf" size "-FTp") \
    X(glTextureImage##d##EXT, DC_IMAGE, "ntlf" size "-FTp") \
    DC_WITH_1(X, glCompressedTexImage##d, ARB, DC_IMAGE, "tlf" size "-sp") \
    X(glCompressedTextureImage##d##EXT, DC_IMAGE, "ntlf" size "-sp") \
    DC_WITH_1(X, glTexSubImage##d, EXT, DC_SUB_IMAGE, "tl" offset size "FTp") \
    X(glTextureSubImage##d, DC_SUB_IMAGE, "nl" offset size "FTp") \
    X(glTextureSubImage##d##EXT, DC_SUB_IMAGE, "ntl" offset size "FTp") \
    DC_WITH_1(X, glCompressedTexSubImage##d, ARB, DC_SUB_IMAGE, "tl" offset size "-sp") \
    X(glCompressedTextureSubImage##d, DC_SUB_IMAGE, "nl" offset size "-sp") \
    X(glCompressedTextureSubImage##d##EXT, DC_SUB_IMAGE, "ntl" offset size "-sp") \
    DC_WITH_1(X, glTexStorage##d, EXT, DC_STORAGE, "tLf" size) \
    X(glTextureStorage##d, DC_STORAGE, "nLf" size) \
    X(glTextureStorage##d##EXT, DC_STORAGE, "ntLf" size)

#define DC_COPY_IN NULL, dc_record_copy_from_framebuffer
#define DC_COPY_IN_HOOKS(X, d, offset, size) \
    DC_WITH_1(X, glCopyTexSubImage##d, EXT, DC_COPY_IN, "tl" offset "XY" size) \
    X(glCopyTextureSubImage##d, DC_COPY_IN, "nl" offset "XY" size) \
    X(glCopyTextureSubImage##d##EXT, DC_COPY_IN, "ntl" offset "XY" size)

#define DC_RENDERBUFFER NULL, dc_record_renderbuffer
#define DC_CLEAR_BUFFER NULL, dc_record_clear_buffer
#define DC_ANSWER dc_record_answer, NULL, ""
#define DC_BLIT NULL, dc_record_blit

/* Those that only the recorder stands in for. */
#define DC_RECORDER_OWN_HOOKS(X) \
    DC_UPLOAD_HOOKS(X, 1D, "w", "x") DC_UPLOAD_HOOKS(X, 2D, "wh", "xy") \
    DC_UPLOAD_HOOKS(X, 3D, "whd", "xyz") \
    X(glTexImage3DEXT, DC_IMAGE, "tlfwhd-FTp") X(glTexImage3DOES, DC_IMAGE, "tlfwhd-FTp") \
    X(glTexSubImage3DOES, DC_SUB_IMAGE, "tlxyzwhdFTp") \
    X(glTexImage2DMultisample, DC_STORAGE, "tSfwh") \
    X(glTexImage3DMultisample, DC_STORAGE, "tSfwhd") \
    X(glTexStorage2DMultisample, DC_STORAGE, "tSfwh") \
    DC_WITH_1(X, glTexStorage3DMultisample, OES, DC_STORAGE, "tSfwhd") \
    X(glTextureStorage2DMultisample, DC_STORAGE, "nSfwh") \
    X(glTextureStorage3DMultisample, DC_STORAGE, "nSfwhd") \
    DC_COPY_IN_HOOKS(X, 1D, "x", "w") DC_COPY_IN_HOOKS(X, 2D, "xy", "wh") \
    DC_COPY_IN_HOOKS(X, 3D, "xyz", "wh") \
    X(glCopyTexImage1D, DC_COPY_IN, "tlfXYw") X(glCopyTexImage2D, DC_COPY_IN, "tlfXYwh") \
    X(glCopyTextureImage2DEXT, DC_COPY_IN, "ntlfXYwh") \
    DC_WITH_1(X, glClearTexImage, EXT, NULL, dc_record_texture_clear, "nlFTp") \
    DC_WITH_1(X, glClearTexSubImage, EXT, NULL, dc_record_texture_clear, "nlxyzwhdFTp") \
    DC_WITH_2(X, glCopyImageSubData, EXT, OES, NULL, dc_record_copy, "") \
    DC_WITH_1(X, glGenerateMipmap, EXT, NULL, dc_record_mipmaps, "t") \
    X(glGenerateTextureMipmap, NULL, dc_record_mipmaps, "n") \
    X(glGenerateTextureMipmapEXT, NULL, dc_record_mipmaps, "nt") \
    DC_WITH_2(X, glTextureView, EXT, OES, NULL, dc_record_view, "ntv") \
    DC_WITH_1(X, glBindImageTexture, EXT, NULL, dc_record_image_binding, "-n---a") \
    X(glBindImageTextures, NULL, dc_record_image_binding, "-cN") \
    X(glEGLImageTargetTexture2DOES, NULL, dc_record_import, "t") \
    X(glEGLImageTargetTexStorageEXT, NULL, dc_record_import, "t") \
    DC_WITH_1(X, glDeleteTextures, EXT, NULL, dc_record_textures_deleted, "cN") \
    DC_WITH_1(X, glDeleteRenderbuffers, EXT, NULL, dc_record_renderbuffers_deleted, "cN") \
    DC_WITH_1(X, glRenderbufferStorage, EXT, DC_RENDERBUFFER, "-fwh") \
    DC_WITH_4(X, glRenderbufferStorageMultisample, EXT, ANGLE, NV, APPLE, DC_RENDERBUFFER, "-Sfwh") \
    DC_WITH_1(X, glNamedRenderbufferStorage, EXT, DC_RENDERBUFFER, "nfwh") \
    DC_WITH_1(X, glNamedRenderbufferStorageMultisample, EXT, DC_RENDERBUFFER, "nSfwh") \
    X(glClearBufferiv, DC_CLEAR_BUFFER, "aip") X(glClearBufferuiv, DC_CLEAR_BUFFER, "aip") \
    X(glClearBufferfi, DC_CLEAR_BUFFER, "aiv") \
    X(glClearNamedFramebufferfv, DC_CLEAR_BUFFER, "naip") \
    X(glClearNamedFramebufferiv, DC_CLEAR_BUFFER, "naip") \
    X(glClearNamedFramebufferuiv, DC_CLEAR_BUFFER, "naip") \
    X(glClearNamedFramebufferfi, DC_CLEAR_BUFFER, "naiv") \
    DC_WITH_2(X, glBlitFramebuffer, EXT, ANGLE, DC_BLIT, "X-------af") \
    X(glBlitFramebufferNV, DC_BLIT, "X-------af") \
    X(glBlitNamedFramebuffer, DC_BLIT, "rnX-------af") \
    X(glGetString, DC_ANSWER) X(glGetStringi, DC_ANSWER) X(glGetFloatv, DC_ANSWER) \
    X(glGetInteger64v, DC_ANSWER) \
    X(glEnd, NULL, NULL, "") \
    DC_WITH_1(X, glCompileShader, ARB, NULL, dc_record_compile, "n") \
    DC_WITH_1(X, glGetProgramBinary, OES, NULL, dc_record_binary_saved, "n-s-p")

/* Those that capture/preload/hook_list.h has too. Its draws are followed without being listed. */
#define DC_CURRENT NULL, dc_record_drawable
#define DC_RECORDER_SHARED_HOOKS(X) \
    X(glGetIntegerv, DC_ANSWER) \
    X(glClear, NULL, dc_record_clear, "a") X(glClearBufferfv, DC_CLEAR_BUFFER, "aip") \
    DC_WITH_1(X, glLinkProgram, ARB, dc_record_unlink, dc_record_link, "n") \
    DC_WITH_1(X, glProgramBinary, OES, dc_record_binary_offered, dc_record_binary_loaded, "n-ps") \
    DC_WITH_1(X, glCreateShaderProgramv, EXT, NULL, dc_record_stage_program, "tcN") \
    DC_WITH_1(X, glBeginConditionalRender, NV, NULL, dc_record_condition, "na") \
    DC_WITH_1(X, glEndConditionalRender, NV, NULL, dc_record_condition, "") \
    X(glXMakeCurrent, DC_CURRENT, "dw") X(glXMakeContextCurrent, DC_CURRENT, "dw") \
    X(glXMakeCurrentReadSGI, DC_CURRENT, "dw") X(eglMakeCurrent, DC_CURRENT, "dw") \
    X(OSMesaMakeCurrent, DC_CURRENT, "w--xy")
/* clang-format on */

#endif
