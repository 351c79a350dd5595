#include "results/runner/child.h"

#include "base/clock.h"
#include "base/memory.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A process that is stuck in a kernel driver outlives SIGKILL, and is then left behind. */
#define SECONDS_TO_DIE 5.0

bool dc_child_start(dc_child *process, dc_child_main *run, void *argument, dc_error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return dc_fail(error, "cannot start a worker: %s", strerror(errno));
    }
    /* Where it is ignored, waitpid cannot tell how a child ended. */
    signal(SIGCHLD, SIG_DFL);
    fflush(NULL);
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        if (getppid() == parent) {
            run(argument, ends[1]);
        }
        /* For good, even if a stuck child of this one still has it open. */
        shutdown(ends[1], SHUT_RDWR);
        _exit(0);
    }
    if (child < 0) {
        dc_error_set(error, "cannot start a worker: %s", strerror(errno));
        close(ends[0]);
    } else {
        *process = (dc_child){child, ends[0]};
    }
    close(ends[1]);
    return child > 0;
}

static bool wait_for(int channel, short events, double deadline) {
    const double longest_poll = 3600;
    for (;;) {
        const double left = fmin(fmax(deadline - dc_clock(), 0), longest_poll);
        struct pollfd watched = {.fd = channel, .events = events};
        if (poll(&watched, 1, (int)ceil(left * 1000)) > 0) {
            return true;
        }
        if (left == 0) {
            return false;
        }
    }
}

int dc_child_end(dc_child *process, double seconds) {
    int status = 0;
    if (process->id) {
        shutdown(process->channel, SHUT_WR);
        wait_for(process->channel, POLLRDHUP, dc_clock() + seconds);
        kill(process->id, SIGKILL);
        const bool gone = wait_for(process->channel, POLLRDHUP, dc_clock() + SECONDS_TO_DIE);
        waitpid(process->id, &status, gone ? 0 : WNOHANG);
        close(process->channel);
        *process = (dc_child){0};
    }
    return status;
}

static bool send_all(int channel, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t count = send(channel, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) {
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool send_frame(int channel, const char *data, size_t size) {
    return send_all(channel, &size, sizeof size) && send_all(channel, data, size);
}

/* The JSON has null for each attachment, and their frames follow it in its order. */
bool dc_channel_send(int channel, json_t *message) {
    json_t *attachments = json_incref(json_object_get(message, "attachments"));
    json_t *names = attachments ? json_object() : NULL;
    bool ok = !attachments || json_object_set_new(message, "attachments", names) == 0;
    const char *name;
    json_t *bytes;
    json_object_foreach(attachments, name, bytes) {
        ok = ok && json_object_set_new(names, name, json_null()) == 0;
    }
    char *text = message && ok ? json_dumps(message, JSON_COMPACT) : NULL;
    ok = text && send_frame(channel, text, strlen(text));
    json_object_foreach(attachments, name, bytes) {
        ok = ok && send_frame(channel, json_string_value(bytes), json_string_length(bytes));
    }
    free(text);
    json_decref(attachments);
    json_decref(message);
    return ok;
}

static dc_receipt receive_all(int channel, void *data, size_t size, double deadline) {
    for (size_t done = 0; done < size;) {
        if (!wait_for(channel, POLLIN, deadline)) {
            return DC_LATE;
        }
        const ssize_t count = recv(channel, (char *)data + done, size - done, 0);
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return DC_CLOSED;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return DC_RECEIVED;
}

static dc_receipt receive_frame(int channel, double seconds, bool is_json, json_t **value) {
    *value = NULL;
    size_t size = 0;
    dc_receipt receipt = receive_all(channel, &size, sizeof size, dc_clock() + seconds);
    if (receipt != DC_RECEIVED) {
        return receipt;
    }
    char *data = dc_allocate_to_fill(size, &(dc_error){0});
    receipt = data ? receive_all(channel, data, size, dc_clock() + seconds) : DC_NO_MEMORY;
    if (receipt == DC_RECEIVED) {
        *value = is_json ? json_loadb(data, size, 0, NULL) : json_stringn_nocheck(data, size);
        receipt = *value ? DC_RECEIVED : DC_NO_MEMORY;
    }
    free(data);
    return receipt;
}

dc_receipt dc_channel_receive(int channel, double seconds, json_t **message) {
    dc_receipt receipt = receive_frame(channel, seconds, true, message);
    json_t *attachments = json_object_get(*message, "attachments");
    for (void *at = json_object_iter(attachments); at && receipt == DC_RECEIVED;
         at = json_object_iter_next(attachments, at)) {
        json_t *bytes;
        receipt = receive_frame(channel, seconds, false, &bytes);
        json_object_iter_set_new(attachments, at, bytes);
    }
    if (receipt != DC_RECEIVED) {
        json_decref(*message);
        *message = NULL;
    }
    return receipt;
}
