/* An X server resets when its last client leaves. Under xvfb-run that can refuse the program's
 * second run, and its signal can land in xvfb-run's cleanup, which then exits with 5. */
#ifndef DC_CLI_DISPLAY_H
#define DC_CLI_DISPLAY_H

/* Stays a client of the local display, if there is one, until this process ends. */
void dc_hold_display(void);

#endif
