usage <- "Usage: tools/bazel run //benchmarks:evidence_versus_mrbayes -- FOLDER|FILE... [OPTION...]

Compares `coppice evidence` with MrBayes' stepping stone, on data sets as for versus_mrbayes. An
estimate's variance falls as its CPU time grows, so the ratio is that of variance times CPU time:
the cost of equal accuracy. It leaves out any bias, which shows in the means.

  --only REGEX       Only the files whose paths match
  --model NAME       For DNA: jc, gtr or partitioned
  --seeds N          Runs of each program (default: 8)
  --error N          The standard error that coppice is asked for (default: 0.05)
  --generations N    Of MrBayes, over all its steps (default: 1000000)
  --steps N          Stones (default: 50)
  --chains N         Of MrBayes (default: 1)
  --keep DIR         Keeps MrBayes' results there, and uses those that it finds
  --out DIR          Also writes the table as CSV
"
settings <- read_settings(usage, words)
if (settings$seeds < 2) refuse("Each program needs at least 2 seeds.")

stepping_stone <- function(set, seed, beagle) {
  every <- max(1, min(100, settings$generations %/% (20 * settings$steps)))
  command <- sprintf(
    "ss %s nsteps=%d", chain_settings(settings$generations, settings$chains, every), settings$steps
  )
  remembered(settings$keep, c(set_identity(set), command, seed, beagle), function() {
    run <- run_mrbayes(set, command, seed, beagle, new_folder())
    rows <- run$output[-seq_len(grep("Run +Marginal likelihood", run$output)[1])]
    c(cpu = run$cpu, value = scan(text = grep("^ +1 ", rows, value = TRUE)[1], quiet = TRUE)[2])
  })
}

our_evidence <- function(set, seed) {
  run <- run_coppice(c(
    "evidence", set$fasta, set$model$coppice, "--error", settings$error, "--seed", seed,
    "--threads", 1
  ), new_folder())
  numbers <- scan(text = utils::tail(run$output, 1), quiet = TRUE)
  c(cpu = run$cpu, value = numbers[1], claimed = numbers[2])
}

compare <- function(set) {
  beagle <- beagle_helps(set, settings$generations, settings$keep)
  pairs <- lapply(seq_len(settings$seeds), function(seed) {
    list(our_evidence(set, seed), stepping_stone(set, seed, beagle))
  })
  ours <- rows_of(pairs, function(pair) pair[[1]])
  peer <- rows_of(pairs, function(pair) pair[[2]])
  cost <- function(runs) function(seeds) stats::var(runs[seeds, "value"]) * mean(runs[seeds, "cpu"])
  all <- seq_len(settings$seeds)
  data.frame(
    set = set$name, coppice = sprintf("%.2f", mean(ours[, "value"])),
    sd = stats::sd(ours[, "value"]), claimed_se = mean(ours[, "claimed"]),
    cpu = mean(ours[, "cpu"]),
    MrBayes = sprintf("%.2f", mean(peer[, "value"])), MrBayes_sd = stats::sd(peer[, "value"]),
    MrBayes_cpu = mean(peer[, "cpu"]), ratio = cost(peer)(all) / cost(ours)(all),
    interval = interval_text(bootstrap(max(all), cost(peer)) / bootstrap(max(all), cost(ours)))
  )
}

sets <- find_sets(settings$paths, settings$model, settings$only)
if (length(sets) == 0) refuse("Found no data set. Try --help.")
set.seed(1)
show_table(rows_of(sets, compare), "evidence", settings$out)
warn_if_reused()
