usage <- "Usage: tools/bazel run //benchmarks:features -- [OPTION...]

Times every feature through the command line and through R, on one core and on fresh data, beside
the peers that do the same work. A peer that is not installed is left out. Rows are sorted so that
the worst gap comes first.

  --sizes NAMES      Any of tiny,small,large (default: small,large)
  --only REGEX       Only the features whose names match
  --data-seed N      Picks the data (default: 1)
  --max-seconds N    Stops any one run of the sampler (default: 60)
  --out DIR          Also writes the table as CSV
"
settings <- read_settings(usage, words)
library(coppice)

# `taxa` by `sites` for plain work, `trees` of `tree_taxa` for summaries, and `run_` for sampling.
sizes <- list(
  tiny = list(taxa = 8, sites = 300, trees = 100, tree_taxa = 8, run_taxa = 6, run_sites = 90),
  small = list(
    taxa = 30, sites = 3000, trees = 2000, tree_taxa = 20, run_taxa = 12, run_sites = 600
  ),
  large = list(
    taxa = 300, sites = 30000, trees = 10000, tree_taxa = 100, run_taxa = 40, run_sites = 1500
  )
)
chosen <- strsplit(settings$sizes, ",")[[1]]
if (!all(chosen %in% names(sizes))) refuse("--sizes takes any of ", toString(names(sizes)), ".")

results <- list()
for (name in chosen) {
  setwd(new_folder())
  bench <- function(feature, ...) {
    if (grepl(settings$only %or% "", feature)) {
      results[[length(results) + 1]] <<- time_feature(feature, name, ...)
    }
  }
  size <- c(sizes[[name]], seed = settings$data_seed, max_seconds = settings$max_seconds)
  for (group in c(alignment_features, tree_features, sampling_features, planning_features)) {
    group(size, bench)
  }
}
table <- do.call(rbind, results)
if (is.null(table)) refuse("No feature matches --only.")
cat("\nCPU seconds. A ratio is the peer's time over ours through the same kind of front:\n")
show_table(table[order(table$ratio, -table$cli), ], "features", settings$out)
