#ifndef CORE_BASE_THREAD_POOL_H_
#define CORE_BASE_THREAD_POOL_H_

#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/functional/function_ref.h"

namespace coppice {

// The cores that this process may use.
int AvailableThreads();

// Runs loops on the caller and `threads - 1` helpers. One loop at a time.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);
  ~ThreadPool();

  int threads() const { return static_cast<int>(helpers_.size()) + 1; }

  // Calls body(index, worker) for each index in [0, count). The caller is worker 0.
  // Rethrows an exception of the body, such as std::bad_alloc.
  void For(int count, absl::FunctionRef<void(int index, int worker)> body);

 private:
  void Serve(int worker);
  void Work(int worker);

  std::vector<std::thread> helpers_;
  const absl::FunctionRef<void(int, int)>* body_ = nullptr;  // Null asks the helpers to end.
  int count_ = 0;
  std::atomic<int> next_ = 0, busy_ = 0, generation_ = 0;
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
};

}  // namespace coppice

#endif  // CORE_BASE_THREAD_POOL_H_
