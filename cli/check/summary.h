/* The results of `check` on the terminal: a line for each scene, and under it what went wrong. */
#ifndef DC_CLI_CHECK_SUMMARY_H
#define DC_CLI_CHECK_SUMMARY_H

#include "cli/suite.h"

/* Its context is a dc_check. */
dc_results_printer dc_check_print;

#endif
