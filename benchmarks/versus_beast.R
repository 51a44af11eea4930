usage <- "Usage: tools/bazel run //benchmarks:versus_beast -- FOLDER [OPTION...]

Races BEAST 2, on one core, in the smallest ESS of a parameter per CPU-second, with
posterior::ess_bulk for both programs. FOLDER holds alignment.fasta, dates.tsv and beast-CLOCK.xml,
which logs the root's height, pop_size, rate and rate_sd to run.log. CLOCK.tsv and CLOCK.splits.tsv,
if it has them, are references for the parameters and splits. The model must be the XML's:

  --model TEXT       Substitution model (default: HKY{4}+F{.3,.2,.2,.3})
  --pop-size TEXT    Its prior (default: lognormal(2,1))
  --rate TEXT        Its prior (default: lognormal(-6,1))
  --rate-sd TEXT     Its prior under the lognormal clock (default: exp(3))

  --clocks NAMES     Which to race (default: strict,lognormal)
  --seeds N          Runs of each program (default: 3)
  --ess N            What coppice is asked for (default: 2000)
  --states N         BEAST's chain length, of which a tenth is dropped: else the XML's
  --keep DIR         Keeps BEAST's results there, and uses those that it finds
  --out DIR          Also writes the table as CSV
"
settings <- read_settings(usage, words)
if (length(settings$paths) != 1) refuse("Give one folder. Try --help.")
need_peer("beast2-mcmc", "beast2-mcmc and libhmsbeagle-java")
input <- function(...) file.path(settings$paths, paste0(...))
taxa <- names(read_sequences(input("alignment.fasta")))

# `logs` has a data frame for each independent run.
measure_logs <- function(logs, clock) {
  parameters <- c("root_age", "pop_size", "rate", if (clock == "lognormal") "rate_sd")
  columns <- sapply(parameters, function(name) sapply(logs, `[[`, name), simplify = FALSE)
  list(ess = vapply(columns, posterior::ess_bulk, 0), means = vapply(columns, mean, 0))
}

run_beast <- function(clock, seed) {
  xml <- readLines(input("beast-", clock, ".xml"))
  if (!is.null(settings$states)) {
    xml <- sub("chainLength=\"[0-9]+\"", sprintf("chainLength=\"%d\"", settings$states), xml)
  }
  remembered(settings$keep, c(xml, seed), function() {
    folder <- new_folder()
    on.exit(unlink(folder, recursive = TRUE))
    writeLines(xml, file.path(folder, "beast.xml"))
    run <- run_timed(
      "beast2-mcmc",
      c("-overwrite", "-threads", 1, "-beagle_SSE", "-beagle_double", "-seed", seed, "beast.xml"),
      folder,
      env = "JAVA_TOOL_OPTIONS='-Duser.home=. -Djava.awt.headless=true -XX:+UseSerialGC'"
    )
    log <- utils::read.delim(file.path(folder, "run.log"), comment.char = "#")
    names(log) <- sub(".*height$", "root_age", names(log))
    c(list(cpu = run$cpu), measure_logs(list(log[-seq_len(nrow(log) %/% 10), ]), clock))
  })
}

run_ours <- function(clock, seed) {
  priors <- c(
    pop_size = settings$pop_size, rate = settings[["rate"]],
    rate_sd = if (clock == "lognormal") settings$rate_sd
  )
  options <- c(
    input("alignment.fasta"), "--dates", input("dates.tsv"), "--model", settings$model,
    "--prior", "coalescent", "--clock", clock, "--ess", settings$ess,
    rbind("--param", paste0(names(priors), "=", priors))
  )
  sample_with_coppice(options, seed, function(folder) {
    logs <- lapply(Sys.glob(file.path(folder, "run*.log")), utils::read.delim, comment.char = "#")
    trees <- Sys.glob(file.path(folder, "run*.trees"))
    c(measure_logs(logs, clock), list(shares = split_shares(trees, taxa)))
  })
}

# Of any run: the largest error of a mean in posterior standard deviations, and of a split.
worst_errors <- function(runs, clock) {
  errors <- data.frame(worst_mean = NA, worst_split = NA)
  if (file.exists(input(clock, ".tsv"))) {
    truth <- utils::read.delim(input(clock, ".tsv"), comment.char = "#")
    means <- sapply(runs, function(run) run$means[truth$parameter])
    errors$worst_mean <- max(abs(means - truth$mean) / truth$sd)
  }
  if (file.exists(input(clock, ".splits.tsv"))) {
    reference <- read_reference(input(clock, ".splits.tsv"), taxa)
    shares <- c(list(reference), lapply(runs, `[[`, "shares"))
    shares <- share_matrix(shares, unique(unlist(lapply(shares, names))))
    errors$worst_split <- max(abs(shares - shares[, 1]))
  }
  errors
}

race <- function(clock) {
  all <- seq_len(settings$seeds)
  pairs <- lapply(all, function(seed) list(run_ours(clock, seed), run_beast(clock, seed)))
  ours <- lapply(pairs, `[[`, 1)
  peer <- lapply(pairs, `[[`, 2)
  total_ess <- function(runs) rowSums(sapply(runs, `[[`, "ess"))
  total_cpu <- function(runs) sum(sapply(runs, `[[`, "cpu"))
  speed <- function(runs) function(seeds) min(total_ess(runs[seeds])) / total_cpu(runs[seeds])
  data.frame(
    clock = clock, coppice = speed(ours)(all), slowest = names(which.min(total_ess(ours))),
    BEAST = speed(peer)(all), BEAST_slowest = names(which.min(total_ess(peer))),
    ratio = speed(ours)(all) / speed(peer)(all),
    interval = interval_text(bootstrap(max(all), speed(ours)) / bootstrap(max(all), speed(peer))),
    coppice_cpu = total_cpu(ours) / max(all), BEAST_cpu = total_cpu(peer) / max(all),
    converged = sprintf("%d/%d", sum(sapply(ours, `[[`, "converged")), max(all)),
    worst_errors(ours, clock)
  )
}

cat("\nThe smallest ESS per CPU-second, and coppice's worst errors against the reference:\n")
show_table(rows_of(strsplit(settings$clocks, ",")[[1]], race), "versus_beast", settings$out)
cat("Debian lacks BEAST's ORC package, which is likely faster under the lognormal clock.\n")
warn_if_reused()
