# MrBayes reads no row longer than 99,990 sites, so the matrix is interleaved.
nexus_matrix <- function(set) {
  rows <- if (set$model$name == "cell") chartr("01", "AC", set$sequences) else set$sequences
  sites <- nchar(rows[1])
  blocks <- lapply(seq(1, sites, by = 10000), function(start) {
    c(paste(set$taxa, substr(rows, start, start + 9999)), "")
  })
  c(
    "#NEXUS", "begin data;", sprintf("dimensions ntax=%d nchar=%d;", length(rows), sites),
    sprintf(
      "format datatype=%s missing=? gap=- interleave=yes;",
      if (set$model$name == "protein") "protein" else "dna"
    ),
    "matrix", unlist(blocks), ";", "end;"
  )
}

# Runs `commands` on a set, with its files named data.nex.* in `folder`.
run_mrbayes <- function(set, commands, seed, beagle, folder) {
  need_peer("mb", "mrbayes")
  library <- if (beagle) {
    "usebeagle=yes beagledevice=cpu beagleprecision=double beaglescaling=dynamic beaglesse=yes"
  } else {
    "usebeagle=no"
  }
  block <- c(
    sprintf("set autoclose=yes nowarnings=yes seed=%d swapseed=%d %s", seed, seed, library),
    set$model$mrbayes, commands, "quit"
  )
  writeLines(
    c(nexus_matrix(set), "begin mrbayes;", paste0(block, ";"), "end;"),
    file.path(folder, "data.nex")
  )
  run_timed("mb", "data.nex", folder)
}

chain_settings <- function(generations, chains, every = 100) {
  sprintf(
    "nruns=1 nchains=%d ngen=%d samplefreq=%d printfreq=%d diagnfreq=%d checkpoint=no",
    chains, generations, every, generations, generations
  )
}

time_mrbayes <- function(set, generations, beagle) {
  folder <- new_folder()
  on.exit(unlink(folder, recursive = TRUE))
  run_mrbayes(set, paste("mcmc", chain_settings(generations, 1)), 1, beagle, folder)$cpu
}

# The CPU seconds of a chain of `generations`, from a shorter trial. Start-up counts once.
projected_cost <- function(beagle, set, trial, generations) {
  start <- min(replicate(2, time_mrbayes(set, 1, beagle)))
  start + max(0, time_mrbayes(set, trial, beagle) - start) * generations / trial
}

set_identity <- function(set) c(set$sequences, set$model$mrbayes)

# BEAGLE is usually faster, but not on tiny data. A short trial decides, and is not charged.
beagle_helps <- function(set, generations, keep = NULL) {
  trial <- max(100, generations %/% 30)
  remembered(keep, c("beagle", set_identity(set), generations), function() {
    projected_cost(TRUE, set, trial, generations) < projected_cost(FALSE, set, trial, generations)
  })
}
