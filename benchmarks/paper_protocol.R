usage <- "Usage: tools/bazel run //benchmarks:paper_protocol -- [OPTION...]

Estimates what the paper's two grids would cost in MrBayes: one chain of 2,000,000 iterations for
each of 30,000 posteriors. It times a short chain on one data set for each prior, number of taxa and
number of sites, at a rate of 0.05, and counts start-up once for each posterior.

  --generations N    Of each short chain (default: 30000)
  --taxa N,N         Numbers of taxa (default: 4,7,10,13,16)
  --sites N,N        Numbers of sites (default: 1,10,100,1000,10000,100000)
  --keep DIR         Keeps MrBayes' results there, and uses those that it finds
  --out DIR          Also writes the table as CSV
"
settings <- read_settings(usage, words)
posteriors_per_row <- 5 * 100 # Rates, and replicates.

grid <- expand.grid(
  sites = settings$sites, taxa = settings$taxa, prior = c("kingman", "uniform"),
  stringsAsFactors = FALSE
)
table <- rows_of(seq_len(nrow(grid)), function(i) {
  set <- simulate_cell(grid$prior[i], grid$taxa[i], grid$sites[i], 0.05, 1)
  # With and without BEAGLE; the cheaper counts.
  seconds <- remembered(settings$keep, c(set_identity(set), settings$generations), function() {
    vapply(c(FALSE, TRUE), projected_cost, 0, set, settings$generations, 2e6)
  })
  data.frame(
    grid[i, 3:1],
    beagle = seconds[2] < seconds[1], seconds_per_posterior = min(seconds),
    cpu_hours = min(seconds) * posteriors_per_row / 3600
  )
})
show_table(table, "paper_protocol", settings$out)
cat(sprintf(
  "%d posteriors would cost %.1f CPU-hours. A thousandth of that is %.0f CPU-seconds.\n",
  nrow(table) * posteriors_per_row, sum(table$cpu_hours), 3.6 * sum(table$cpu_hours)
))
warn_if_reused()
