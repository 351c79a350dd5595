#include "capture/preload/message.h"

#include <stdio.h>

static void GLAPIENTRY keep_first_error(GLenum source, GLenum type, GLuint id, GLenum severity,
                                        GLsizei length, const GLchar *text, const void *user) {
    char *message = (char *)(uintptr_t)user;
    (void)source, (void)id, (void)severity;
    if (type == GL_DEBUG_TYPE_ERROR && !message[0]) {
        snprintf(message, DC_MESSAGE_BYTES, "%.*s", length, text);
    }
}

static bool may_repeat(const dc_hooked_call *call) {
    const dc_context *context = call->context;
    return context->has_debug_output && context->queries.DebugMessageCallback &&
           call->error != GL_OUT_OF_MEMORY && call->error != GL_CONTEXT_LOST &&
           !(context->gl.compatibility && dc_gl_integer(&context->gl, GL_LIST_INDEX));
}

void dc_driver_message(const dc_hooked_call *call, char message[DC_MESSAGE_BYTES]) {
    dc_context *context = call->context;
    const dc_gl *gl = &context->gl;
    const dc_queries *queries = &context->queries;
    message[0] = '\0';
    dc_context_begin_quiet(context);
    if (!may_repeat(call)) {
        return;
    }
    void *callback = NULL, *user = NULL;
    queries->GetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &callback);
    queries->GetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &user);
    const bool synchronous = gl->IsEnabled(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    /* A group of our own keeps the program's choice of messages. */
    queries->PushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 0, 0, "");
    if (dc_context_failed(context)) {
        return;
    }
    queries->DebugMessageControl(GL_DONT_CARE, GL_DEBUG_TYPE_ERROR, GL_DONT_CARE, 0, NULL, GL_TRUE);
    queries->DebugMessageCallback(keep_first_error, message);
    gl->Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    gl->Enable(GL_DEBUG_OUTPUT);
    dc_hook_invoke(call);
    gl->Disable(GL_DEBUG_OUTPUT);
    if (!synchronous) {
        gl->Disable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    }
    queries->DebugMessageCallback((GLDEBUGPROC)callback, user);
    queries->PopDebugGroup();
    dc_context_failed(context);
}
