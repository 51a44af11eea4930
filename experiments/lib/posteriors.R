# Posteriors on simulated data, for figures that need more of them than a study's support.

# A seed for one purpose, which does not depend on what else is run.
derived_seed <- function(seed, ...) {
  strtoi(substr(rlang::hash(paste(seed, ...)), 1, 7), 16)
}

# The posterior for the first `k` sites of the stream that `name` and `replicate` pick.
simulated_fit <- function(tree, k, replicate, name, model, params = NULL, ...) {
  sites <- simulate_sites(
    tree, k, model, params[names(params) == "rate"],
    seed = derived_seed(settings$seed, name, replicate)
  )
  if (!is.null(settings$keep_data)) {
    path <- file.path(settings$keep_data, sprintf("%s-k%d-r%d", name, k, replicate))
    rows <- apply(as.character(sites), 1, paste, collapse = "")
    writeLines(paste0(">", names(rows), "\n", rows), paste0(path, ".fasta"))
    ape::write.tree(tree, paste0(path, ".nwk"), digits = 17)
  }
  seed <- derived_seed(c(settings$sampler_seed, settings$seed)[1], "chains", name, replicate, k)
  suppressWarnings(suppressMessages(
    sample_trees(sites, model, params = params, seed = seed, threads = 1, ...)
  ))
}

# `grid` with the columns that `measure` gives for each of its rows. An interrupted figure goes on
# from the last value of `k` that it finished.
measure_grid <- function(grid, measure) {
  cores <- c(settings$threads, parallel::detectCores())[1]
  stages <- lapply(split(grid, grid$k), function(stage) {
    remember(paste0("k", stage$k[1]), {
      message(nrow(stage), " posteriors with ", stage$k[1], " sites")
      rows <- parallel::mclapply(seq_len(nrow(stage)), function(row) {
        options(coppice.progress = FALSE)
        measure(stage[row, ])
      }, mc.cores = cores)
      for (row in rows) if (!is.data.frame(row)) stop("A posterior failed: ", row)
      cbind(stage, do.call(rbind, rows))
    })
  })
  do.call(rbind, unname(stages))
}

cells <- function(...) {
  rev(expand.grid(rev(list(...)), stringsAsFactors = FALSE, KEEP.OUT.ATTRS = FALSE))
}
