#include "core/cli/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <string>

#include "core/base/text.h"
#include "core/cli/command.h"

namespace coppice {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

std::atomic<bool> interrupted = false;
bool progress_shown = false;

void WriteError(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

bool CatchSignals() {
  struct sigaction action = {};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  return true;
}

// A terminal gets one line, redrawn. A log gets lines that grow rarer as the work goes on.
void ShowProgress(double done, std::string_view status) {
  static const Clock::time_point start = Clock::now();
  static Clock::time_point next = start + milliseconds(500);
  const Clock::time_point now = Clock::now();
  if (now < next) return;
  constexpr int kWidth = 20;
  const double share = done > 0 ? std::min(done, 1.0) : 0;
  const int filled = static_cast<int>(share * kWidth);
  const std::string line = Concat("[", std::string(filled, '#'), std::string(kWidth - filled, '.'),
                                  "] ", static_cast<int>(share * 100), "% ",
                                  (now - start) / milliseconds(1000), "s  ", status);
  winsize terminal = {};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) == 0) {
    WriteError(Concat("\r", line.substr(0, terminal.ws_col - 1), "\033[K"));
    progress_shown = true;
    next = now + milliseconds(100);
  } else {
    WriteError(line + "\n");
    next = now +
           std::clamp<Clock::duration>((now - start) / 4, milliseconds(2000), milliseconds(60000));
  }
}

}  // namespace

void ClearProgress() {
  if (progress_shown) WriteError("\r\033[K");
  progress_shown = false;
}

void Print(std::string_view text) {
  ClearProgress();
  std::fwrite(text.data(), 1, text.size(), stdout);
}

Hooks ConsoleHooks() {
  return {.progress = ShowProgress,
          .notice =
              [](std::string_view message) {
                ClearProgress();
                WriteError(Concat(message, message.ends_with('\n') ? "" : "\n"));
              },
          .interrupted =
              [] {
                static const bool catching = CatchSignals();
                return catching && interrupted;
              }};
}

}  // namespace coppice
