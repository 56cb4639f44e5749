/* The commands, a file each. They use libclroof's public interface only. */
#pragma once

#include "flags.h"
#include "gate.h"
#include "output.h"

extern const struct command devices_command, targets_command, roof_command, analyze_command,
    fix_command, profile_command, selftest_command, sweep_command, verify_command, compare_command,
    check_command, lab_command, report_command, explain_command;
