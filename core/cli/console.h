#ifndef CORE_CLI_CONSOLE_H_
#define CORE_CLI_CONSOLE_H_

#include "core/base/hooks.h"

namespace coppice {

// Hooks that write to standard error. Once `interrupted` has been polled, a first Ctrl-C or SIGTERM
// sets it, and a second ends the program.
Hooks ConsoleHooks();

// Wipes the progress line from a terminal.
void ClearProgress();

}  // namespace coppice

#endif  // CORE_CLI_CONSOLE_H_
