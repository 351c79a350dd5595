/* A child process, and the channel over which it and its parent exchange JSON messages. */
#ifndef DC_RESULTS_RUNNER_CHILD_H
#define DC_RESULTS_RUNNER_CHILD_H

#include "base/error.h"

#include <jansson.h>
#include <sys/types.h>

typedef struct dc_child {
    pid_t id; /* 0 if none is running */
    int channel;
} dc_child;

typedef void dc_child_main(void *argument, int channel);

/* The child dies with its parent, and what it prints goes to standard error. */
bool dc_child_start(dc_child *process, dc_child_main *run, void *argument, dc_error *error);

/* Closes the channel, gives the child so long to end by itself, and then kills it. Returns its
 * status as waitpid has it. */
int dc_child_end(dc_child *process, double seconds);

/* Releases the message. False if it is NULL, or the other end is gone. Under "attachments"
 * it may have an object of strings with any bytes in them. */
bool dc_channel_send(int channel, json_t *message);

typedef enum dc_receipt {
    DC_RECEIVED,
    DC_CLOSED,
    DC_LATE,
    DC_NO_MEMORY
} dc_receipt;

/* `seconds` may be INFINITY. */
dc_receipt dc_channel_receive(int channel, double seconds, json_t **message);

#endif
