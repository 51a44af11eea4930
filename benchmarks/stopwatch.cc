// Usage: stopwatch REPORT PROGRAM [WORD...]. Runs the program, and writes to REPORT its user plus
// system seconds, its elapsed seconds, its peak megabytes and its exit status. R's own timer counts
// whole milliseconds and includes a shell, which is too coarse for a run of 30 ms.

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstring>

int main(int count, char** words) {
  if (count < 3) return 2;
  const auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  if (const int error = posix_spawnp(&child, words[2], nullptr, nullptr, words + 2, environ)) {
    std::fprintf(stderr, "%s: %s\n", words[2], std::strerror(error));
    return 1;
  }
  int status = 0;
  rusage usage = {};
  if (wait4(child, &status, 0, &usage) < 0) return 1;
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
  };
  FILE* const report = std::fopen(words[1], "w");
  if (report == nullptr) return 1;
  std::fprintf(report, "%f %f %ld %d\n", seconds(usage.ru_utime) + seconds(usage.ru_stime),
               elapsed.count(), usage.ru_maxrss / 1024,
               WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
  return std::fclose(report) == 0 ? 0 : 1;
}
