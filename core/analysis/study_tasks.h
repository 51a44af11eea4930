#ifndef CORE_ANALYSIS_STUDY_TASKS_H_
#define CORE_ANALYSIS_STUDY_TASKS_H_

#include <functional>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace coppice {

// Runs tasks [0, count) on up to `threads` other threads, while the caller polls several times a
// second with the number that are done. Once `poll` returns false (which gives Cancelled) or a task
// fails, no more are begun, and `stopped` turns true for those that are running.
absl::Status RunTasks(
    int count, int threads,
    absl::FunctionRef<absl::Status(int index, const std::function<bool()>& stopped)> task,
    absl::FunctionRef<bool(int done)> poll);

}  // namespace coppice

#endif  // CORE_ANALYSIS_STUDY_TASKS_H_
