#include "core/analysis/study_tasks.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <mutex>

#include "absl/cleanup/cleanup.h"
#include "core/base/thread_pool.h"

namespace coppice {

absl::Status RunTasks(
    int count, int threads,
    absl::FunctionRef<absl::Status(int index, const std::function<bool()>& stopped)> task,
    absl::FunctionRef<bool(int done)> poll) {
  std::atomic<bool> stop = false;
  std::atomic<int> done = 0;
  std::mutex mutex;
  absl::Status failure;
  const auto fail = [&](const absl::Status& status) {
    const std::lock_guard lock(mutex);
    failure.Update(status);
    stop = true;
  };
  const std::function<bool()> stopped = [&stop] { return stop.load(); };
  if (!poll(0)) return absl::CancelledError("Interrupted.");
  std::future<void> work = std::async(std::launch::async, [&] {
    ThreadPool(std::clamp(count, 1, threads)).For(count, [&](int index, int) {
      if (stop) return;
      if (const absl::Status status = task(index, stopped); !status.ok()) return fail(status);
      ++done;
    });
  });
  const absl::Cleanup if_poll_throws = [&stop] { stop = true; };
  while (work.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
    if (!stop && !poll(done)) fail(absl::CancelledError("Interrupted."));
  }
  work.get();
  return failure;
}

}  // namespace coppice
