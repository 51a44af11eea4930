#include "core/base/thread_pool.h"

#include <algorithm>
#include <utility>

#ifdef __linux__
#include <sched.h>
#endif

namespace coppice {

int AvailableThreads() {
#ifdef __linux__
  // A cluster job sees all of a node's cores, but may use only those in its mask.
  if (cpu_set_t mask; sched_getaffinity(0, sizeof(mask), &mask) == 0) return CPU_COUNT(&mask);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

ThreadPool::ThreadPool(int threads) {
  for (int worker = 1; worker < threads; ++worker) {
    helpers_.emplace_back([this, worker] { Serve(worker); });
  }
}

ThreadPool::~ThreadPool() {
  body_ = nullptr;
  ++generation_;
  generation_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void ThreadPool::For(int count, absl::FunctionRef<void(int, int)> body) {
  if (helpers_.empty() || count < 2) {
    for (int index = 0; index < count; ++index) body(index, 0);
    return;
  }
  body_ = &body;
  count_ = count;
  next_ = 0;
  busy_ = static_cast<int>(helpers_.size());
  ++generation_;
  generation_.notify_all();
  Work(0);
  for (int busy = busy_; busy != 0; busy = busy_) busy_.wait(busy);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::Serve(int worker) {
  for (int seen = 0;; ++seen) {
    generation_.wait(seen);
    if (body_ == nullptr) return;
    Work(worker);
    if (--busy_ == 0) busy_.notify_one();
  }
}

void ThreadPool::Work(int worker) {
  try {
    for (int index = next_++; index < count_; index = next_++) (*body_)(index, worker);
  } catch (...) {
    const std::lock_guard lock(failure_mutex_);
    failure_ = std::current_exception();
  }
}

}  // namespace coppice
