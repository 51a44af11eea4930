usage <- "Usage: tools/bazel run //benchmarks:versus_libraries -- [OPTION...]

Times one full likelihood with four rate categories, transition matrices included, in coppice,
libpll (AVX2) and BEAGLE (SSE), and checks that they agree. The limit is the time that plain
pruning's multiplications would take at the processor's peak rate. Needs Debian's g++, libpll-dev
and libhmsbeagle-dev.

  --taxa N           Tips of the tree (default: 100)
  --patterns N       Distinct columns (default: 1000)
  --out DIR          Also writes the table as CSV
"
settings <- read_settings(usage, words)
models <- c(DNA = "GTR{1.5,4,0.8,1.2,5}+F{0.3,0.2,0.2,0.3}+G4{0.6}", protein = "LG+G4{0.6}")

table <- rows_of(names(models), function(data) {
  folder <- new_folder()
  problem <- c(models[[data]], settings$taxa, settings$patterns, "problem")
  ours <- run_timed(built("benchmarks/our_likelihood"), problem, folder)$output
  peers <- run_timed(built("benchmarks/peer_likelihood"), "problem", folder)$output
  rows <- utils::read.table(text = c(ours, peers), col.names = c("program", "seconds", "value"))
  if (any(abs(rows$value[2:3] / rows$value[1] - 1) > 1e-6)) {
    stop("The likelihoods differ, perhaps by underflow in the peers: ", toString(rows$value[1:3]))
  }
  times <- stats::setNames(as.list(1000 * rows$seconds), paste0(rows$program, "_ms"))
  data.frame(data, times, ratio_to_faster_peer = min(rows$seconds[2:3]) / rows$seconds[1])
})
show_table(table, "versus_libraries", settings$out)
