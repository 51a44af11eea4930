#ifndef CORE_BASE_HOOKS_H_
#define CORE_BASE_HOOKS_H_

#include <functional>
#include <string_view>

namespace coppice {

// How a service talks to its front. Hooks are called on the caller's thread only.
struct Hooks {
  // `done` estimates the finished share of the work; `status` is one short line.
  std::function<void(double done, std::string_view status)> progress = [](double,
                                                                          std::string_view) {};
  std::function<void(std::string_view message)> notice = [](std::string_view) {};
  // Polled several times a second. Once true, the service saves what it can and returns.
  std::function<bool()> interrupted = [] { return false; };
};

}  // namespace coppice

#endif  // CORE_BASE_HOOKS_H_
