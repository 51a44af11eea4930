usage <- "Usage: tools/bazel run //benchmarks:versus_mrbayes -- [FOLDER|FILE...] [OPTION...]

Races MrBayes, on one core, in effective draws per CPU-second. A data set is NAME.fasta or NAME.nex,
with NAME.splits.tsv as its reference, or a folder with alignment.fasta and splits.tsv. Without a
reference, the error is the variance between seeds. Names such as kingman-n16-k1000-mu0.05 get the
paper's model, proteins LG+G4, folders jc, and other files gtr.

  --simulate KINDS   Fresh data sets: any of cells,gtr,protein,partitioned. With no data, cells
  --data-seed N      Picks the fresh data (default: 1)
  --taxa N           Of the fresh data other than cells: else 150, 40 and 50
  --only REGEX       Only the files whose paths match
  --model NAME       For DNA: jc, gtr, or partitioned (GTR+G4 for each codon position)
  --seeds N          Runs of each program: else 30 on cells and 8 on the rest
  --peer-seeds N     Runs of MrBayes, if not as many
  --ess N            What coppice is asked for: else 3000 on cells and 1000 on the rest
  --max-seconds N    Stops a run of coppice that has not converged by then
  --generations N    Of MrBayes, of which a quarter is dropped (default: 300000)
  --sample-every N   Generations between MrBayes' samples (default: 100)
  --chains N,N       MrBayes is tried with each, and its best counts (default: 1,4)
  --keep DIR         Keeps MrBayes' results there, and uses those that it finds
  --out DIR          Also writes the tables as CSV, with a row for every run
"
settings <- read_settings(usage, words)

mrbayes_shares <- function(set, chains, seed, beagle) {
  command <- paste("mcmc", chain_settings(settings$generations, chains, settings$sample_every))
  remembered(settings$keep, c(set_identity(set), command, seed, beagle), function() {
    folder <- new_folder()
    on.exit(unlink(folder, recursive = TRUE))
    run <- run_mrbayes(set, command, seed, beagle, folder)
    list(cpu = run$cpu, shares = split_shares(file.path(folder, "data.nex.t"), set$taxa, 0.25))
  })
}

# The programs take turns, so that a change in the machine's speed falls on both.
run_both <- function(set) {
  is_cell <- set$model$name == "cell"
  seeds <- settings$seeds %or% if (is_cell) 30 else 8
  peer_seeds <- settings$peer_seeds %or% seeds
  if (min(seeds, peer_seeds) < 2) refuse("Each program needs at least 2 seeds.")
  ess <- settings$ess %or% if (is_cell) 3000 else 1000
  limit <- if (!is.null(settings$max_seconds)) c("--max-seconds", settings$max_seconds)
  beagle <- beagle_helps(set, settings$generations, settings$keep)
  runs <- list(coppice = list())
  for (seed in seq_len(max(seeds, peer_seeds))) {
    if (seed <= seeds) runs$coppice[[seed]] <- coppice_shares(set, ess, seed, limit)
    for (chains in settings$chains[seed <= peer_seeds]) {
      name <- sprintf(
        "%d chain%s%s", chains, if (chains > 1) "s" else "", if (beagle) ", BEAGLE" else ""
      )
      runs[[name]] <- c(runs[[name]], list(mrbayes_shares(set, chains, seed, beagle)))
    }
  }
  runs
}

field <- function(runs, name) vapply(runs, function(run) as.numeric(run[[name]] %or% NA), 0)

score <- function(runs, shares, truth, has_reference) {
  draws <- effective_draws(shares, truth, has_reference)
  cpu <- field(runs, "cpu")
  speed <- function(seeds) draws(seeds) / mean(cpu[seeds])
  list(
    draws = draws(seq_along(runs)), cpu = mean(cpu), speed = speed(seq_along(runs)),
    resampled = bootstrap(length(runs), speed), worst = apply(abs(shares - truth), 2, max)
  )
}

race <- function(set) {
  runs <- run_both(set)
  vectors <- lapply(runs, lapply, `[[`, "shares")
  keys <- unique(c(names(set$reference), unlist(lapply(vectors, lapply, names))))
  shares <- lapply(vectors, share_matrix, keys)
  has_reference <- !is.null(set$reference)
  truth <- rowMeans(
    if (has_reference) share_matrix(list(set$reference), keys) else do.call(cbind, shares)
  )
  scores <- Map(score, runs, shares, list(truth), has_reference)
  best <- names(runs)[-1][order(-field(scores[-1], "speed"))[1]]
  ours <- scores$coppice
  peer <- scores[[best]]
  converged <- field(runs$coppice, "converged") == 1
  resampled <- ours$resampled / peer$resampled
  message(set$name, ": ", signif(ours$speed / peer$speed, 3), " times MrBayes")
  list(
    resampled = resampled,
    speed = data.frame(
      set = set$name, model = set$model$name, against = if (has_reference) "reference" else "seeds",
      coppice = ours$speed, MrBayes = peer$speed, setting = best, ratio = ours$speed / peer$speed,
      interval = interval_text(resampled), coppice_cpu = ours$cpu, MrBayes_cpu = peer$cpu
    ),
    accuracy = data.frame(
      set = set$name, converged = sprintf("%d/%d", sum(converged), length(converged)),
      claimed_ess = mean(field(runs$coppice, "claimed")), true_ess = ours$draws,
      worst_if_converged = if (any(converged)) max(ours$worst[converged]) else NA,
      MrBayes_ess = peer$draws, MrBayes_worst = max(peer$worst),
      largest_gap = max(abs(rowMeans(shares$coppice) - rowMeans(shares[[best]]))),
      agree = programs_agree(shares$coppice, shares[[best]])
    ),
    runs = rows_of(names(runs), function(name) {
      data.frame(
        set = set$name, program = name, seed = seq_along(runs[[name]]),
        cpu = field(runs[[name]], "cpu"), converged = field(runs[[name]], "converged") == 1,
        claimed_ess = field(runs[[name]], "claimed"), worst_error = scores[[name]]$worst
      )
    })
  )
}

sets <- find_sets(settings$paths, settings$model, settings$only)
kinds <- settings$simulate %or% if (length(settings$paths) == 0) "cells"
if (!is.null(kinds)) sets <- c(sets, simulate_sets(kinds, settings$data_seed, settings$taxa))
if (length(sets) == 0) refuse("Found no data set. Try --help.")
races <- lapply(sets, race)
gather <- function(part) rows_of(races, function(race) race[[part]])

cat("\nEffective draws per CPU-second, with a 95% bootstrap interval for their ratio:\n")
speeds <- gather("speed")
show_table(speeds, "speed", settings$out)
measured <- is.finite(log(speeds$ratio))
if (any(measured)) {
  cat(sprintf(
    "Geometric mean of the ratios: %.3g (%s). Smallest: %.3g.\n",
    geometric_mean(speeds$ratio[measured]),
    interval_text(apply(gather("resampled")[measured, , drop = FALSE], 2, geometric_mean)),
    min(speeds$ratio[measured])
  ))
}
if (!all(measured)) cat("Left out, as there was no error to measure:", speeds$set[!measured], "\n")
cat("\nEffective draws in a run, and the worst error of a split in any run:\n")
show_table(gather("accuracy"), "accuracy", settings$out)
if (!is.null(settings$out)) {
  utils::write.csv(gather("runs"), file.path(settings$out, "runs.csv"), row.names = FALSE)
}
warn_if_reused()
